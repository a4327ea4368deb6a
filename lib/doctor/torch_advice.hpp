#pragma once

#include <optional>
#include <string>

#include "doctor/context.hpp"

namespace gpuarch::doctor {

/// The command that installs an official torch for one vendor's GPUs; nothing if none is sure to run on them.
std::optional<std::string> official_torch(const Context& context, Backend backend);

}  // namespace gpuarch::doctor
