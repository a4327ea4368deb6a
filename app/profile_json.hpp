#pragma once

#include "support/json.hpp"
#include "targets/profile.hpp"

namespace gpuarch::app {

/// One entry of the JSON of `info` and `list`.
Json profile_json(const Profile& profile);

}  // namespace gpuarch::app
