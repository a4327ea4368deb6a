#include "doctor/log/named_errors.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::doctor {
namespace {

std::string letters_of(std::string_view text) {
  std::string letters = lower(text);
  std::erase_if(letters, [](char each) { return !is_letter(each); });
  return letters;
}

struct ErrorSpelling {
  const VendorError* error;
  const ErrorMeaning* meaning;
  std::string text;
  std::string name;
  std::string stem;  ///< Bindings drop the prefix: `NoBinaryForGpu`. Empty if that is too short to be sure of.
};

const std::vector<ErrorSpelling>& error_spellings() {
  constexpr std::size_t shortest_stem = 14;
  static const auto all = mapped(vendor_errors(), [](const VendorError& error) {
    const std::string name = letters_of(error.name);
    const ErrorMeaning* meaning = meaning_of(error);
    const std::string_view stem = after(name, "error", "");
    const bool is_telling =
        meaning != nullptr && !meaning->common_text && stem.size() >= shortest_stem && !contains(stem, "symbol");
    return ErrorSpelling{&error, meaning, letters_of(error.text), name, is_telling ? std::string(stem) : ""};
  });
  return all;
}

/// The number in "CUDA error 209", "cuInit returned 803" or "hipError_t(98)".
const VendorError* numbered_error(const std::vector<Term>& terms, std::string_view lowered, bool is_hip) {
  constexpr std::size_t reach = 6;
  for (std::size_t at = 1; at < terms.size(); ++at) {
    const auto number = terms[at].sense == Sense::number ? parse_int(terms[at].text) : std::nullopt;
    if (!number || *number == 0 || lowered[terms[at].offset - 1] == '#') continue;
    const auto before = std::span(terms).subspan(at - std::min(at, reach), std::min(at, reach));
    const auto has = [&](std::initializer_list<Sense> senses) {
      return std::ranges::any_of(before, [&](const Term& each) { return each.is_any(senses); });
    };
    const Term& last = before.size() > 1 && (before.back().sense == Sense::link || before.back().text == "t")
                           ? before[before.size() - 2]
                           : before.back();
    const bool is_status = last.is_any({Sense::failure, Sense::status, Sense::start_up}) ||
                           last.text.ends_with("error") || last.text == "curesult";
    const bool call_follows =
        at + 2 < terms.size() && terms[at + 2].sense == Sense::toolkit && terms[at + 2].value.empty();
    const bool is_vendors =
        call_follows || has({Sense::toolkit, Sense::start_up}) || std::ranges::any_of(before, [](const Term& each) {
          return each.sense == Sense::driver && each.text.starts_with("cuda");
        });
    if (!is_status || !is_vendors || has({Sense::exit, Sense::component, Sense::compiler})) continue;
    const ErrorMeaning* old = is_hip ? nullptr : find_first(error_meanings(), [&](const auto& each) {
      return includes(each.old_numbers, terms[at].text);
    });
    const VendorError* error = find_first(vendor_errors(), [&](const VendorError& each) {
      return old != nullptr ? each.name == old->names.front()
                            : each.number == number && each.api != "nvrtc" && (each.api == "hip") == is_hip;
    });
    if (error != nullptr) return error;
  }
  return nullptr;
}

}  // namespace

const ErrorMeaning* meaning_of(const VendorError& error) {
  return find_first(error_meanings(), [&](const ErrorMeaning& each) { return includes(each.names, error.name); });
}

const VendorError* error_in(const std::vector<Term>& terms, std::string_view lowered) {
  const std::string letters = letters_of(lowered);
  const bool says_error = contains(letters, "error");
  const bool is_hip = std::ranges::any_of(terms, [](const Term& each) {
    return each.value == "rocm" || (each.text.starts_with("hip") && each.text.size() > 4);
  });
  const bool is_vendors = (says_error || contains(letters, "fail")) && std::ranges::any_of(terms, [](const Term& each) {
                            return each.is_any({Sense::toolkit, Sense::start_up}) ||
                                   (each.sense == Sense::driver && each.text.starts_with("cuda"));
                          });
  const VendorError* best = nullptr;
  std::tuple<bool, std::size_t, bool> best_rank;
  for (const ErrorSpelling& each : error_spellings()) {
    const bool stands_alone = each.meaning != nullptr && !each.meaning->common_text;
    const bool by_text = !each.text.empty() && (is_vendors || stands_alone) && contains(letters, each.text);
    const bool by_name = says_error && contains(letters, each.name);
    const bool by_stem = says_error && !each.stem.empty() && contains(letters, each.stem);
    if (!by_text && !by_name && !by_stem) continue;
    // One name may start another, and "CUDA error: invalid device pointer" starts with the name of a third.
    const std::tuple rank(by_text,
                          by_text   ? each.text.size() + (by_name ? 1 : 0)
                          : by_name ? each.name.size()
                                    : 0,
                          (each.error->api == "hip") == is_hip);
    if (best != nullptr && rank <= best_rank) continue;
    best = each.error;
    best_rank = rank;
  }
  // Old runtimes call every error that they do not know "unknown", and its number may still tell.
  const VendorError* numbered =
      best == nullptr || contains(lower(best->name), "unknown") ? numbered_error(terms, lowered, is_hip) : nullptr;
  return numbered != nullptr ? numbered : best;
}

}  // namespace gpuarch::doctor
