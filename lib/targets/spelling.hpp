#pragma once

#include <string_view>

#include "targets/wish.hpp"

namespace gpuarch {

/// Reads a list of targets in any of the spellings of docs/targets.md. Repeats are dropped. Throws bad input for a name
/// that is unknown or ambiguous, and for a list with no target in it.
Wishes parse_wishes(std::string_view list);

/// Whether an argument such as `-gencode=...` or `-arch` is a compiler's way to name a target.
bool is_compiler_option(std::string_view argument);

}  // namespace gpuarch
