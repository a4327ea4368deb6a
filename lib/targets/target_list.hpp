#pragma once
// Lists of targets, as people type them and as tools print them. docs/targets.md has the forms.

#include <string>
#include <string_view>
#include <vector>

#include "support/notes.hpp"
#include "targets/wish.hpp"

namespace gpuarch {

/// Repeats are dropped. Throws bad input for anything that is unknown or ambiguous, and for a list with no target.
Wishes parse_wishes(std::string_view list);

/// The union of several lists. Each is read alone, so a comment or header ends with its list.
Wishes parse_wishes(const std::vector<std::string>& lists, Notes& notes);

}  // namespace gpuarch
