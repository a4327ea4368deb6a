#include "emit/common.hpp"
#include "targets/facts.hpp"

namespace gpuarch::emit {
namespace {

Limits tilelang_limits(Backend /*backend*/, const Installed& /*installed*/) {
  return {.takes = [](const Target& target) { return target == without_modes(target) && !target.arch.generic; },
          .ptx = Limits::Ptx::none};
}

/// TileLang generates one source, which it can compile for several `a` targets of one family.
bool is_one_family(const std::vector<Target>& targets) {
  return targets.size() > 1 && std::ranges::all_of(targets, [&](const Target& target) {
           return target.variant == Variant::specific && family_of(target.arch) &&
                  family_of(target.arch) == family_of(targets.front().arch);
         });
}

std::string tilelang_text(const Plan& plan) {
  const std::vector<Target> targets = plan.targets();
  const Target& first = targets.front();
  if (is_one_family(targets)) {
    return text(R"({{"kind": "cuda", "arch": "{}", "code": ["{}"]}})", Target{first.arch, Variant::family},
                join(targets, R"(", ")"));
  }
  require_one_target(plan, "tilelang");
  if (plan.backend == Backend::cuda) return text(R"({{"kind": "cuda", "arch": "{}"}})", first);
  return text(R"({{"kind": "hip", "mcpu": "{}", "thread_warp_size": {}}})", first, warp_size(first.arch, "tilelang"));
}

std::vector<Variable> tilelang_variables(const Plan& /*plan*/, const std::string& printed) {
  return {{"TILELANG_DEFAULT_TARGET", printed}};
}

}  // namespace

Tool tilelang() {
  return {.name = "tilelang",
          .cuda = nvcc_of_cuda_home(),
          .rocm = hipcc_of_rocm_home(),
          .limits = tilelang_limits,
          .print = tilelang_text,
          .variables = tilelang_variables};
}

}  // namespace gpuarch::emit
