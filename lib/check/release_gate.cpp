#include "check/release_gate.hpp"

#include "check/file_facts.hpp"
#include "os/wildcard.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"

namespace gpuarch::judging {
namespace {

/// A file goes by its path inside what was named, inside an archive in that, or inside an environment's packages.
bool is_asked_for(std::string_view pattern, const Inspection& inspection, const FileReport& file) {
  const std::string_view inner = inspection.is_package() ? inner_path(inspection, file) : file.path;
  if (os::matches_wildcard(pattern, inner)) return true;
  for (const std::string_view mark : {"!/", "/site-packages/", "/dist-packages/"}) {
    const std::size_t at = inner.rfind(mark);
    if (at != std::string_view::npos && os::matches_wildcard(pattern, inner.substr(at + mark.size()))) return true;
  }
  if (inspection.is_package()) return inspection.image && os::matches_wildcard(pattern, text("/{}", inner));
  return os::matches_wildcard(pattern, base_name(inner));
}

Requirement held(const std::string& pattern, const std::vector<const CheckedInput*>& inputs,
                 const std::vector<JudgedGpu>& gpus) {
  const Inspection& first = inputs.front()->inspection;
  Requirement requirement = {pattern, first.is_package() ? first.path : ""};
  std::size_t without_code = 0;
  for (const CheckedInput* input : inputs) {
    const Inspection& inspection = input->inspection;
    for (std::size_t index = 0; index < inspection.files.size(); ++index) {
      const FileReport& file = inspection.files[index];
      if (!is_asked_for(pattern, inspection, file)) continue;
      if (!has_kernels(file)) {
        ++without_code;
        continue;
      }
      requirement.matches.push_back(file.path);
      for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
        const Judgement& judgement = input->files[index].verdicts[gpu];
        if (judgement.verdict == CheckVerdict::native) continue;
        requirement.failures.push_back(
            printable(text("{} is {} on {}: {}", inspection.is_package() ? inner_path(inspection, file) : file.path,
                           judgement.verdict, gpus[gpu].name, judgement.reason)));
      }
    }
  }
  if (requirement.matches.empty()) {
    requirement.failures.push_back(without_code == 0
                                       ? "no binary matches it"
                                       : text("it matches {} without GPU code", counted(without_code, "file")));
  }
  return requirement;
}

}  // namespace

std::vector<Requirement> hold_to(const std::vector<std::string>& patterns, const CheckResult& result) {
  std::vector<Requirement> requirements;
  for (const std::string& pattern : patterns) {
    std::vector<const CheckedInput*> single_files;
    for (const CheckedInput& input : result.inputs) {
      if (input.inspection.is_package()) {
        requirements.push_back(held(pattern, {&input}, result.gpus));
      } else {
        single_files.push_back(&input);
      }
    }
    if (!single_files.empty()) requirements.push_back(held(pattern, single_files, result.gpus));
  }
  return requirements;
}

}  // namespace gpuarch::judging
