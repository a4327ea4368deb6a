#pragma once
// The snapshot's `system` and `build_tools`.

#include "gpuarch/machine.hpp"
#include "machine/fields.hpp"

namespace gpuarch {

Json write_system(const System& system);
System read_system(const Fields& fields);

Json write_tool(const InstalledTool& tool);
InstalledTool read_tool(const Fields& fields);

// `system.tools` and `system.torch.extension_archs` say in part what `build_tools` does, and are older.

std::vector<InstalledTool> tools_in(const System& system);
void repeat_in(System& system, const std::vector<InstalledTool>& tools);

}  // namespace gpuarch
