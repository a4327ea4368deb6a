#pragma once
// The catalog's CUDA and ROCm releases, in terms of targets.

#include <optional>
#include <vector>

#include "catalog/catalog.hpp"
#include "gpuarch/target.hpp"

namespace gpuarch {

struct Release {
  Backend backend;
  Version version;
  std::vector<Target> targets;  ///< Sorted.
  const catalog::Toolkit* facts;
  Version runtime;  ///< The CUDA or HIP version that its output needs. ROCm's numbers and HIP's have parted.
  bool sure;        ///< If not, the targets are its predecessor's, and it may build more.

  bool builds(const Target& target) const;
};

/// `CUDA 12.9`.
std::string to_string(const Release& release);

/// Oldest first.
const std::vector<Release>& releases(Backend backend);

/// Null for a release that the catalog lacks. The patch level is ignored.
const Release* find_release(Backend backend, const Version& version);

/// The oldest release that has this CUDA or HIP version; null if the catalog has none. The patch level is ignored.
const Release* release_with_runtime(Backend backend, const Version& runtime);

/// The release that a user named: `12.9`, `12.9.1`, `cu129`, `rocm7.0`, or `12` for the newest sure one of that major.
/// Throws if the catalog lacks it.
const Release& named_release(Backend backend, std::string_view name);

/// The oldest and newest releases that build a target under any of its names; null if none does.
const Release* first_release(const Target& target);
const Release* last_release(const Target& target);

/// The first release with a target, which may be older than those of the catalog: `CUDA 10.0`, or where that is not
/// known `ROCm 5.0 or an earlier one`. Empty if none has it.
std::string first_release_name(const Target& target);

/// `535.104`, as opposed to the `12.2` that it supports.
bool is_drivers_own_number(const Version& version);

/// That of the NVIDIA driver that came with a CUDA release: 535.
int branch_of(const Release& release);

/// The newest CUDA release that an NVIDIA driver of this branch supports; null if it is older than the catalog.
const Release* release_of_driver(int branch);

/// The oldest CUDA release whose driver compiles this version of PTX; null if it is newer than the catalog.
const Release* release_of_ptx(const Version& isa);

}  // namespace gpuarch
