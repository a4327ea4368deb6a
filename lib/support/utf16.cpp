#include "support/utf16.hpp"

#include <filesystem>

namespace gpuarch {

std::string take_utf16(std::string& bytes, bool big_endian) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[big_endian ? at ^ 1 : at]); };
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) units += static_cast<char16_t>(byte(at) | byte(at + 1) << 8);
  const bool awaits_second_half = !units.empty() && (units.back() & 0xfc00) == 0xd800;
  if (awaits_second_half) units.pop_back();
  bytes.erase(0, 2 * units.size());
  // The standard library's one conversion that is not deprecated.
  const std::u8string decoded = std::filesystem::path(units).u8string();
  return {decoded.begin(), decoded.end()};
}

}  // namespace gpuarch
