#include "os/processors.hpp"

#include <algorithm>
#include <thread>

namespace gpuarch::os {

int usable_processors() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

}  // namespace gpuarch::os
