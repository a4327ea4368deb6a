#pragma once
// kinds.json as a constant table.

#include <span>
#include <string_view>

namespace gpuarch::doctor {

/// What all findings with one id share. A cause is listed before what it explains.
struct Kind {
  std::string_view id;
  std::string_view cause;  ///< Unless the rule knows better. Empty for a note.
  std::span<const std::string_view> explains;
};

std::span<const Kind> kinds();

}  // namespace gpuarch::doctor
