#pragma once

#include <string_view>

#include "catalog/known_libraries.hpp"

namespace gpuarch::judging {

/// The catalog's entry for a path or a linked name, also as Windows or a wheel spells it. If there is none, an entry
/// with every field unset.
const catalog::KnownLibrary& known_library(std::string_view path);

}  // namespace gpuarch::judging
