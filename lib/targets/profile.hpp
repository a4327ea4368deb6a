#pragma once

#include "gpuarch/info.hpp"
#include "targets/wish.hpp"

namespace gpuarch {

Profile profile_of(const Wish& wish);

}  // namespace gpuarch
