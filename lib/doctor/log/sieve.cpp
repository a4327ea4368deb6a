#include "doctor/log/sieve.hpp"

#include <algorithm>

#include "catalog/catalog.hpp"
#include "doctor/log/named_errors.hpp"
#include "doctor/log/patterns.hpp"
#include "doctor/log/terms.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::doctor {
namespace {

constexpr int table_bits = 14;
constexpr std::uint64_t spread = 0x9e37'79b9'7f4a'7c15U;

/// A word's key is its last twelve letters, of five bits each, whatever their case.
constexpr int letter_bits = 5;

constexpr std::uint64_t with_letter(std::uint64_t key, char letter) {
  return key << letter_bits | (static_cast<unsigned char>(letter) & 31U);
}

constexpr std::uint64_t key_of(std::string_view word) {
  std::uint64_t key = 0;
  for (const char letter : word) key = with_letter(key, letter);
  return key;
}

struct Ending {
  constexpr explicit Ending(std::string_view letters)
      : key(key_of(letters)), mask((std::uint64_t{1} << (letter_bits * letters.size())) - 1) {}
  constexpr bool ends(std::uint64_t word) const { return (word & mask) == key; }

  std::uint64_t key;
  std::uint64_t mask;
};

/// `cudaMalloc`, `cuInit`, `hipErrorNoDevice`.
bool is_vendors_name(const char* word, std::size_t size) {
  constexpr std::size_t shortest = 5;
  if (size < shortest || ((*word | ' ') != 'c' && (*word | ' ') != 'h')) return false;
  const std::uint64_t head = key_of({word, 4});
  constexpr std::uint64_t cuda = key_of("cuda");
  constexpr std::uint64_t hip_error = key_of("hipe");
  return head == cuda || head == hip_error;
}

std::vector<std::string_view> letter_runs(std::string_view text) {
  std::vector<std::string_view> runs;
  for (auto start = std::ranges::find_if(text, is_letter); start != text.end();) {
    const auto end = std::find_if_not(start, text.end(), is_letter);
    runs.emplace_back(start, end);
    start = std::find_if(end, text.end(), is_letter);
  }
  return runs;
}

}  // namespace

Sieve::Sieve() : places_(std::size_t{1} << table_bits), slots_(1) {
  for (const Synonyms& synonyms : log_words()) {
    const Sense sense = sense_named(synonyms.sense);
    for (const std::string_view phrase : synonyms.words) {
      if (sense <= Sense::feature) add_wording(phrase, "");
      const std::vector<std::string_view> words = letter_runs(phrase);
      if (sense == Sense::filler || sense == Sense::link) continue;
      for (const std::string_view word : words) slot_for(word);
      Slot& last = slot_for(words.back());
      last.is_failure |= sense == Sense::failure && words.size() == 1;
      last.takes_number |= sense <= Sense::version || sense == Sense::status || phrase == "error";
    }
  }
  for (const catalog::Architecture& entry : catalog::architectures()) add_wording(entry.generation, "");
  // Targets, and the files that a line may name.
  for (const std::string_view word : {"gfx", "so", "dll", "py", "pyd", "cubin", "fatbin", "hsaco", "arch", "archs"}) {
    add_wording(word, "");
    slot_for(word).takes_number = word != "py";
  }
  for (const LogPattern& pattern : log_patterns()) add_wording(pattern.sign, pattern.also);
  for (const VendorError& error : vendor_errors()) {
    const ErrorMeaning* meaning = meaning_of(error);
    if (meaning != nullptr && !meaning->common_text) {
      add_wording(error.text, "");
      add_wording(error.name, "");
    }
    for (const std::string_view word : letter_runs(error.text)) slot_for(word);
  }
}

std::size_t Sieve::place_of(std::uint64_t key) const {
  auto place = static_cast<std::size_t>(key * spread >> (64 - table_bits));
  while (places_[place] != 0 && slots_[places_[place]].key != key) place = (place + 1) % (std::size_t{1} << table_bits);
  return place;
}

Sieve::Slot& Sieve::slot_for(std::string_view word) {
  std::uint16_t& position = places_[place_of(key_of(word))];
  if (position == 0) {
    position = static_cast<std::uint16_t>(slots_.size());
    slots_.push_back({key_of(word)});
  }
  return slots_[position];
}

/// A line that holds a wording holds its rarest two words in a row, and the longest are taken to be that.
void Sieve::add_wording(std::string_view wording, std::string_view more) {
  std::string_view first;
  std::string_view second;
  for (const std::string_view part : {wording, more}) {
    const std::vector<std::string_view> words = letter_runs(part);
    for (std::size_t at = 0; at < words.size(); ++at) {
      slot_for(words[at]);
      if (at == 0 || std::min(words[at - 1].size(), words[at].size()) <= std::min(first.size(), second.size()))
        continue;
      first = words[at - 1];
      second = words[at];
    }
  }
  if (!first.empty()) {
    add_once(slot_for(second).topic_after, key_of(first));
  } else if (const auto words = letter_runs(wording); !words.empty()) {
    // The `f` of `f16` is no topic.
    slot_for(words.front()).is_topic |= words.front().size() > 1;
  }
}

Glance Sieve::glance(std::string_view line) const {
  constexpr Ending error("error");
  constexpr Ending exception("exception");
  Glance seen;
  std::uint64_t previous = 0;
  bool takes_number = false;
  const char* const end = line.data() + line.size();
  for (const char* at = line.data(); at != end;) {
    if (!is_letter(*at)) {
      if (takes_number && *at >= '0' && *at <= '9')
        seen.shape = (seen.shape + static_cast<unsigned char>(*at)) * spread;
      ++at;
      continue;
    }
    const char* const start = at;
    std::uint64_t key = 0;
    for (; at != end && is_letter(*at); ++at) key = with_letter(key, *at);
    const Slot& slot = slots_[places_[place_of(key)]];
    const bool is_failure = slot.is_failure || error.ends(key) || exception.ends(key);
    const bool is_topic = slot.is_topic || is_vendors_name(start, static_cast<std::size_t>(at - start)) ||
                          (!slot.topic_after.empty() && includes(slot.topic_after, previous));
    seen.has_failure |= is_failure;
    seen.worth_reading |= is_topic;
    if (slot.key != 0 || is_topic || is_failure) seen.shape = (seen.shape + key) * spread;
    takes_number = slot.takes_number;
    previous = key;
  }
  return seen;
}

}  // namespace gpuarch::doctor
