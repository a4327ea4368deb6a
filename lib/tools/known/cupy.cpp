#include "support/format.hpp"
#include "support/strings.hpp"
#include "tools/compiler_flags.hpp"
#include "tools/list_syntax.hpp"

namespace gpuarch::known {
namespace {

Asked read_cupy_codes(std::string_view value) {
  if (value == "current") return {.native = true};
  return read_nvcc_flags(mapped(split(value, ";"), [](auto entry) { return text("--generate-code={}", entry); }));
}

}  // namespace

// From install/cupy_builder/_compiler.py. For AMD it leaves the targets to hipcc.
Tool cupy() {
  return {.name = "cupy",
          .title = "CuPy",
          .rank = 160,
          .cuda = Dialect{.compiler = {CompilerKind::nvcc, {"CUDA_PATH", "PATH"}},
                          .limits = {.plain_only = true},
                          .print = [](const Plan& plan) { return join(gencodes(plan, ""), ";"); },
                          .read = read_cupy_codes,
                          .variables = {{"CUPY_NVCC_GENERATE_CODE"}},
                          .looks_for_gpus = false},
          .rocm = list_dialect(Backend::rocm, amd_list(","), compiler_of_toolkit_home(Backend::rocm),
                               {{"HCC_AMDGPU_TARGET"}}),
          .only_when_named = true};
}

}  // namespace gpuarch::known
