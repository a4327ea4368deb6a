#pragma once
// Paths inside packages, as text. `!/` leads into an archive, whose root `..` and absolute links do not leave.

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "gpuarch/inspect.hpp"

namespace gpuarch::package {

inline constexpr std::string_view into_archive = "!/";

/// The path with `.`, `..` and the links applied. The links are sorted by path. Empty for a loop of links.
/// Its first `kept` characters are a root too.
std::string resolved(std::string_view path, std::span<const SymbolicLink> links = {}, std::size_t kept = 0);

/// The item with this `path` among items that are sorted by it, or null.
template <class Items>
auto at_path(Items& items, std::string_view path) -> decltype(items.data()) {
  const auto found = std::partition_point(items.begin(), items.end(), [&](const auto& one) { return one.path < path; });
  return found != items.end() && found->path == path ? &*found : nullptr;
}

}  // namespace gpuarch::package
