#pragma once

#include "gpuarch/shell.hpp"

namespace gpuarch::os {

/// The syntax of the commands that we advise. On Windows it is that of the nearest shell among our ancestors.
Shell users_shell();

}  // namespace gpuarch::os
