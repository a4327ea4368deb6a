#include "tools/compiler_flags.hpp"
#include "tools/list_syntax.hpp"

namespace gpuarch::known {

Tool hipcc() {
  Dialect rocm = offload_dialect({CompilerKind::hipcc, {"PATH"}, true});
  const Dialect commas = list_dialect(Backend::rocm, amd_list(","), {});
  rocm.variables = {{"HCC_AMDGPU_TARGET", commas.print, commas.read}};
  // It ignores its variable beside any flag.
  const auto advice = [](const Flags& flags, const ShellSyntax&) { return "# build with " + flags.text; };
  return {.name = "hipcc", .rank = 40, .rocm = rocm, .is_common = true, .advice = advice};
}

}  // namespace gpuarch::known
