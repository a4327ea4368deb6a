#include <algorithm>
#include <map>
#include <set>

#include "binary/judge.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"

namespace gpuarch::binary {
namespace {

bool is_letter(char character) { return character >= 'a' && character <= 'z'; }

/// The path without its numbers and their suffixes: the same for `ops_sm90a.so` and `ops_sm100.so`.
std::string without_numbers(std::string_view path) {
  std::string shape;
  for (std::size_t at = 0; at < path.size(); ++at) {
    const bool suffix =
        at > 0 && is_digit(path[at - 1]) && is_letter(path[at]) && (at + 1 == path.size() || !is_letter(path[at + 1]));
    if (!is_digit(path[at]) && !suffix) shape += path[at];
  }
  return shape;
}

/// Whether the path says which GPU the file is for, as `sm_90/ops.so` and `flash_hopper.so` do.
bool names_own_target(std::string_view path, const FileReport& file) {
  std::string name = lower(path);
  std::erase_if(name, [](char character) { return character == '_' || character == '-'; });
  return std::any_of(file.code.begin(), file.code.end(), [&](const Tally& tally) {
    const Arch& arch = tally.code.target.arch;
    const auto* facts = facts_of(arch);
    // A generation with a name as short as `ada` is part of too many words.
    if (facts != nullptr && facts->generation.size() > 3 && contains(name, facts->generation)) return true;
    return contains(name, (arch.backend == Backend::cuda ? "sm" : "gfx") + number({arch}));
  });
}

bool has_code_for(Backend backend, const FileReport& file) {
  return std::any_of(file.code.begin(), file.code.end(),
                     [&](const Tally& tally) { return tally.code.target.arch.backend == backend; });
}

bool runs(Outcome outcome) {
  return outcome == Outcome::native || outcome == Outcome::jit || outcome == Outcome::partial;
}

std::vector<bool> meant_for_others(const Inspection& package, const std::vector<Judgement>& judged, const Gpu& gpu) {
  std::map<std::string, Outcome> best_of_shape;
  for (std::size_t index = 0; index < judged.size(); ++index) {
    const Outcome outcome = judged[index].outcome;
    if (!runs(outcome)) continue;
    const std::string shape = without_numbers(inner_path(package, package.files[index]));
    Outcome& best = best_of_shape.try_emplace(shape, outcome).first->second;
    best = std::min(best, outcome);
  }
  std::vector<bool> others(judged.size());
  if (best_of_shape.empty()) return others;
  for (std::size_t index = 0; index < judged.size(); ++index) {
    const FileReport& file = package.files[index];
    const Outcome outcome = judged[index].outcome;
    if (file.code.empty() || outcome == Outcome::no_gpu_code) continue;
    const std::string_view path = inner_path(package, file);
    const auto sibling = best_of_shape.find(without_numbers(path));
    others[index] =
        (sibling != best_of_shape.end() && sibling->second < outcome) ||
        (outcome == Outcome::no && (!has_code_for(gpu.target.arch.backend, file) || names_own_target(path, file)));
  }
  return others;
}

Judgement nothing_runs(const Inspection& package, const Gpu& gpu) {
  // Judged as one file, the package gets a reason that names all it has.
  FileReport merged;
  std::set<Code> all;
  for (const FileReport& file : package.files) {
    for (const Choice& choice : file.groups) {
      if (!choice.hollow) all.insert(choice.code.begin(), choice.code.end());
    }
  }
  for (const Code& code : all) merged.code.push_back({code});
  merged.groups = {{.code = {all.begin(), all.end()}, .count = 1}};
  return judge(merged, gpu);
}

Judgement summarise(const Inspection& package, const PackageJudgement& judged, const Gpu& gpu) {
  std::map<Outcome, std::vector<std::size_t>> files;
  std::size_t counted_files = 0;
  std::size_t others = 0;
  for (std::size_t index = 0; index < judged.files.size(); ++index) {
    if (judged.for_others[index]) {
      ++others;
    } else if (judged.files[index].outcome != Outcome::no_gpu_code) {
      files[judged.files[index].outcome].push_back(index);
      ++counted_files;
    }
  }
  if (files.empty()) return {Outcome::no_gpu_code, "it holds no NVIDIA or AMD kernels"};
  if (files.size() == 1 && files.contains(Outcome::no)) return nothing_runs(package, gpu);

  const std::string aside = others == 0 ? "" : text("; {} for other GPUs left out", counted(others, "file"));
  const auto because_of = [&](Outcome summary, Outcome cause) -> Judgement {
    const std::vector<std::size_t>& indices = files[cause];
    const std::string more = indices.size() == 1 ? "" : text(" (and {} more)", indices.size() - 1);
    return {summary, text("{}{}: {}{}", printable(inner_path(package, package.files[indices.front()])), more,
                          judged.files[indices.front()].reason, aside)};
  };
  const bool some_run = std::any_of(files.begin(), files.end(), [](const auto& some) { return runs(some.first); });
  if (some_run && files.contains(Outcome::no)) return because_of(Outcome::partial, Outcome::no);
  for (const Outcome outcome : {Outcome::unknown, Outcome::partial, Outcome::jit}) {
    if (files.contains(outcome)) return because_of(outcome, outcome);
  }
  return {Outcome::native, text("{} with machine code for {}{}", counted(counted_files, "file"), gpu.target, aside)};
}

}  // namespace

PackageJudgement judge(const Inspection& package, const Gpu& gpu) {
  PackageJudgement judged = {};
  for (const FileReport& file : package.files) judged.files.push_back(judge(file, gpu));
  judged.for_others = meant_for_others(package, judged.files, gpu);
  judged.summary = package.is_package() ? summarise(package, judged, gpu) : judged.files.at(0);
  return judged;
}

}  // namespace gpuarch::binary
