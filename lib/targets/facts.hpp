#pragma once
// The catalog's architectures, in terms of targets.

#include <optional>
#include <vector>

#include "catalog/catalog.hpp"
#include "gpuarch/target.hpp"

namespace gpuarch {

/// Null for an architecture that the catalog lacks.
const catalog::Architecture* facts_of(const Arch& arch);

/// Every architecture of the catalog, in order of number.
std::vector<Arch> known_archs();

/// The name that the newest toolkits give this chip: sm_110 for sm_101.
Arch current_name(const Arch& arch);

/// Every name that this chip has had, its own first.
std::vector<Arch> all_names(const Arch& arch);

/// The first member of its `f` family, or its AMD generic target.
std::optional<Arch> family_of(const Arch& arch);

/// The GPUs that an `f` target or a generic target is for.
std::vector<Arch> members_of(const Target& target);

/// The plain target, then the `f` and `a` targets that the catalog knows of.
std::vector<Target> variants_of(const Arch& arch);

/// The target without the AMD modes that its processor does not have.
Target with_supported_modes(Target target);

/// The GPU that a target is for: without its variant, and with its modes.
inline Target chip_of(const Target& target) { return {target.arch, Variant::plain, target.sramecc, target.xnack}; }

/// The target without its AMD modes.
inline Target without_modes(const Target& target) { return {target.arch, target.variant}; }

}  // namespace gpuarch
