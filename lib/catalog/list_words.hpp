#pragma once

#include "catalog/catalog.hpp"

namespace gpuarch::catalog {

/// A word that a build tool takes in its list of targets, and the list that it stands for.
struct ListWord {
  std::string_view tool;
  std::string_view word;
  std::string_view means;  ///< In gpuarch's own spelling.
};

std::span<const ListWord> list_words();

}  // namespace gpuarch::catalog
