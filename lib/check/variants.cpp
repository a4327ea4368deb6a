// Packages often carry one file for each GPU, vendor or CUDA release, and load the one that fits.

#include <algorithm>
#include <map>
#include <tuple>

#include "check/file_facts.hpp"
#include "check/members.hpp"
#include "check/own_code.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::judging {
namespace {

bool is_lower_case(char character) { return character >= 'a' && character <= 'z'; }

/// The path without its numbers and their suffixes: the same for `ops_sm90a.so` and `ops_sm100.so`.
std::string without_numbers(std::string_view path) {
  std::string shape;
  for (std::size_t at = 0; at < path.size(); ++at) {
    const bool suffix = at > 0 && is_digit(path[at - 1]) && is_lower_case(path[at]) &&
                        (at + 1 == path.size() || !is_lower_case(path[at + 1]));
    if (!is_digit(path[at]) && !suffix) shape += path[at];
  }
  return shape;
}

/// Lower for the sibling that would be loaded. Of those that cannot run, it is one that another driver would run.
auto preference(const Assessment& assessment) {
  const bool is_no = assessment.verdict == CheckVerdict::no;
  return std::tuple(is_no, assessment.verdict, is_no && assessment.obstacle == Obstacle::chip);
}

bool is_for_features(const FileReport& file) {
  return std::ranges::all_of(file.groups,
                             [](const CodeGroup& group) { return group.hollow || needs_features(group); }) &&
         !file.groups.empty() && has_kernels(file);
}

}  // namespace

bool names_own_target(std::string_view path, const FileReport& file) {
  std::string name = lower(path);
  std::erase_if(name, [](char character) { return character == '_' || character == '-'; });
  return std::any_of(file.code.begin(), file.code.end(), [&](const CodeTally& tally) {
    const Arch& arch = tally.code.target.arch;
    const auto* facts = facts_of(arch);
    // A generation with a name as short as `ada` is part of too many words.
    if (facts != nullptr && facts->generation.size() > 3 && contains(name, facts->generation)) return true;
    return contains(name, std::string(split(vendor_of(arch.backend).arch_prefix, "_").front()) + number({arch}));
  });
}

void mark_for_others(const Members& members, const Target& chip) {
  std::map<std::string, const Assessment*> best_of_shape;
  bool some_would_run = false;
  for (const Member* member : members) {
    const Assessment& own = member->assessment;
    const bool lacks_only_driver = own.verdict == CheckVerdict::no && own.obstacle != Obstacle::chip;
    if (member->incidental || (!runs(own.verdict) && !lacks_only_driver)) continue;
    some_would_run = some_would_run || has_kernels(*member->file);
    const Assessment*& best = best_of_shape.try_emplace(without_numbers(member->path), &own).first->second;
    if (preference(own) < preference(*best)) best = &own;
  }
  if (!some_would_run) return;
  for (Member* member : members) {
    Assessment& own = member->assessment;
    if (!member->file->problem.empty() || own.verdict == CheckVerdict::no_gpu_code) continue;
    const auto sibling = best_of_shape.find(without_numbers(member->path));
    const bool has_better_sibling = sibling != best_of_shape.end() && preference(*sibling->second) < preference(own);
    const bool lacks_code = own.verdict == CheckVerdict::no && own.obstacle == Obstacle::chip;
    own.for_others = has_better_sibling ||
                     (lacks_code && (is_other_vendors(chip.arch.backend, *own.culprit) ||
                                     is_for_features(*own.culprit) || names_own_target(member->path, *member->file)));
  }
}

}  // namespace gpuarch::judging
