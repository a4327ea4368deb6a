#include "targets/facts.hpp"

#include "support/ranges.hpp"

namespace gpuarch {

const catalog::Architecture* facts_of(const Arch& arch) {
  const std::string name = to_string(arch);
  return find_first(catalog::architectures(), [&](const auto& entry) { return entry.name == name; });
}

std::vector<Arch> known_archs() {
  return sorted_unique(
      mapped(catalog::architectures(), [](const auto& entry) { return parse_arch(entry.name).value(); }));
}

Arch current_name(const Arch& arch) {
  const auto* facts = facts_of(arch);
  return facts == nullptr ? arch : parse_arch(facts->renamed_to).value_or(arch);
}

std::vector<Arch> all_names(const Arch& arch) {
  const Arch current = current_name(arch);
  std::vector<Arch> names = {arch};
  add_once(names, current);
  for (const auto& entry : catalog::architectures()) {
    if (parse_arch(entry.renamed_to) == current) add_once(names, parse_arch(entry.name).value());
  }
  return names;
}

std::optional<Arch> family_of(const Arch& arch) {
  const auto* facts = facts_of(arch);
  return facts == nullptr ? std::nullopt : parse_arch(facts->family);
}

std::vector<Arch> members_of(const Target& target) {
  return filtered(known_archs(), [&](const Arch& arch) {
    return !arch.generic && arch == current_name(arch) &&
           runs_on({without_modes(target)}, {{arch}}).verdict == Verdict::native;
  });
}

std::vector<Target> variants_of(const Arch& arch) {
  std::vector<Target> variants = {{arch}};
  const auto* facts = facts_of(arch);
  if (facts == nullptr || arch.backend != Backend::cuda) return variants;
  if (!facts->family.empty()) variants.push_back({arch, Variant::family});
  if (facts->specific) variants.push_back({arch, Variant::specific});
  return variants;
}

Target with_supported_modes(Target target) {
  if (const auto* facts = facts_of(target.arch)) {
    if (!includes(facts->target_features, "sramecc")) target.sramecc = Mode::any;
    if (!includes(facts->target_features, "xnack")) target.xnack = Mode::any;
  }
  return target;
}

}  // namespace gpuarch
