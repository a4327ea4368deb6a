#include "binaries.hpp"
#include "checked.hpp"
#include "json_answer.hpp"
#include "options.hpp"
#include "request/inquiry.hpp"
#include "tools/registry.hpp"

namespace gpuarch::app {
namespace {

using binary::Outcome;

constexpr Option strictly = option::reworded(option::strict, "Also fail on jit, partial and unknown");

std::vector<Gpu> gpus_of(const Arguments& arguments, Notes& notes) {
  try {
    return mapped(Inquiry(request_of(arguments, notes, option::on), notes).destinations(),
                  [](const auto& each) { return each.destination.gpu; });
  } catch (const Error& error) {
    if (error.failure() != Failure::no_gpu) throw;
    throw Error(error.failure(), error.what(),
                "name the GPUs to judge against with --on, or give a snapshot with --from");
  }
}

/// Checked against no compiler, since the file may have been built anywhere. Empty if no file needs rebuilding.
std::string rebuild_flags(const binary::Inspection& inspection, const binary::PackageJudgement& judged,
                          const Gpu& gpu) {
  bool needed = false;
  bool specific = false;
  for (std::size_t index = 0; index < judged.files.size(); ++index) {
    if (judged.files[index].outcome != Outcome::no || judged.for_others[index]) continue;
    needed = true;
    // Source that was built for `a` or `f` targets may not compile for a plain one.
    for (const binary::Tally& tally : inspection.files[index].code)
      specific |= tally.code.target.variant != Variant::plain;
  }
  if (!needed) return {};
  const Backend backend = gpu.target.arch.backend;
  const Wish wish = {{gpu.target.arch}, specific ? Wish::Origin::gpu : Wish::Origin::typed};
  Notes unheard;
  return flags_for(default_tool(backend), {wish}, unchecked_toolchain(backend), {}, {}, unheard).text;
}

Json verdict_json(const Gpu& gpu, const binary::Judgement& judgement, std::string_view flags) {
  return {{"arch", gpu.target},
          {"driver", or_null(gpu.driver)},
          {"verdict", to_string(judgement.outcome)},
          {"reason", judgement.reason},
          {"rebuild_flags", or_null(judgement.outcome == Outcome::no ? flags : "")}};
}

Json check_json(const std::vector<Checked>& results, const std::vector<Gpu>& gpus, bool ok) {
  Json files = Json::array();
  Json packages = Json::array();
  for (const auto& [inspection, on_gpu, flags] : results) {
    for (std::size_t index = 0; index < inspection.files.size(); ++index) {
      Json file = file_json(inspection, inspection.files[index]);
      for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
        const bool for_others = on_gpu[gpu].for_others[index];
        Json verdict = verdict_json(gpus[gpu], on_gpu[gpu].files[index], for_others ? "" : flags[gpu]);
        verdict["for_other_gpus"] = for_others;
        file["verdicts"].push_back(std::move(verdict));
      }
      files.push_back(std::move(file));
    }
    if (!inspection.is_package()) continue;
    Json package = {{"path", inspection.path}};
    for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
      package["verdicts"].push_back(verdict_json(gpus[gpu], on_gpu[gpu].summary, flags[gpu]));
    }
    packages.push_back(std::move(package));
  }
  return {{"ok", ok}, {"files", std::move(files)}, {"packages", std::move(packages)}};
}

Answer run_check(const Arguments& arguments, Notes& notes) {
  require_paths(arguments);
  const std::vector<Gpu> gpus = gpus_of(arguments, notes);
  if (gpus.empty()) throw Error(Failure::bad_input, "--backend leaves none of the GPUs that were named");
  for (const Gpu& gpu : gpus) {
    notes.explain(
        text("judging against {}{}", gpu.target, gpu.driver ? text(" with a CUDA {} driver", *gpu.driver) : ""));
  }

  std::vector<Checked> results;
  bool ok = true;
  for (binary::Inspection& inspection : read_paths(arguments, notes)) {
    Checked& result = results.emplace_back(Checked{std::move(inspection)});
    for (const Gpu& gpu : gpus) {
      const binary::PackageJudgement& judged = result.on_gpu.emplace_back(binary::judge(result.inspection, gpu));
      result.rebuild_flags.push_back(rebuild_flags(result.inspection, judged, gpu));
      ok = ok && !binary::fails(judged.summary.outcome, arguments.has(strictly));
    }
  }
  return {arguments.has(option::json) ? json_text(check_json(results, gpus, ok), notes) : check_text(results, gpus),
          ok};
}

}  // namespace

Command check_command() {
  return {
      "check",
      "Say whether the code in binaries runs on these GPUs",
      "Judges the GPU code in binaries, wheels and folders against the visible GPUs, a snapshot's, or those of --on. "
      "The verdicts are native, jit, partial, no, unknown and no-gpu-code; only no is exit 1, unless --strict. A wheel "
      "or folder gets one verdict for each GPU, and is not failed for files that are meant for other GPUs.",
      {paths, option::on, strictly, option::device, option::backend},
      {"gpuarch check build/libops.so", "gpuarch check dist/*.whl --on a100,h100,12.0",
       "gpuarch check --strict .venv --from cluster.json"},
      run_check};
}

}  // namespace gpuarch::app
