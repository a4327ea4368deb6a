#pragma once

#include <string>

namespace gpuarch {

/// Removes the whole characters from the start of UTF-16 bytes, and gives them as UTF-8. Throws `std::system_error`
/// for half of a surrogate pair.
std::string take_utf16(std::string& bytes, bool big_endian);

}  // namespace gpuarch
