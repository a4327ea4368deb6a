#include "check/installation.hpp"

#include <algorithm>

#include "check/file_facts.hpp"
#include "support/ranges.hpp"

namespace gpuarch::judging {
namespace {

bool is_hip_runtime(const FileReport* file) {
  return std::ranges::any_of(file->toolkits, [](const ToolkitClue& clue) {
    return clue.backend == Backend::rocm && clue.sign == ToolkitSign::is_runtime;
  });
}

}  // namespace

Installation::Installation(const Inspection& inspection, Reach reach)
    : inspection_(inspection), loader_(scope(), reach) {
  for (const FileReport& file : inspection.files) links_.emplace(&file, loader_.links_of(file));
  for (const InstalledPackage& package : scope().installed) {
    for (const std::string& path : package.files) owners_.emplace(path, &package);
  }
  for (const FileReport& file : scope().files) {
    if (is_hip_runtime(&file)) hip_runtimes_.push_back(&file);
  }
}

const InstalledPackage* Installation::package_of(const FileReport& file) const {
  const auto owner = owners_.find(file.path);
  return owner == owners_.end() ? nullptr : owner->second;
}

const FileReport* Installation::hip_runtime_of(const FileReport& file) const {
  if (const auto* linked = find_first(links_of(file).libraries, is_hip_runtime)) return *linked;
  // Python packages load theirs by hand before anything that needs it.
  const std::optional<Version> needed = release_needed(Backend::rocm, file);
  const auto* brought = find_first(hip_runtimes_, [&](const FileReport* runtime) {
    return !needed || release_needed(Backend::rocm, *runtime)->major == needed->major;
  });
  return brought ? *brought : nullptr;
}

}  // namespace gpuarch::judging
