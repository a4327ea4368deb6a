#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpuarch::os {

/// A variable's value, which may be empty; nothing if it is unset.
std::optional<std::string> variable(const std::string& name);

/// A variable's value, for those where unset and empty mean the same.
std::string setting(const std::string& name);

/// The same for one that names a folder, as we hold paths.
std::string folder_in(const std::string& name);

/// The folders of a list such as `PATH`. An empty item is the working folder, as it is to the shell and the loader. On
/// Windows only absolute ones count.
std::vector<std::string> search_path(const std::string& name);

/// The user's own folder; empty if no variable names it.
std::string home_folder();

/// Every variable, as `NAME=value`.
std::vector<std::string> all_variables();

}  // namespace gpuarch::os
