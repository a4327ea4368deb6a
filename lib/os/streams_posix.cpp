#include "os/streams.hpp"

#include <unistd.h>
#include <algorithm>

#include "os/files.hpp"

namespace gpuarch::os {

bool is_terminal(Stream stream) { return ::isatty(static_cast<int>(stream)) != 0; }

bool write(Stream stream, std::string_view data) { return write_all(static_cast<int>(stream), data); }

std::vector<std::string> arguments(int count, char** words) { return {words + std::min(count, 1), words + count}; }

}  // namespace gpuarch::os
