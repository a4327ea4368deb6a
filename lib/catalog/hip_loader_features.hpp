#pragma once

#include <span>
#include <string_view>

namespace gpuarch::catalog {

/// A form of AMD code that older HIP runtimes cannot load. Each entry sets one of the last three fields.
struct HipLoaderFeature {
  std::string_view name;
  std::string_view since;  ///< The first HIP version that loads it.
  bool generic_target;
  bool compressed_bundle;
  int code_object_version;
};

std::span<const HipLoaderFeature> hip_loader_features();

}  // namespace gpuarch::catalog
