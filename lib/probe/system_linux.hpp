#pragma once
// The two versions that must agree for NVIDIA's driver to start. Each is like `580.65.06`, or empty.

#include <string>

#include "gpuarch/machine.hpp"

namespace gpuarch::probe {

std::string nvidia_module_version(const std::string& sysroot);
std::string nvidia_library_version(const Driver& nvidia);

}  // namespace gpuarch::probe
