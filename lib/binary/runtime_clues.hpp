#pragma once

#include "gpuarch/inspect.hpp"

namespace gpuarch::binary {

/// Adds the clues that the file's libraries and its PTX give to those of its compilers.
void add_runtime_clues(FileReport& file);

}  // namespace gpuarch::binary
