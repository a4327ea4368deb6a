#pragma once

#include "gpuarch/info.hpp"
#include "support/json.hpp"

namespace gpuarch::app {

/// One entry of the JSON of `info` and `list`.
Json profile_json(const Profile& profile);

}  // namespace gpuarch::app
