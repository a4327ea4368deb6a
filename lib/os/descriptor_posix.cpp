#include "os/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace gpuarch::os {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Descriptor Descriptor::for_reading(const std::string& path) {
  return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

Descriptor Descriptor::for_standard_input() { return Descriptor(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)); }

std::optional<std::size_t> Descriptor::read(std::span<char> into) const {
  const ssize_t count = TEMP_FAILURE_RETRY(::read(number_, into.data(), into.size()));
  return count < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(count));
}

}  // namespace gpuarch::os
