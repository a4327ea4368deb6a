#pragma once
// A Machine as JSON. Fields are only ever added, and unknown ones are ignored.

#include <string>
#include <string_view>

#include "gpuarch/machine.hpp"

namespace gpuarch {

inline constexpr int snapshot_format = 1;

/// With every path as it is, for the cache and the helper.
std::string exact_snapshot(const Machine& machine);

/// Throws bad input with the cause. The caller bounds the text's size and nesting: see `read_snapshots`.
Machine parse_snapshot(std::string_view json);

}  // namespace gpuarch
