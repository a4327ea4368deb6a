// What of environment.hpp is the same on every system.

#include "os/environment.hpp"

#include "os/files.hpp"

namespace gpuarch::os {

std::string setting(const std::string& name) { return variable(name).value_or(""); }

std::string folder_in(const std::string& name) {
  std::string folder = with_slashes(setting(name));
  while (folder.size() > 1 && folder.ends_with('/')) folder.pop_back();
  return folder;
}

}  // namespace gpuarch::os
