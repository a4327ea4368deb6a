#pragma once

#include <string>

#include "tools/tool.hpp"

namespace gpuarch {

/// The tool, printing each target by `--template` and joining them by `--join`. Either may be empty. Throws bad input.
Tool with_own_syntax(Tool tool, const std::string& pattern, const std::string& separator);

}  // namespace gpuarch
