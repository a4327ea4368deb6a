#include "os/descriptor.hpp"

#include <io.h>

#include <algorithm>
#include <climits>

#include "os/system_windows.hpp"

namespace gpuarch::os {

Descriptor::~Descriptor() {
  if (number_ >= 0) _close(number_);
}

Descriptor Descriptor::for_reading(const std::string& path) {
  return Descriptor(descriptor_for(open_file(path, GENERIC_READ)));
}

Descriptor Descriptor::for_standard_input() {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  errno = EBADF;
  return Descriptor(descriptor_for(Handle(copy)));
}

std::optional<std::size_t> Descriptor::read(std::span<char> into) const {
  const int count = _read(number_, into.data(), static_cast<unsigned>(std::min<std::size_t>(into.size(), INT_MAX)));
  return count < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(count));
}

}  // namespace gpuarch::os
