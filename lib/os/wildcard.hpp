#pragma once

#include <string_view>

namespace gpuarch::os {

/// Whether all of the text matches a shell pattern, in which `*` also crosses `/`.
bool matches_wildcard(std::string_view pattern, std::string_view text);

}  // namespace gpuarch::os
