#include "check/input_verdict.hpp"

#include <algorithm>
#include <tuple>

#include "check/file_facts.hpp"
#include "check/file_judge.hpp"
#include "check/library_names.hpp"
#include "check/package_verdict.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::judging {
namespace {

/// A package of an environment, or the files that are in none.
struct Constituent {
  std::string name;
  Members members;
  Assessment* assessment;
  std::vector<const InstalledPackage*> users = {};
};

std::size_t index_of(const InstalledPackage* package, const Inspection& inspection) {
  return static_cast<std::size_t>(package - inspection.installed.data());
}

/// Whether all its kernels are the other vendor's, or its name says which other GPU it is for.
bool serves_other_gpus(const Constituent& part, const Target& chip) {
  if (runs(part.assessment->verdict) || part.assessment->verdict == CheckVerdict::no_gpu_code) return false;
  return std::ranges::all_of(part.members, [&](const Member* member) {
    const FileReport& file = *member->file;
    return !has_kernels(file) || is_other_vendors(chip.arch.backend, file) ||
           (member->assessment.obstacle == Obstacle::chip && names_own_target(part.name, file));
  });
}

/// torch pulls in libraries that lack code for its oldest GPUs, and does without them there.
void excuse_if_optional(const Constituent& part, const InputAssessment& judged, const Inspection& inspection) {
  Assessment& own = *part.assessment;
  if (own.verdict != CheckVerdict::no || !known_library(own.culprit->path).optional) return;
  const auto* user = find_first(part.users, [&](const InstalledPackage* one) {
    return runs(judged.packages[index_of(one, inspection)].verdict);
  });
  if (user != nullptr)
    own = passed_on(own, CheckVerdict::partial, text("{} runs without it", printable((*user)->name)));
}

Assessment overall(std::vector<Constituent> parts, const Target& chip) {
  std::erase_if(parts, [](const Constituent& part) {
    return part.assessment->verdict == CheckVerdict::no_gpu_code || part.assessment->for_others;
  });
  if (parts.empty()) return {};
  // What people installed comes before what that pulled in.
  std::ranges::stable_sort(parts, {}, [](const Constituent& part) {
    const FileReport* culprit = part.assessment->culprit;
    return std::tuple(!part.users.empty(), culprit == nullptr ? 0 : -static_cast<std::int64_t>(culprit->size));
  });
  for (const CheckVerdict verdict :
       {CheckVerdict::no, CheckVerdict::partial, CheckVerdict::unknown, CheckVerdict::jit}) {
    const auto causes = filtered(parts, [&](const Constituent& part) { return part.assessment->verdict == verdict; });
    if (causes.empty()) continue;
    const std::string more = causes.size() == 1 ? "" : text(" (and {})", counted(causes.size() - 1, "other package"));
    return passed_on(*causes.front().assessment, verdict, causes.front().name + more);
  }
  return {CheckVerdict::native, text("{} with machine code for {}", counted(parts.size(), "package"), chip)};
}

void judge_packages(InputAssessment& judged, const Installation& installation, const Target& chip) {
  const Inspection& inspection = installation.inspection();
  const auto users = users_of_packages(installation);
  judged.packages.resize(inspection.installed.size());
  std::vector<Constituent> parts;
  for (std::size_t index = 0; index < inspection.installed.size(); ++index) {
    const InstalledPackage& package = inspection.installed[index];
    parts.push_back(
        {printable(text("{} {}", package.name, package.version)), {}, &judged.packages[index], users[index]});
  }
  parts.push_back({"files of no package", {}, &judged.unpackaged});
  for (Member& member : judged.files) {
    const InstalledPackage* owner = installation.package_of(*member.file);
    (owner == nullptr ? parts.back() : parts[index_of(owner, inspection)]).members.push_back(&member);
  }
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const InstalledPackage* package = index < inspection.installed.size() ? &inspection.installed[index] : nullptr;
    *parts[index].assessment = judge_together(parts[index].members, package, installation, chip);
  }

  const bool some_run =
      std::ranges::any_of(parts, [](const Constituent& part) { return runs(part.assessment->verdict); });
  for (const Constituent& part : parts) {
    part.assessment->for_others = some_run && serves_other_gpus(part, chip);
    excuse_if_optional(part, judged, inspection);
  }
  const bool is_one_package = inspection.kind == InputKind::archive && inspection.installed.size() == 1 &&
                              judged.unpackaged.verdict == CheckVerdict::no_gpu_code;
  judged.whole = inspection.installed.empty() || is_one_package ? *parts.front().assessment : overall(parts, chip);
}

}  // namespace

std::vector<std::vector<const InstalledPackage*>> users_of_packages(const Installation& installation) {
  const Inspection& inspection = installation.inspection();
  std::vector<std::vector<const InstalledPackage*>> users(inspection.installed.size());
  if (!inspection.is_package()) return users;
  for (const FileReport& file : inspection.files) {
    const InstalledPackage* user = installation.package_of(file);
    if (user == nullptr || !has_kernels(file)) continue;
    for (const FileReport* library : installation.links_of(file).libraries) {
      const InstalledPackage* used = installation.package_of(*library);
      if (used != nullptr && used != user) add_once(users[index_of(used, inspection)], user);
    }
  }
  return users;
}

InputAssessment judge_input(const Installation& installation, const Destination& destination) {
  const Inspection& inspection = installation.inspection();
  FileJudge judge(installation, destination);
  InputAssessment judged;
  for (const FileReport& file : inspection.files) {
    judged.files.push_back({&file, inner_path(inspection, file), judge.whole(file)});
    judged.links.push_back(mapped(installation.links_of(file).libraries,
                                  [&](const FileReport* library) { return judge.part(*library, file); }));
  }
  if (inspection.is_package()) {
    judge_packages(judged, installation, destination.gpu.target);
  } else {
    judged.whole = judged.files.at(0).assessment;
  }
  return judged;
}

}  // namespace gpuarch::judging
