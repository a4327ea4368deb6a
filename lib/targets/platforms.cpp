#include "targets/platforms.hpp"

namespace gpuarch {

std::string to_string(Platform platform) {
  switch (platform) {
    case Platform::linux_x86_64: return "linux-x86_64";
    case Platform::linux_aarch64: return "linux-aarch64";
    case Platform::windows_x86_64: break;
  }
  return "windows-x86_64";
}

std::optional<Platform> parse_platform(std::string_view name) {
  for (const Platform platform : {Platform::linux_x86_64, Platform::linux_aarch64, Platform::windows_x86_64}) {
    if (to_string(platform) == name) return platform;
  }
  return std::nullopt;
}

}  // namespace gpuarch
