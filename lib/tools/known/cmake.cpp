#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"
#include "targets/vendors.hpp"
#include "tools/list_syntax.hpp"

namespace gpuarch::known {
namespace {

/// A false constant, or a keyword, stands for the whole list and for no part of one.
Asked read_cmake_list(std::string_view value, const PlanReader& read_list) {
  constexpr std::string_view false_constants[] = {"off", "no", "false", "0", "n", "ignore"};
  if (includes(false_constants, lower(value))) return {};
  if (value == "all" || value == "all-major") return {.open_ended = true};
  return value == "native" ? Asked{.native = true} : read_list(value);
}

Dialect cmake_dialect(Backend backend, const ListSyntax& syntax, const CompilerUse& compiler) {
  Dialect dialect = list_dialect(backend, syntax, compiler);
  dialect.read = [read_list = dialect.read](std::string_view value) { return read_cmake_list(value, read_list); };
  dialect.takes_compilers_default = true;
  return dialect;
}

// It ignores its variable once it has a cache.
std::string cmake_advice(const Flags& flags) {
  return text("# configure with -DCMAKE_{}_ARCHITECTURES={}", vendor_of(flags.plan.backend).language,
              shell_quote(flags.text));
}

}  // namespace

Tool cmake() {
  Dialect cuda = cmake_dialect(Backend::cuda, {";", {"{number}-real"}, {"{number}"}, {"{number}-virtual"}},
                               {CompilerKind::nvcc, {"CUDACXX", "PATH", "CUDA_PATH"}, true});
  cuda.variables = {{"CUDAARCHS"}};
  cuda.cache_entries = {"CMAKE_CUDA_ARCHITECTURES"};
  cuda.looks_for_gpus = false;
  // For HIP it reads no variable, and wants the clang that hipcc wraps, so hipcc answers for it.
  Dialect rocm = cmake_dialect(Backend::rocm, amd_list(";"), {CompilerKind::hipcc, {"HIPCXX", "PATH"}, true});
  rocm.cache_entries = {"CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS"};
  return {.name = "cmake",
          .title = "CMake",
          .rank = 50,
          .cuda = cuda,
          .rocm = rocm,
          .detection = {.program = "cmake"},
          .is_common = true,
          .advice = cmake_advice};
}

}  // namespace gpuarch::known
