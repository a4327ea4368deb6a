#pragma once

#include <string_view>

namespace gpuarch::os {

enum class Stream { answer = 1, errors = 2 };

bool is_terminal(Stream stream);
/// Writes all of it. If that fails, `errno` says why.
bool write(Stream stream, std::string_view data);

}  // namespace gpuarch::os
