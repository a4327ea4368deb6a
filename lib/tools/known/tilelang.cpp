#include "support/format.hpp"
#include "targets/facts.hpp"
#include "tools/tvm_target.hpp"

namespace gpuarch::known {
namespace {

/// TileLang generates one source, which it can compile for several `a` targets of one family.
bool is_one_family(const std::vector<Target>& targets) {
  return targets.size() > 1 && std::ranges::all_of(targets, [&](const Target& target) {
           return target.variant == Variant::specific && family_of(target.arch) &&
                  family_of(target.arch) == family_of(targets.front().arch);
         });
}

Dialect tilelang_dialect(Backend backend) {
  Dialect dialect = tvm_dialect("tilelang", "hip", compiler_of_toolkit_home(backend));
  dialect.variables = {{"TILELANG_DEFAULT_TARGET"}};
  dialect.print = [print_one = dialect.print](const Plan& plan) {
    const std::vector<Target> targets = plan.targets();
    if (!is_one_family(targets)) return print_one(plan);
    return text(R"({{"kind": "cuda", "arch": "{}", "code": ["{}"]}})", Target{targets.front().arch, Variant::family},
                join(targets, R"(", ")"));
  };
  return dialect;
}

}  // namespace

Tool tilelang() {
  return {.name = "tilelang",
          .rank = 80,
          .cuda = tilelang_dialect(Backend::cuda),
          .rocm = tilelang_dialect(Backend::rocm),
          .detection = {.python_package = "tilelang"}};
}

}  // namespace gpuarch::known
