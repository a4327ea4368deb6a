#pragma once
// TVM's targets, which are JSON objects, and which TileLang takes too.

#include "tools/tool.hpp"

namespace gpuarch {

/// `amd_kind` is the tool's word for AMD GPUs.
Dialect tvm_dialect(std::string_view tool, std::string_view amd_kind, CompilerUse compiler);

}  // namespace gpuarch
