#pragma once

#include <optional>

#include "probe/probe.hpp"
#include "tools/tool.hpp"

namespace gpuarch::probe {

/// The tool as it is installed here; nothing if it is not, or has no way to be found.
std::optional<InstalledTool> build_tool(const Tool& tool, const Options& options);

std::vector<InstalledTool> all_build_tools(const Options& options);

}  // namespace gpuarch::probe
