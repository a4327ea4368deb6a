#include "support/format.hpp"
#include "tools/tvm_target.hpp"

namespace gpuarch::known {

Tool tvm() {
  Dialect cuda = tvm_dialect("tvm", "rocm", {CompilerKind::nvcc, {"PATH"}});
  cuda.limits.one_target = true;
  Dialect rocm = cuda;
  rocm.compiler = {};
  const auto advice = [](const Flags& flags, const ShellSyntax&) {
    return text("# name the target: tvm.target.Target({})", flags.text);
  };
  return {
      .name = "tvm", .rank = 70, .cuda = cuda, .rocm = rocm, .detection = {.python_package = "tvm"}, .advice = advice};
}

}  // namespace gpuarch::known
