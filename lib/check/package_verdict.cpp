#include "check/package_verdict.hpp"

#include <algorithm>
#include <tuple>

#include "check/file_facts.hpp"
#include "check/library_names.hpp"
#include "check/own_code.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::judging {
namespace {

Members judged_as(CheckVerdict verdict, const Members& members) {
  return filtered(members, [&](const Member* member) { return member->assessment.verdict == verdict; });
}

bool any_runs(const Members& members) {
  return std::ranges::any_of(members, [](const Member* member) { return runs(member->assessment.verdict); });
}

/// The verdict, with the largest of the files that are themselves its cause.
Assessment because_of(const Members& causes, CheckVerdict verdict) {
  const Member* first = *std::ranges::max_element(causes, {}, [](const Member* member) {
    return std::tuple(member->assessment.culprit == member->file, has_kernels(*member->file), member->file->size);
  });
  const std::string more = causes.size() == 1 ? "" : text(" (and {} more)", causes.size() - 1);
  return passed_on(first->assessment, verdict, printable(first->path) + more);
}

/// Where every file lacks code, taking them as one gives a reason that names all that they have.
Assessment none_runs(const Members& members, const Target& chip) {
  Assessment first = because_of(members, CheckVerdict::no);
  FileReport merged;
  for (const Member* member : members) append(merged.groups, member->file->groups);
  const Assessment as_one = judge_own_code(merged, {{chip}});
  if (members.size() > 1 && as_one.verdict == CheckVerdict::no) first.reason = as_one.reason;
  return first;
}

/// Nothing says whether a package loads its data files, or compiles others at run time.
Assessment by_data_alone(const Members& members, const Target& chip) {
  const Members data = filtered(members, [](const Member* member) {
    const catalog::KnownLibrary& known = known_library(member->path);
    return member->incidental && has_kernels(*member->file) && !known.optional && !known.platform;
  });
  if (data.empty()) return {CheckVerdict::no_gpu_code, "it holds no NVIDIA or AMD kernels of its own"};
  for (const CheckVerdict verdict : {CheckVerdict::native, CheckVerdict::jit}) {
    const std::size_t count = judged_as(verdict, data).size();
    if (count == 0) continue;
    return {verdict, text("its GPU code is in {}, with {} for {} in {}", counted(data.size(), "data file"),
                          verdict == CheckVerdict::native ? "machine code" : "PTX", chip, count)};
  }
  return {CheckVerdict::unknown,
          text("its only GPU code is in {}, none known to run on {}; what it compiles at run time cannot be seen",
               counted(data.size(), "data file"), chip)};
}

bool bears_on_package(const Member& member, const Installation& installation) {
  if (member.incidental || member.assessment.verdict == CheckVerdict::no_gpu_code) return false;
  return has_kernels(*member.file) ||
         std::ranges::any_of(installation.links_of(*member.file).libraries,
                             [](const FileReport* library) { return has_kernels(*library); });
}

/// The `no` of a package whose own code is of no use, whatever else in it runs.
std::optional<Assessment> without_main_code(const Members& deciding, const InstalledPackage& package,
                                            const Installation& installation) {
  Members own = filtered(deciding, [&](const Member* member) { return !is_bundled(*member, package); });
  if (own.empty()) own = deciding;
  const Members refused = judged_as(CheckVerdict::no, own);
  const Member* main = main_code(own, package, installation);
  if (main != nullptr && main->assessment.verdict == CheckVerdict::no) {
    // The library that a thin extension links is the better one to name.
    const Members cause =
        filtered(refused, [&](const Member* member) { return member->file == main->assessment.culprit; });
    const Member* named = cause.empty() || has_kernels(*main->file) ? main : cause.front();
    return passed_on(named->assessment, CheckVerdict::no, printable(named->path));
  }
  return refused.size() == own.size() ? std::optional(because_of(refused, CheckVerdict::no)) : std::nullopt;
}

Assessment combined(const Members& deciding, const InstalledPackage* package, const Installation& installation,
                    const Target& chip) {
  if (package != nullptr) {
    if (auto useless = without_main_code(deciding, *package, installation)) return *useless;
  }
  const Members refused = judged_as(CheckVerdict::no, deciding);
  if (refused.size() == deciding.size()) return none_runs(refused, chip);
  if (!refused.empty() && any_runs(deciding)) return because_of(refused, CheckVerdict::partial);
  for (const CheckVerdict verdict : {CheckVerdict::unknown, CheckVerdict::partial, CheckVerdict::jit}) {
    if (const Members causes = judged_as(verdict, deciding); !causes.empty()) return because_of(causes, verdict);
  }
  const Members holders = filtered(deciding, [](const Member* member) { return has_kernels(*member->file); });
  if (holders.empty()) return because_of(deciding, CheckVerdict::native);
  return {CheckVerdict::native, text("{} with machine code for {}", counted(holders.size(), "file"), chip)};
}

}  // namespace

Assessment judge_together(const Members& members, const InstalledPackage* package, const Installation& installation,
                          const Target& chip) {
  mark_incidental(members, package, installation);
  mark_for_others(members, chip);
  const Members bearing =
      filtered(members, [&](const Member* member) { return bears_on_package(*member, installation); });
  const Members deciding = filtered(bearing, [](const Member* member) { return !member->assessment.for_others; });
  // A package that only links another's kernels leaves the verdict to that one.
  const bool has_own = std::ranges::any_of(deciding, [](const Member* member) { return has_kernels(*member->file); });
  if (deciding.empty() || (package != nullptr && !has_own)) return by_data_alone(members, chip);

  Assessment verdict = combined(deciding, package, installation, chip);
  if (const std::size_t others = bearing.size() - deciding.size(); others > 0) {
    verdict.reason += text("; {} for other GPUs left out", counted(others, "file"));
  }
  return verdict;
}

}  // namespace gpuarch::judging
