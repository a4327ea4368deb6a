#include "os/users_shell.hpp"

namespace gpuarch::os {

Shell users_shell() { return Shell::sh; }

}  // namespace gpuarch::os
