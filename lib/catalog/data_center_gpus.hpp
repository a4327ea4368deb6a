#pragma once

#include <span>
#include <string_view>

namespace gpuarch::catalog {

/// An architecture that NVIDIA sells only for data centers, where a newer `libcuda` may run on an older kernel module.
struct DataCenterGpu {
  std::string_view arch;
  std::span<const std::string_view> brands;  ///< What drivers call it, in the words of `NVIDIA_REQUIRE_CUDA`.
};

std::span<const DataCenterGpu> data_center_gpus();

}  // namespace gpuarch::catalog
