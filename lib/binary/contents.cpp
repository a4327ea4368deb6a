#include "binary/contents.hpp"

#include "support/ranges.hpp"

namespace gpuarch::binary {

void Contents::add(const Container& container, const std::string& section, bool link_input) {
  constexpr std::size_t most_unread_phrases = 8;
  const bool unread = !container.unread.empty();
  if (container.entries.empty() && !unread) return;
  if (unread && !link_input && unread_.size() < most_unread_phrases) unread_.insert(container.unread);

  const auto count_in = [&](Tallies& tallies) {
    for (const Entry& entry : container.entries) {
      Tally& tally = tallies.try_emplace(entry.code, Tally{entry.code}).first->second;
      ++tally.count;
      tally.bytes += entry.bytes;
    }
  };
  if (!container.entries.empty()) count_in(sections_[{section, link_input}]);
  if (!link_input) count_in(total_);
  ++(link_input ? link_inputs_
                : choices_)[{sorted_unique(mapped(container.entries, &Entry::code)), unread, container.hollow}];
}

FileReport Contents::report() const {
  const auto tallies = [](const Tallies& all) { return mapped(all, [](const auto& one) { return one.second; }); };
  const auto choice = [](const auto& one) {
    const auto& [code, unread, hollow] = one.first;
    return Choice{code, unread, hollow, one.second};
  };
  const auto section = [&](const auto& one) {
    return SectionReport{one.first.first, one.first.second, tallies(one.second)};
  };
  return {.code = tallies(total_),
          .sections = mapped(sections_, section),
          .groups = mapped(choices_, choice),
          .link_inputs = mapped(link_inputs_, choice),
          .unread = {unread_.begin(), unread_.end()}};
}

}  // namespace gpuarch::binary
