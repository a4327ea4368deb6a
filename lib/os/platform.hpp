#pragma once

#include <optional>

#include "gpuarch/pick.hpp"

namespace gpuarch::os {

/// What this program was built for; nothing where no official builds are known.
constexpr std::optional<Platform> own_platform() {
#if defined(__linux__) && defined(__x86_64__)
  return Platform::linux_x86_64;
#elif defined(__linux__) && defined(__aarch64__)
  return Platform::linux_aarch64;
#elif defined(_WIN64) && (defined(__x86_64__) || defined(_M_X64))
  return Platform::windows_x86_64;
#else
  return std::nullopt;
#endif
}

}  // namespace gpuarch::os
