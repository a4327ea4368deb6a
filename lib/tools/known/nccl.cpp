#include "support/shell_words.hpp"
#include "tools/compiler_flags.hpp"

namespace gpuarch::known {
namespace {

Asked read_nccl_gencode(std::string_view value) {
  const std::vector<std::string> words = shell_words(value);
  Asked asked = read_nvcc_flags(words);
  // nvcc takes a bare `90` for a source file.
  if (asked.is_silent() && !words.empty() && !words.front().starts_with('-')) asked.malformed = {words.front()};
  return asked;
}

}  // namespace

// From makefiles/common.mk. Its Makefile itself picks the suffix for the few kernels that need one.
Tool nccl() {
  return {.name = "nccl",
          .title = "NCCL",
          .rank = 170,
          .cuda = Dialect{.compiler = {CompilerKind::nvcc, {"CUDA_HOME", "folder"}},
                          .limits = {.plain_only = true},
                          .print = nvcc_flags,
                          .read = read_nccl_gencode,
                          .variables = {{"NVCC_GENCODE"}},
                          .looks_for_gpus = false},
          .only_when_named = true};
}

}  // namespace gpuarch::known
