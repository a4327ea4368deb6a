#include "targets/products.hpp"

#include <map>
#include <optional>
#include <string>

#include "catalog/name_words.hpp"
#include "gpuarch/target.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/vendors.hpp"

namespace gpuarch {
namespace {

using NameParts = std::vector<std::string_view>;

bool is_a(std::string_view kind, std::string_view word) {
  return includes(find_first(catalog::name_words(), [&](const auto& each) { return each.kind == kind; })->words, word);
}

std::optional<Backend> owner_of_brand(std::string_view word) {
  const Vendor* owner = find_first(vendors, [&](const Vendor& each) { return is_a(each.option, word); });
  return owner == nullptr ? std::nullopt : std::optional(owner->backend);
}

/// `a100-sxm4` is a, 100, sxm, 4.
NameParts cut_into_words(std::string_view name) {
  NameParts words;
  for (std::string_view part : split(name, " \t-_()/")) {
    while (!part.empty()) {
      std::size_t length = 1;
      while (length < part.size() && is_digit(part[length]) == is_digit(part[0])) ++length;
      words.push_back(part.substr(0, length));
      part.remove_prefix(length);
    }
  }
  return words;
}

/// How many words from this one on say nothing of the chip.
std::size_t noise_length(const NameParts& words, std::size_t at) {
  const auto word = [&](std::size_t ahead) { return at + ahead < words.size() ? words[at + ahead] : ""; };
  const bool number = is_digit(word(0).front());
  if (is_a("filler", word(0)) || owner_of_brand(word(0))) return 1;
  if (word(0) == "max" && word(1) == "q") return 2;
  // A bare G is a size only after the model's own number: GH200 144G, but A10G.
  const bool size = word(1) == "gb" || (word(1) == "g" && at > 0 && is_digit(words[at - 1].front()));
  if (number && word(0).size() <= 3 && size) return 2;
  if (word(0) == "3" && word(1) == "e") return 2;
  if (word(0) == "mig") return word(1).size() == 1 ? 5 : 1;  // mig 1 g. 5 gb
  if (!is_a("packaging", word(0))) return 0;
  const bool numbered = word(1).size() == 1 || word(1) == "72";
  return !numbered ? 1 : word(2) == "e" ? 3 : 2;
}

NameParts model_words(const NameParts& words) {
  NameParts model;
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t noise = noise_length(words, at);
    if (noise == 0) model.push_back(words[at]);
    at += std::max<std::size_t>(noise, 1);
  }
  return model;
}

const std::multimap<std::string, const catalog::Product*>& products_by_model() {
  static const auto index = [] {
    std::multimap<std::string, const catalog::Product*> built;
    const auto add = [&](std::string_view name, const catalog::Product& product) {
      built.emplace(join(model_words(cut_into_words(lower(name))), " "), &product);
    };
    for (const catalog::Product& product : catalog::products()) {
      add(product.name, product);
      for (const std::string_view alias : product.aliases) add(alias, product);
    }
    return built;
  }();
  return index;
}

/// A GeForce 840M is not a Radeon 840M.
bool brand_agrees(const NameParts& words, const catalog::Product& product) {
  const Backend backend = parse_arch(product.arch).value().backend;
  return std::ranges::all_of(words,
                             [&](std::string_view word) { return owner_of_brand(word).value_or(backend) == backend; });
}

}  // namespace

std::string_view short_name(std::string_view name) {
  const std::string_view rest = after(name, " ", "");
  const std::string first = lower(name.substr(0, name.find(' ')));
  // Without its brand, a Radeon VII or 780M would not be recognised.
  const bool branded = owner_of_brand(first) == Backend::cuda || first == "instinct" || rest.starts_with("RX");
  return branded ? rest : name;
}

bool is_brand(std::string_view word) { return owner_of_brand(word) || is_a("series", word); }

std::vector<const catalog::Product*> products_starting_with(std::string_view start) {
  const NameParts words = cut_into_words(start);
  const std::string model = join(model_words(words), " ");
  std::vector<const catalog::Product*> found;
  for (const auto& [name, product] : products_by_model()) {
    if ((name == model || name.starts_with(model + " ")) && brand_agrees(words, *product)) add_once(found, product);
  }
  return found;
}

std::vector<const catalog::Product*> products_named(std::string_view name) {
  const std::string lowered = lower(name);
  const NameParts words = cut_into_words(lowered);
  std::vector<const catalog::Product*> found;
  for (NameParts model = model_words(words); !model.empty(); model.pop_back()) {
    const auto [first, last] = products_by_model().equal_range(join(model, " "));
    for (auto entry = first; entry != last; ++entry) {
      if (brand_agrees(words, *entry->second)) add_once(found, entry->second);
    }
    if (!found.empty() || !is_a("tier", model.back())) break;
  }
  return found;
}

}  // namespace gpuarch
