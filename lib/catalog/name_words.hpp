#pragma once

#include "catalog/catalog.hpp"

namespace gpuarch::catalog {

/// Words of one kind that stand in products' names beside the model.
struct NameWords {
  std::string_view kind;
  Names words;
};

std::span<const NameWords> name_words();

}  // namespace gpuarch::catalog
