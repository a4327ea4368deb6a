#pragma once
// What inspect and check share.

#include <vector>

#include "binary/report.hpp"
#include "command.hpp"
#include "support/json.hpp"

namespace gpuarch::app {

inline constexpr Option paths{
    "PATH",          "",      "A binary, folder, wheel, archive, package or image, or a path into one",
    Completes::file, nullptr, true};

/// Throws bad input if no path was given.
void require_paths(const Arguments& arguments);

/// Reads the paths, with progress on a terminal and a warning for each damaged file in a package.
std::vector<Inspection> read_paths(const Arguments& arguments, Notes& notes);

Json file_json(const Inspection& inspection, const FileReport& file);

}  // namespace gpuarch::app
