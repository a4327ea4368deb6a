#include "support/strings.hpp"
#include "targets/names.hpp"
#include "tools/limits.hpp"
#include "tools/list_syntax.hpp"

namespace gpuarch::known {
namespace {

/// A bare number means the `a` target where there is one, or the `f` target where the catalog says so.
bool number_means_family(const Arch& arch) { return own_name_of("candle", {arch, Variant::family}) != nullptr; }

// Its older releases read no suffix.
std::string candle_text(const Plan& plan) {
  const Target& target = plan.codes.front().target;
  return number(number_means_family(target.arch) ? target : Target{target.arch});
}

Asked read_candle_number(std::string_view value) {
  Asked asked = ListSyntax{"", {"{number}", "{name}"}}.read(lower(trim(value)), Backend::cuda);
  if (asked.codes.empty()) return asked;
  const Target target = asked.codes.front().target;
  asked = as_specific(asked);
  if (target.variant != Variant::specific && number_means_family(target.arch))
    asked.implied = {{{target.arch, Variant::family}}};
  // Most of its kernels are kept as PTX.
  asked.implied.push_back({asked.implied.front().target, CodeKind::ptx});
  return asked;
}

}  // namespace

// From candle-kernels/build.rs and its cudaforge crate.
Tool candle() {
  return {.name = "candle",
          .rank = 190,
          .cuda = Dialect{.compiler = {CompilerKind::nvcc, {"PATH"}},
                          .limits = {.takes = [](const Target& target) { return target.variant != Variant::family; },
                                     .ptx = Limits::Ptx::none,
                                     .one_target = true,
                                     .plain_only = true,
                                     .makes_specific = true},
                          .print = candle_text,
                          .read = read_candle_number,
                          .variables = {{.name = "CUDA_COMPUTE_CAP", .has_common_name = true}}},
          .only_when_named = true};
}

}  // namespace gpuarch::known
