#include "tools/compiler_flags.hpp"

namespace gpuarch::known {

Tool clang() {
  Dialect dialect = offload_dialect({CompilerKind::clang, {"PATH"}});
  dialect.looks_for_gpus = false;
  return {.name = "clang", .rank = 30, .cuda = dialect, .rocm = dialect};
}

}  // namespace gpuarch::known
