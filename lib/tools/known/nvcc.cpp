#include "support/shell_words.hpp"
#include "tools/compiler_flags.hpp"

namespace gpuarch::known {

Tool nvcc() {
  return {.name = "nvcc",
          .rank = 10,
          .cuda = Dialect{.compiler = {CompilerKind::nvcc, {"PATH"}},
                          .print = nvcc_flags,
                          .read = [](std::string_view flags) { return read_nvcc_flags(shell_words(flags)); },
                          .variables = {{.name = "NVCC_PREPEND_FLAGS", .other_flags = without_nvcc_targets},
                                        {.name = "NVCC_APPEND_FLAGS", .other_flags = without_nvcc_targets}},
                          .looks_for_gpus = false,
                          .takes_compilers_default = true},
          .is_common = true};
}

}  // namespace gpuarch::known
