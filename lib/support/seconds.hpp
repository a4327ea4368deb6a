#pragma once

#include <string_view>

namespace gpuarch {

/// Reads a time limit. `source` names the option or variable in the error.
double parse_seconds(std::string_view given, std::string_view source);

}  // namespace gpuarch
