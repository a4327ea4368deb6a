#pragma once

#include <optional>
#include <string_view>

#include "gpuarch/pick.hpp"

namespace gpuarch {

/// The reverse of `to_string`; nothing for a platform of which no official builds are known.
std::optional<Platform> parse_platform(std::string_view name);

}  // namespace gpuarch
