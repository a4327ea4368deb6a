#include "os/streams.hpp"

#include <unistd.h>

#include "os/files.hpp"

namespace gpuarch::os {

bool is_terminal(Stream stream) { return ::isatty(static_cast<int>(stream)) != 0; }

bool write(Stream stream, std::string_view data) { return write_all(static_cast<int>(stream), data); }

}  // namespace gpuarch::os
