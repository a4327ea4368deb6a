#pragma once
// Names that are understood, but that `info`, `list` and the completions leave out.
// In a pattern, `?` is a digit, `#` is any digits and `*` is any letters.

#include "catalog/catalog.hpp"

namespace gpuarch::catalog {

struct Chip {
  std::string_view name;  ///< `GA102`, `Navi 31`.
  std::string_view arch;
  Names aliases;
  Names listed_as;     ///< Names that mean it only in lspci's output: elsewhere, Strix and Phoenix are brands of cards.
  Names pci_devices;   ///< `7300`, or a range: `2200-227f`.
  Names ryzen_models;  ///< Patterns for the processors that hold it.
  bool integrated;
};

/// Products beside those of products.json. A name that was sold with several architectures stands under each.
struct MoreProducts {
  std::string_view arch;
  Names names;
  bool integrated;
};

struct InstanceTypes {
  std::string_view product;
  Names patterns;
};

std::span<const Chip> chips();
std::span<const MoreProducts> more_products();
std::span<const InstanceTypes> instance_types();

}  // namespace gpuarch::catalog
