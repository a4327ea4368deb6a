#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpuarch/inspect.hpp"

namespace gpuarch::package {

using SharedInspections = std::vector<std::shared_ptr<const Inspection>>;

/// The file, folder, archive or image that a path such as `ops.whl!/ops/_C.so` names in what one file on disk held.
/// Throws bad input if there is none, or it is damaged.
Inspection part_at(const std::string& path, const SharedInspections& wholes);

}  // namespace gpuarch::package
