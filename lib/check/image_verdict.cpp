#include "check/image_verdict.hpp"

#include <algorithm>

#include "check/file_facts.hpp"
#include "check/image_requirement.hpp"
#include "os/wildcard.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/toolkits.hpp"

namespace gpuarch::judging {
namespace {

std::string_view image_variable(const ImageSettings& image, const std::string& name) {
  const auto found = image.environment.find(name);
  return found == image.environment.end() ? std::string_view() : found->second;
}

/// The CUDA release of the image's own driver library, where the container runtime or the loader would pick it up.
std::optional<Version> compat_release(const Inspection& image) {
  std::vector<std::string_view> searched = split(image_variable(*image.image, "LD_LIBRARY_PATH"), ":;");
  append(searched, image.image->library_folders);
  std::optional<Version> newest;
  for (const FileReport& file : image.files) {
    std::string_view version = base_name(file.path);
    if (!consume_prefix(version, "libcuda.so.")) continue;
    const std::string folder = text("/{}", folder_of(inner_path(image, file)));
    if (!os::matches_wildcard("/usr/local/cuda*/compat*", folder) && !includes(searched, folder)) continue;
    const std::optional<int> branch = parse_int(version.substr(0, version.find('.')));
    if (const Release* release = branch ? release_of_driver(*branch) : nullptr)
      newest = std::max(newest, std::optional(release->version));
  }
  return newest;
}

/// What only the image's driver library would run is sure to run only on a data center GPU.
void credit_compat(Assessment& with, const Assessment& without, const Version& compat, const Arch& arch) {
  if (with.verdict == without.verdict || with.verdict == CheckVerdict::no) return;
  const std::string library = text("the image's cuda-compat library (CUDA {})", compat);
  if (is_data_center_gpu(arch)) {
    with.reason += text("; it relies on {}", library);
  } else if (!runs(with.verdict) || without.verdict == CheckVerdict::no) {
    with = {CheckVerdict::unknown,
            text("it needs {}, which works on data center GPUs and not on GeForce cards", library)};
  } else {
    with = without;
  }
}

InputAssessment with_best_driver(const Installation& installation, const Destination& destination) {
  InputAssessment without = judge_input(installation, destination);
  const std::optional<Version> compat = compat_release(installation.scope());
  if (!destination.gpu.driver || compat <= destination.gpu.driver) return without;

  Destination upgraded = destination;
  upgraded.gpu.driver = compat;
  InputAssessment with = judge_input(installation, upgraded);
  const auto credit = [&](Assessment& one, const Assessment& other) {
    credit_compat(one, other, *compat, destination.gpu.target.arch);
  };
  credit(with.whole, without.whole);
  credit(with.unpackaged, without.unpackaged);
  for (std::size_t index = 0; index < with.packages.size(); ++index)
    credit(with.packages[index], without.packages[index]);
  for (std::size_t index = 0; index < with.files.size(); ++index) {
    credit(with.files[index].assessment, without.files[index].assessment);
  }
  return with;
}

void heed_requirement(Assessment& whole, const ImageSettings& image, const Gpu& gpu) {
  const std::string disabled = lower(image_variable(image, "NVIDIA_DISABLE_REQUIRE"));
  if (disabled == "1" || disabled == "true" || disabled == "t" || whole.verdict == CheckVerdict::no) return;
  const std::string_view requirement = image_variable(image, "NVIDIA_REQUIRE_CUDA");
  const std::string first = excerpt(trim(requirement).substr(0, trim(requirement).find(' ')));
  const std::string host =
      gpu.driver ? text("{} with a CUDA {} driver", gpu.target, *gpu.driver) : to_string(gpu.target);
  switch (admission(requirement, gpu)) {
    case Admission::admitted: break;
    case Admission::unsure:
      whole = {
          CheckVerdict::unknown,
          text("the image asks for {} (NVIDIA_REQUIRE_CUDA), and whether it starts on {} depends on the GPU's brand or "
               "the driver's exact version",
               first, host)};
      break;
    case Admission::refused:
      const std::optional<Version> needs = parse_version(after(requirement, "cuda>=", " ,"));
      whole = {CheckVerdict::no,
               text("the image asks for {} (NVIDIA_REQUIRE_CUDA), so the container runtime refuses to start it on {}",
                    first, host),
               gpu.driver && needs > gpu.driver ? Obstacle::runtime : Obstacle::none, nullptr, needs};
  }
}

}  // namespace

InputAssessment judge_in_container(const Installation& installation, Destination destination) {
  const ImageSettings& image = *installation.scope().image;
  if (destination.gpu.target.arch.backend != Backend::cuda) return judge_input(installation, destination);
  destination.ptx_forced = image_variable(image, "CUDA_FORCE_PTX_JIT") == "1";
  destination.ptx_disabled = image_variable(image, "CUDA_DISABLE_PTX_JIT") == "1";
  InputAssessment judged = with_best_driver(installation, destination);
  heed_requirement(judged.whole, image, destination.gpu);
  return judged;
}

}  // namespace gpuarch::judging
