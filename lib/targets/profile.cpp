#include "targets/profile.hpp"

#include "support/ranges.hpp"
#include "targets/facts.hpp"
#include "targets/features.hpp"

namespace gpuarch {

Profile profile_of(const Wish& wish) {
  const Arch& arch = wish.target.arch;
  Profile profile{wish, facts_of(arch)};
  if (profile.facts == nullptr) return profile;

  profile.variants = variants_of(arch);
  profile.runs_on = members_of(wish.target);
  const std::vector<Arch> chips = arch.generic ? profile.runs_on : all_names(arch);
  for (const catalog::Product& product : catalog::products()) {
    if (includes(chips, parse_arch(product.arch).value())) profile.products.push_back(&product);
  }
  profile.first_release = first_release(wish.target);
  profile.last_release = last_release(wish.target);
  if (profile.last_release == &releases(arch.backend).back()) profile.last_release = nullptr;

  for (const catalog::Feature& feature : catalog::features()) {
    const std::vector<Target> variants = unlocked_by(arch, feature);
    if (!variants.empty()) profile.features.push_back({&feature, has(wish, feature), variants});
  }
  for (const catalog::DataType& type : catalog::data_types()) {
    if (type.features.empty() || has_any(wish, type.features))
      profile.types.push_back({&type, has_any(wish, type.matrix_features)});
  }
  return profile;
}

}  // namespace gpuarch
