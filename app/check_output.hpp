#pragma once

#include <string>

#include "gpuarch/check.hpp"
#include "support/json.hpp"

namespace gpuarch::app {

/// A sentence for one file on one GPU; otherwise a grid, and below it the reasons for what is not native.
/// `were_typed` says that the GPUs' names are the user's own.
std::string check_text(const CheckResult& result, bool were_typed);

Json check_json(const CheckResult& result);

}  // namespace gpuarch::app
