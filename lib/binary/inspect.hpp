#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "binary/report.hpp"

namespace gpuarch::binary {

/// The GPU code in each file, zip file or folder, in the order given. Nothing is loaded, run or unpacked to disk.
///
/// Throws `Failure::bad_input` for a path that is missing, damaged, past the limits or of no format that we read.
/// Inside a folder or zip file, a damaged file is a report with a `problem`, and other formats are left out.
std::vector<Inspection> inspect(const std::vector<std::string>& paths, const Progress& progress = {});

}  // namespace gpuarch::binary
