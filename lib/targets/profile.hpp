#pragma once
// All that the catalog says of one target, gathered for showing.

#include <vector>

#include "targets/toolkits.hpp"
#include "targets/wish.hpp"

namespace gpuarch {

struct Profile {
  struct Feature {
    const catalog::Feature* facts;
    bool has;
    std::vector<Target> unlocked_by;  ///< The variants that have it; never empty.
  };
  struct Type {
    const catalog::DataType* facts;
    bool matrix;
  };

  Wish subject;
  const catalog::Architecture* facts = nullptr;  ///< Null, and all below empty, if the catalog lacks it.
  std::vector<const catalog::Product*> products = {};
  std::vector<Target> variants = {};
  const Release* first_release = nullptr;
  const Release* last_release = nullptr;  ///< Null while the newest release still builds it.
  std::vector<Arch> runs_on = {};         ///< The GPUs that load its machine code.
  std::vector<Feature> features = {};
  std::vector<Type> types = {};
};

Profile profile_of(const Wish& wish);

}  // namespace gpuarch
