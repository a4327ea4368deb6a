#include "check/checked_input.hpp"

#include <algorithm>
#include <tuple>

#include "check/advice.hpp"
#include "check/image_verdict.hpp"
#include "support/ranges.hpp"

namespace gpuarch::judging {
namespace {

bool says_nothing(const Judgements& verdicts) {
  return std::ranges::all_of(verdicts, [](const Judgement& one) { return one.verdict == CheckVerdict::no_gpu_code; });
}

/// Lower for the package that a reader should see first.
auto urgency(const CheckedPackage& package) {
  constexpr int of_verdict[] = {4, 3, 1, 0, 2, 6};
  constexpr int for_others = 5;
  int worst = of_verdict[static_cast<int>(CheckVerdict::no_gpu_code)];
  for (const Judgement& one : package.verdicts) {
    worst = std::min(worst, one.for_other_gpus ? for_others : of_verdict[static_cast<int>(one.verdict)]);
  }
  return std::tuple(worst, !package.needed_by.empty());
}

/// The files, libraries and packages, with no verdict yet.
void lay_out(CheckedInput& input, const Installation& installation) {
  for (const FileReport& file : input.inspection.files) {
    const Links& links = installation.links_of(file);
    input.files.push_back(
        {{},
         mapped(links.libraries, [](const FileReport* library) { return LinkedLibrary{library->path, {}}; }),
         links.not_found});
  }
  if (!input.inspection.is_package()) return;
  const auto users = users_of_packages(installation);
  for (std::size_t index = 0; index < users.size(); ++index) {
    const InstalledPackage& package = input.inspection.installed[index];
    input.installed.push_back(
        {package.manager, package.name, package.version, {}, mapped(users[index], &InstalledPackage::name)});
  }
}

void add_verdicts(CheckedInput& input, const InputAssessment& judged, const Audience& audience) {
  input.verdicts.push_back(advised(judged.whole, audience));
  if (!input.installed.empty()) input.unpackaged.push_back(advised(judged.unpackaged, audience));
  for (std::size_t index = 0; index < input.installed.size(); ++index) {
    input.installed[index].verdicts.push_back(advised(judged.packages[index], audience));
  }
  for (std::size_t index = 0; index < input.files.size(); ++index) {
    CheckedFile& file = input.files[index];
    file.incidental = judged.files[index].incidental;
    file.verdicts.push_back(advised(judged.files[index].assessment, audience));
    for (std::size_t library = 0; library < file.needs.size(); ++library) {
      file.needs[library].verdicts.push_back(advised(judged.links[index][library], audience));
    }
  }
}

}  // namespace

CheckedInput checked(Inspection inspection, const std::vector<Destination>& destinations, Reach reach,
                     bool is_builder) {
  CheckedInput input = {std::move(inspection)};
  {
    const Installation installation(input.inspection, reach);
    lay_out(input, installation);
    for (const Destination& destination : destinations) {
      add_verdicts(input,
                   installation.scope().image ? judge_in_container(installation, destination)
                                              : judge_input(installation, destination),
                   {installation, destination, is_builder, destinations});
    }
  }
  for (CheckedFile& file : input.files) {
    std::erase_if(file.needs, [](const LinkedLibrary& library) { return says_nothing(library.verdicts); });
  }
  if (says_nothing(input.unpackaged)) input.unpackaged.clear();
  std::erase_if(input.installed, [](const CheckedPackage& package) { return says_nothing(package.verdicts); });
  std::ranges::stable_sort(input.installed, {}, urgency);
  return input;
}

}  // namespace gpuarch::judging
