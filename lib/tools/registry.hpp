#pragma once

#include <string_view>
#include <vector>

#include "tools/tool.hpp"

namespace gpuarch {

const std::vector<Tool>& all_tools();
/// By its name or an alias, in any letter case. Throws bad input with the tools that there are.
const Tool& named_tool(std::string_view name);
/// A compiler is a tool too.
const Tool& tool_of(CompilerKind kind);
/// nvcc or hipcc.
const Tool& default_tool(Backend backend);

}  // namespace gpuarch
