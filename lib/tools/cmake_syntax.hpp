#pragma once
// CMake's lists of architectures and its `-D` options, which the projects that it builds take too.

#include <map>

#include "tools/list_syntax.hpp"

namespace gpuarch {

/// `80-real;90`.
ListSyntax cmake_cuda_list();

/// The value of a `CMAKE_<LANG>_ARCHITECTURES`.
Asked read_cmake_list(std::string_view value, const ListSyntax& syntax, Backend backend);

/// The value of each `-DENTRY=VALUE` of a command line, by its entry.
std::map<std::string, std::string> cache_options(std::string_view flags);

}  // namespace gpuarch
