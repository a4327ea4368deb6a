#pragma once

#include <string>

namespace gpuarch::os {

/// System32, as the system says and no variable can change.
std::string system_library_folder();

}  // namespace gpuarch::os
