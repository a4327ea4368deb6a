#pragma once

#include "check/assessment.hpp"

namespace gpuarch::judging {

/// The verdict on a file's own code and the runtime that it needs. Each fatbin or bundle is put to `will_run`.
Assessment judge_own_code(const FileReport& file, const Destination& destination);

/// Whether all of its code is for `a` and `f` targets, as that of kernels which use one GPU's features is.
bool needs_features(const CodeGroup& group);

}  // namespace gpuarch::judging
