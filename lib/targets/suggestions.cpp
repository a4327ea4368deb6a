#include "targets/suggestions.hpp"

#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/arch_spelling.hpp"
#include "targets/products.hpp"

namespace gpuarch {

std::vector<std::string> suggestions(std::string_view unknown) {
  std::vector<std::string> names = {"native", "all", "all-major"};
  for (const catalog::Architecture& entry : catalog::architectures()) {
    names.emplace_back(entry.name);
    if (!entry.generation.empty()) add_once(names, std::string(entry.generation));
  }
  std::vector<std::string> containing;
  for (const catalog::Product& product : catalog::products()) {
    const std::string_view name = short_name(product.name);
    names.emplace_back(name);
    if (unknown.size() > 2 && contains(lower(product.name), unknown) && containing.size() < 3)
      containing.emplace_back(name);
  }
  if (parse_int(unknown) && parse_arch_word(text("{}.0", unknown))) return {text("{}.0", unknown)};
  return containing.empty() ? nearest(unknown, names) : containing;
}

}  // namespace gpuarch
