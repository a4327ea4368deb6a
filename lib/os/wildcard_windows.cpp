// The system's own matching has no [a-z], and its * stops short in its own ways.

#include "os/wildcard.hpp"

#include <algorithm>

namespace gpuarch::os {
namespace {

/// The length of the pattern's first item if it matches the character, else zero.
std::size_t match_one(std::string_view pattern, char character) {
  if (pattern.empty()) return 0;
  const bool is_negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const std::size_t first = is_negated ? 2 : 1;
  const std::size_t end = pattern.starts_with('[') ? pattern.find(']', first + 1) : std::string_view::npos;
  if (end == std::string_view::npos) return pattern.front() == '?' || pattern.front() == character ? 1 : 0;
  bool is_in_set = false;
  for (std::size_t at = first; at < end; ++at) {
    const char lowest = pattern[at];
    if (at + 2 < end && pattern[at + 1] == '-') at += 2;
    is_in_set |= character >= lowest && character <= pattern[at];
  }
  return is_in_set != is_negated ? end + 1 : 0;
}

}  // namespace

bool matches_wildcard(std::string_view pattern, std::string_view text) {
  bool has_star = false;
  std::string_view after_star;
  std::string_view retry;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      has_star = true;
      after_star = pattern = pattern.substr(1);
      retry = text;
    } else if (const std::size_t length = match_one(pattern, text.front())) {
      pattern.remove_prefix(length);
      text.remove_prefix(1);
    } else if (has_star) {
      pattern = after_star;
      text = retry = retry.substr(1);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace gpuarch::os
