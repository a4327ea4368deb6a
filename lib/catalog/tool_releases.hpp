#pragma once

#include "catalog/catalog.hpp"

namespace gpuarch::catalog {

/// What a run of a build tool's releases does.
struct ToolRelease {
  std::string_view tool;
  std::string_view from;    ///< Its first version.
  std::string_view before;  ///< The first that is no longer of it.
  bool takes_family;        ///< If any of a tool's runs says so, its other versions refuse `f` targets.
  Names defaults;           ///< What it builds for when it is told nothing and sees no GPU.
  Names takes_only;         ///< For a tool with a fixed list. A vendor with no target on it is not limited.
  Names refuses;            ///< For a tool with no list: the architectures that it is known to fail on.
};

std::span<const ToolRelease> tool_releases();

}  // namespace gpuarch::catalog
