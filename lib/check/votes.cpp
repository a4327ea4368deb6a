#include "check/votes.hpp"

#include <algorithm>

#include "check/file_facts.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"

namespace gpuarch::judging {
namespace {

/// Drops the votes that pass the test, unless nothing else would be left.
template <class Test>
void set_aside(Votes& votes, Test test) {
  if (!std::ranges::all_of(votes, test)) std::erase_if(votes, test);
}

}  // namespace

Votes cast_votes(const std::vector<CodeGroup>& groups, const FileReport& file, const Destination& destination) {
  const Backend backend = destination.gpu.target.arch.backend;
  const std::optional<Version> runtime = release_needed(backend, file);
  Votes votes;
  for (const CodeGroup& group : groups) {
    Ruling ruling = will_run({group.code, runtime, group.code_object_version, group.compressed_bundle}, destination);
    if (group.unread && ruling.verdict == Verdict::no && ruling.obstacle != Obstacle::runtime) {
      ruling = {Verdict::unknown, text("gpuarch cannot read {}", join(file.unread, ", or "))};
    }
    if (!group.hollow || ruling.verdict != Verdict::no) votes.push_back({&group, std::move(ruling)});
  }
  const auto holds_only = [](auto test) {
    return [test](const Vote& vote) { return !vote.group->unread && std::ranges::all_of(vote.group->code, test); };
  };
  // In a file for both vendors, neither vendor's code is missing anything for the other's GPU.
  set_aside(votes, holds_only([&](const Code& code) { return code.target.arch.backend != backend; }));
  // No driver loads LTO IR. Beside other code it is input for what the program compiles at run time.
  set_aside(votes, holds_only([](const Code& code) { return code.kind == CodeKind::lto; }));
  // That an empty fatbin loads says nothing for the others.
  set_aside(votes, [](const Vote& vote) { return vote.group->hollow; });
  return votes;
}

Votes with_verdict(const Votes& votes, Verdict verdict) {
  return filtered(votes, [&](const Vote& vote) { return vote.ruling.verdict == verdict; });
}

std::uint64_t weight(const Votes& votes) {
  std::uint64_t count = 0;
  for (const Vote& vote : votes) count += vote.group->count;
  return count;
}

Ruling most_telling(const Votes& votes, const Target& chip) {
  const auto rank = [&](const Vote& vote) { return vote.ruling.code ? relevance(*vote.ruling.code, chip) : 0; };
  return std::ranges::max_element(votes, {}, rank)->ruling;
}

}  // namespace gpuarch::judging
