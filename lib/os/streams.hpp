#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuarch::os {

enum class Stream { answer = 1, errors = 2 };

bool is_terminal(Stream stream);
/// Writes all of it. If that fails, `errno` says why.
bool write(Stream stream, std::string_view data);

/// The program's arguments after its name, in UTF-8, given those of `main`.
std::vector<std::string> arguments(int count, char** words);

}  // namespace gpuarch::os
