#include "check/file_judge.hpp"

#include <tuple>

#include "check/file_facts.hpp"
#include "check/kernel_files.hpp"
#include "check/library_names.hpp"
#include "check/own_code.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"

namespace gpuarch::judging {
namespace {

/// Higher for the verdict that the whole takes from its parts. No driver mends a lack of code, so that comes first.
auto gravity(const Assessment& part) {
  constexpr int of_verdict[] = {1, 2, 3, 5, 4, 0};
  const bool is_no = part.verdict == CheckVerdict::no;
  return std::tuple(of_verdict[static_cast<int>(part.verdict)], is_no && part.obstacle == Obstacle::chip);
}

}  // namespace

const Assessment& FileJudge::part(const FileReport& library, const FileReport& program) {
  Destination destination = destination_;
  if (destination.gpu.target.arch.backend == Backend::rocm) {
    if (const FileReport* runtime = installation_.hip_runtime_of(program)) {
      const ToolkitClue version = *linked_runtime(Backend::rocm, *runtime);
      destination.gpu.driver = version.major_only ? std::nullopt : std::optional(version.release);
      // This machine's own runtime was asked for its version, which its name may not give.
      const std::optional<Version>& asked = destination_.gpu.driver;
      if (version.major_only && asked && asked->major == version.release.major && !installation_.package_of(*runtime) &&
          !runtime->path.starts_with(installation_.scope().path)) {
        destination.gpu.driver = asked;
      }
    }
  }
  const auto [entry, is_new] = judged_.try_emplace({&library, destination.gpu.driver});
  if (!is_new) return entry->second;
  const Inspection& scope = installation_.scope();
  Assessment& own = entry->second;
  own = library.code_in_kpack ? judge_by_kpacks(library, scope, destination) : judge_own_code(library, destination);
  if (own.verdict != CheckVerdict::no) own = judge_kernel_folder(library, scope, destination.gpu.target).value_or(own);
  return own;
}

Assessment FileJudge::whole(const FileReport& file) {
  const Backend backend = destination_.gpu.target.arch.backend;
  const Assessment& own = part(file, file);
  // A program may hold or link code for both vendors, and use either.
  const bool is_foreign = is_other_vendors(backend, file);
  Assessment worst = is_foreign ? Assessment() : own;
  std::optional<Assessment> foreign = is_foreign ? std::optional(own) : std::nullopt;

  for (const FileReport* library : installation_.links_of(file).libraries) {
    if (known_library(library->path).optional) continue;
    const Assessment& linked = part(*library, file);
    const auto as_cause = [&] {
      return passed_on(linked, linked.verdict, text("it links {}", printable(base_name(library->path))));
    };
    if (is_other_vendors(backend, *library)) {
      if (!foreign) foreign = as_cause();
      continue;
    }
    // Another package has a verdict of its own, which bears on this one only if it is no.
    const InstalledPackage* owner = installation_.package_of(*library);
    const bool is_judged_apart =
        owner != nullptr && owner != installation_.package_of(file) && installation_.inspection().is_package();
    if (is_judged_apart && linked.verdict != CheckVerdict::no && worst.verdict != CheckVerdict::no_gpu_code) continue;
    if (gravity(linked) > gravity(worst)) worst = as_cause();
  }
  return worst.verdict == CheckVerdict::no_gpu_code ? foreign.value_or(worst) : worst;
}

}  // namespace gpuarch::judging
