#include "emit/common.hpp"
#include "targets/facts.hpp"

namespace gpuarch::emit {
namespace {

// Triton takes a number, and itself builds the `a` target wherever there is one.
Limits triton_limits(Backend /*backend*/, const Installed& /*installed*/) {
  return {.takes =
              [](const Target& target) {
                return target == without_modes(target) && target.variant != Variant::family && !target.arch.generic &&
                       target.arch == current_name(target.arch);
              },
          .ptx = Limits::Ptx::none,
          .one_target = true,
          .plain_only = true};
}

// The three fields of a GPUTarget, as Triton's ahead-of-time compiler takes them.
std::string triton_text(const Plan& plan) {
  const Arch& arch = plan.codes.front().target.arch;
  const int warp = warp_size(arch, "triton");
  return plan.backend == Backend::cuda ? text("cuda:{}:{}", number({arch}), warp) : text("hip:{}:{}", arch, warp);
}

std::vector<Variable> triton_variables(const Plan& plan, const std::string& /*printed*/) {
  const Arch& arch = plan.codes.front().target.arch;
  return {{"TRITON_OVERRIDE_ARCH", plan.backend == Backend::cuda ? "sm" + number({arch}) : to_string(arch)}};
}

}  // namespace

Tool triton() {
  return {.name = "triton",
          .cuda = CompilerUse{},
          .rocm = CompilerUse{},
          .limits = triton_limits,
          .print = triton_text,
          .variables = triton_variables};
}

}  // namespace gpuarch::emit
