#pragma once
// ROCm's libraries keep kernels in files beside them: kpack files, and folders such as `rocblas/library`.

#include <optional>

#include "check/assessment.hpp"

namespace gpuarch::judging {

/// The verdict on a library whose code was moved to kpack files, by those in the inspection.
Assessment judge_by_kpacks(const FileReport& file, const Inspection& scope, const Destination& destination);

/// A `no` if the file loads its kernels from a folder, and none of the files there is for the GPU.
std::optional<Assessment> judge_kernel_folder(const FileReport& file, const Inspection& scope, const Target& chip);

}  // namespace gpuarch::judging
