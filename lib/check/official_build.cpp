#include "check/official_build.hpp"

#include "pick/advice.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"

namespace gpuarch::judging {
namespace {

/// The file's own, as it may have been made for another machine.
std::optional<Platform> platform_of(const FileReport& file) {
  if (!file.linkage) return std::nullopt;
  const std::string name = text("{}-{}", file.linkage->windows ? "windows" : "linux", file.linkage->processor);
  for (const Platform platform : {Platform::linux_x86_64, Platform::linux_aarch64, Platform::windows_x86_64}) {
    if (to_string(platform) == name) return platform;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> official_build_for(const FileReport& file, const Installation& installation,
                                              const std::vector<Destination>& gpus) {
  const InstalledPackage* package = installation.package_of(file);
  if (package == nullptr || package->manager != PackageManager::pip) return std::nullopt;
  const auto beside = filtered(installation.scope().installed,
                               [](const InstalledPackage& each) { return each.manager == PackageManager::pip; });
  const std::optional<ToolkitClue> toolkit = toolkit_of(file);
  return picking::install_command({package->name, package->version, mapped(beside, &InstalledPackage::name),
                                   toolkit ? std::optional(toolkit->release) : std::nullopt},
                                  gpus, platform_of(file));
}

}  // namespace gpuarch::judging
