#pragma once
// The official wheels that `pick` chooses from.

#include "catalog/catalog.hpp"

namespace gpuarch::catalog {

/// The wheels of one tag that have the same code.
struct Wheel {
  std::string_view package;
  Names versions;
  Names platforms;
  std::string_view tag;
  std::string_view backend;  ///< Empty for the CPU's.
  std::string_view toolkit;  ///< The release that compiled it.
  Names code;                ///< `sm_90`, `compute_90`, `gfx942`: what its main kernels are built for.
  bool own_runtime;          ///< It brings the HIP runtime, so the machine's is no obstacle.
  std::string_view project;  ///< Its name to pip, where that is not the package's.
  Names extras;
  std::string_view index;  ///< Where that is not PyPI: the address to which the tag is added, as it is to the version.
  Names parts;             ///< Projects that it installs, which hold its GPU code.
  std::string_view caveat;
};

/// One version of a package that must be of the same build as another.
struct Follower {
  std::string_view name;
  std::string_view version;
  std::string_view leader;
  Names leader_versions;
  Names tags;  ///< Those that it is built for; with none listed, all its leader's.
};

std::span<const Wheel> wheels();
std::span<const Follower> followers();

}  // namespace gpuarch::catalog
