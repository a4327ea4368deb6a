#include "os/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace gpuarch::os {

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

std::vector<std::string> search_path(const std::string& name) {
  const std::string list = setting(name);
  std::vector<std::string> folders;
  for (std::size_t start = 0; !list.empty() && start <= list.size();) {
    const std::size_t end = std::min(list.find(':', start), list.size());
    folders.push_back(end == start ? "." : list.substr(start, end - start));
    start = end + 1;
  }
  return folders;
}

std::string home_folder() { return folder_in("HOME"); }

std::vector<std::string> all_variables() {
  std::vector<std::string> variables;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) variables.emplace_back(*entry);
  return variables;
}

}  // namespace gpuarch::os
