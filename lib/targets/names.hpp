#pragma once
// The short forms of a target that build tools use.

#include <string>

#include "targets/vendors.hpp"

namespace gpuarch {

/// `90a` for sm_90a, `90a` for gfx90a.
std::string number(const Target& target);

/// `9.0a` for sm_90a, `9.0.10` for gfx90a.
std::string dotted(const Target& target);

/// `a`, `f` or nothing.
std::string_view suffix(Variant variant);

/// By a pattern with any of `{name}`, `{number}`, `{dotted}`, `{major}`, `{minor}` and `{suffix}`: `cc{number}` gives
/// `cc90`. All else in it stays as it is.
std::string spelled(const Target& target, std::string_view pattern);
/// Throws bad input for a user's pattern with none of those fields, or with what looks like another.
void check_pattern(std::string_view pattern);

/// The NVIDIA architecture with this number: 120 is sm_120.
Arch nvidia_arch(int number);

}  // namespace gpuarch
