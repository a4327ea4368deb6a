#include "tools/list_syntax.hpp"

namespace gpuarch::known {

// The toolkit's nvcc answers for its NVRTC. With a real architecture, it gives both the cubin and the PTX.
Tool nvrtc() {
  const ListSyntax syntax{.separators = "",
                          .machine_code_and_ptx = {"{name}"},
                          .ptx = {"compute_{number}"},
                          .prefix = "--gpu-architecture="};
  Dialect cuda = list_dialect(Backend::cuda, syntax, compiler_of_toolkit_home(Backend::cuda));
  cuda.limits.one_target = true;
  cuda.read = [syntax](std::string_view value) { return with_implied_ptx(syntax.read(value, Backend::cuda)); };
  return {.name = "nvrtc", .rank = 20, .cuda = cuda};
}

}  // namespace gpuarch::known
