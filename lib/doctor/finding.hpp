#pragma once

#include <vector>

#include "gpuarch/doctor.hpp"

namespace gpuarch::doctor {

using Findings = std::vector<Finding>;

/// Its own, or else that of its id.
Cause cause_of(const Finding& finding);

/// Makes each consequence evidence of its cause, which becomes as severe as it. Errors come first, causes first
/// among them.
Findings causes_first(Findings findings);

}  // namespace gpuarch::doctor
