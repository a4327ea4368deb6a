#include "check/official_build.hpp"

#include "os/users_shell.hpp"
#include "pick/advice.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "targets/platforms.hpp"

namespace gpuarch::judging {
namespace {

/// The file's own, as it may have been made for another machine.
std::optional<Platform> platform_of(const FileReport& file) {
  if (!file.linkage) return std::nullopt;
  return parse_platform(text("{}-{}", file.linkage->windows ? "windows" : "linux", file.linkage->processor));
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
                                  gpus, platform_of(file), {os::users_shell()});
}

}  // namespace gpuarch::judging
