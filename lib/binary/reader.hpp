#pragma once

#include <string>
#include <vector>

#include "binary/reading.hpp"
#include "binary/report.hpp"

namespace gpuarch::binary {

/// Reads a file that the user named. Throws one of the faults if it cannot; a zip file's members only get a `problem`.
Inspection read_named(const std::string& path, const Bytes& bytes, const Reading& reading);

/// As that, for a file found in a folder: one of a format that is not ours gives no report.
std::vector<FileReport> read_found(const std::string& path, const Bytes& bytes, const Reading& reading);

}  // namespace gpuarch::binary
