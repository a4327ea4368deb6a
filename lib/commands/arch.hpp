#pragma once

#include "request/inquiry.hpp"

namespace gpuarch {

/// A wish for each device or typed target, in order, with `all` spelled out and the variant applied.
std::vector<Wish> chosen_archs(Inquiry& inquiry);

}  // namespace gpuarch
