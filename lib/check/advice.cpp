#include "check/advice.hpp"

#include <algorithm>

#include "check/file_facts.hpp"
#include "check/known_libraries.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"
#include "targets/toolkits.hpp"
#include "targets/vendors.hpp"
#include "tools/registry.hpp"

namespace gpuarch::judging {
namespace {

/// Checked against no compiler, since the file may have been built anywhere.
std::string flags_to_rebuild(const FileReport& file, const Target& chip) {
  // Source that was built for `a` or `f` targets may not compile for a plain one.
  const bool is_specific = std::ranges::any_of(
      file.code, [](const CodeTally& tally) { return tally.code.target.variant != Variant::plain; });
  const Backend backend = chip.arch.backend;
  const Wish wish = {{chip.arch}, is_specific ? Wish::Origin::gpu : Wish::Origin::typed};
  Notes unheard;
  return flags_for(default_tool(backend), {wish}, unchecked_toolchain(backend), {}, {}, unheard).text;
}

/// What the reader would install anew in place of the file; empty if it is a build of their own.
std::string published_name(const FileReport* file, const Audience& audience) {
  if (file == nullptr) return "the image";
  const Installation& installation = audience.installation;
  // A wheel that no index would take was built here.
  const bool is_local_wheel = contains(file->path, "-linux_") && contains(file->path, ".whl!/");
  if (const InstalledPackage* package = installation.package_of(*file);
      package && !audience.is_builder && !is_local_wheel) {
    return printable(package->name);
  }
  return catalog::known_library(file->path).home.empty() ? "" : printable(base_name(file->path));
}

/// ` (CUDA 12.9 or older)`, where the file's own release cannot build for the chip.
std::string releases_for(const Target& chip, const FileReport& file) {
  const Backend backend = chip.arch.backend;
  const Release* first = first_release({chip.arch});
  const Release* last = last_release({chip.arch});
  const std::optional<Version> built = release_needed(backend, file);
  if (last == nullptr || !built) return {};
  if (last != &releases(backend).back() && built->release() > last->version) return text(" ({} or older)", *last);
  const std::optional<ToolkitClue> newest = toolkit_of(file);
  const bool is_older =
      built->major < first->version.major || (newest && !newest->major_only && newest->release < first->version);
  return is_older ? text(" ({} or newer)", *first) : "";
}

std::string on_missing_code(const FileReport& file, const std::string& published, const Target& chip) {
  const Vendor& vendor = vendor_of(chip);
  if (!has_code_for(vendor.backend, file)) {
    return published.empty()
               ? text("build it for {}, with {} {}", vendor.toolkit, vendor.compiler, flags_to_rebuild(file, chip))
               : text("install a {} build of {}, if there is one", vendor.toolkit, published);
  }
  if (published.empty()) return text("rebuild with {}{}", flags_to_rebuild(file, chip), releases_for(chip, file));
  return text("install a build of {} that has code for {}{}", published, chip.arch, releases_for(chip, file));
}

std::string on_old_driver(const Assessment& found, const std::string& published, const Gpu& gpu) {
  const Vendor& vendor = vendor_of(gpu.target);
  const Release* release = found.needs ? find_release(vendor.backend, *found.needs) : nullptr;
  std::string update = text("update the {}", vendor.runtime);
  if (release != nullptr && !release->facts->driver.empty()) {
    update += text(" to {} or newer ({})", release->facts->driver, *release);
  } else if (found.needs) {
    update += text(" to one for {} {} or newer", vendor.language, *found.needs);
  }
  if (!gpu.driver) return update;
  if (found.obstacle == Obstacle::ptx_version)
    return text("{}, or {}", update, on_missing_code(*found.culprit, published, gpu.target));
  // Within a major release, any CUDA build runs on any driver.
  const bool any_minor = found.culprit != nullptr && vendor.has_ptx;
  const std::string own =
      text("{} {}", vendor.language, any_minor ? text("{}", gpu.driver->major) : to_string(gpu.driver->release()));
  const Release* first = first_release({gpu.target.arch});
  if (first != nullptr && first->version.major > gpu.driver->major) return update;
  return published.empty() ? text("{}, or rebuild with {}", update, own)
                           : text("{}, or use a build of {} for {}", update, published, own);
}

std::string advice_for(const Assessment& found, const Audience& audience) {
  const Destination& destination = audience.destination;
  switch (found.obstacle) {
    case Obstacle::none: return {};
    case Obstacle::chip:
      return on_missing_code(*found.culprit, published_name(found.culprit, audience), destination.gpu.target);
    case Obstacle::runtime:
    case Obstacle::ptx_version: return on_old_driver(found, published_name(found.culprit, audience), destination.gpu);
    case Obstacle::variable: break;
  }
  return text("unset {}", contains(found.reason, "CUDA_FORCE_PTX_JIT") ? "CUDA_FORCE_PTX_JIT" : "CUDA_DISABLE_PTX_JIT");
}

}  // namespace

Judgement advised(const Assessment& assessment, const Audience& audience) {
  Judgement judgement = {assessment.verdict, printable(assessment.reason), {}, {}, assessment.for_others};
  if (assessment.for_others) return judgement;
  judgement.advice = advice_for(assessment, audience);
  const Target& chip = audience.destination.gpu.target;
  const bool lacks_code = assessment.obstacle == Obstacle::chip || assessment.obstacle == Obstacle::ptx_version;
  if (assessment.verdict == CheckVerdict::no && lacks_code && has_code_for(chip.arch.backend, *assessment.culprit)) {
    judgement.rebuild_flags = flags_to_rebuild(*assessment.culprit, chip);
  }
  return judgement;
}

}  // namespace gpuarch::judging
