#pragma once

#include <string>
#include <vector>

#include "gpuarch/check.hpp"

namespace gpuarch::judging {

/// Holds each package to each pattern, and the files that were named one by one together.
std::vector<Requirement> hold_to(const std::vector<std::string>& patterns, const CheckResult& result);

}  // namespace gpuarch::judging
