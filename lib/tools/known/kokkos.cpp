#include "support/format.hpp"
#include "support/strings.hpp"
#include "tools/limits.hpp"

namespace gpuarch::known {
namespace {

std::string kokkos_option(const catalog::ToolTarget& entry) { return text("-DKokkos_ARCH_{}=ON", entry.spelling); }

std::string kokkos_text(const Plan& plan) {
  const Target& target = plan.codes.front().target;
  const auto* apu = plan.integrated ? own_name_of("kokkos-apu", target) : nullptr;
  return kokkos_option(*(apu != nullptr ? apu : own_name_of("kokkos", target)));
}

Asked read_kokkos(std::string_view value) {
  const auto* entry = find_first(catalog::tool_targets(), [&](const auto& each) {
    return each.tool.starts_with("kokkos") && kokkos_option(each) == value;
  });
  if (entry == nullptr) return {.malformed = {std::string(value)}};
  return with_implied_ptx({.codes = {{parse_target(entry->target).value()}}});
}

Dialect kokkos_dialect(CompilerKind kind) {
  return {{kind, {"PATH"}, true},
          {.takes = [](const Target& target) { return own_name_of("kokkos", target) != nullptr; },
           .ptx = Limits::Ptx::with_machine_code,
           .one_target = true,
           .plain_only = true},
          kokkos_text,
          read_kokkos};
}

}  // namespace

Tool kokkos() {
  return {.name = "kokkos",
          .rank = 120,
          .cuda = kokkos_dialect(CompilerKind::nvcc),
          .rocm = kokkos_dialect(CompilerKind::hipcc)};
}

}  // namespace gpuarch::known
