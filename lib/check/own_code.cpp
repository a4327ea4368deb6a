#include "check/own_code.hpp"

#include <algorithm>
#include <tuple>

#include "check/file_facts.hpp"
#include "check/library_names.hpp"
#include "check/votes.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "targets/toolkits.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::judging {
namespace {

Assessment held_back(CheckVerdict verdict, std::string reason, const Ruling& ruling, const FileReport& file) {
  return {verdict, std::move(reason), ruling.obstacle, &file, ruling.needs};
}

std::string target_list(const Votes& votes) {
  std::vector<Code> all;
  for (const Vote& vote : votes) append(all, vote.group->code);
  std::vector<std::string> names;
  for (const Code& code : sorted_unique(std::move(all))) add_once(names, to_string(code));
  return join(names, " ");
}

/// `3 of 7 fatbins`.
std::string share(const Votes& some, const Votes& all, const Target& chip) {
  return text("{} of {} {}s", weight(some), weight(all), vendor_of(chip).container);
}

Assessment nothing_loads(const Votes& votes, const FileReport& file, const Target& chip) {
  const Ruling ruling = most_telling(votes, chip);
  if (ruling.obstacle != Obstacle::chip) return held_back(CheckVerdict::no, ruling.reason, ruling, file);
  const std::string needed = vendor_of(chip).has_ptx
                                 ? text("{} machine code, or PTX that its driver can compile", chip.arch)
                                 : text("{} code", chip);
  return held_back(CheckVerdict::no,
                   text("it has {}; the GPU needs {} ({})", target_list(votes), needed, ruling.reason), ruling, file);
}

/// `; kernels: a, b`, or their sources.
std::string named_contents(const Votes& votes) {
  constexpr std::size_t most_names = 6;
  std::vector<std::string> kernels;
  std::vector<std::string> sources;
  for (const Vote& vote : votes) {
    for (const std::string& kernel : vote.group->kernels) {
      if (kernels.size() <= most_names) add_once(kernels, kernel);
    }
    for (const std::string& source : vote.group->sources) {
      if (sources.size() <= most_names) add_once(sources, source);
    }
  }
  const auto listed = [](std::string_view title, std::vector<std::string> names) {
    if (names.size() > most_names) names.back() = "...";
    return names.empty() ? std::string() : text("; {}: {}", title, join(names, ", "));
  };
  return listed("kernels", kernels) + listed("sources", sources);
}

Assessment some_load(const Votes& missing, const Votes& all, const FileReport& file, const Target& chip) {
  const Ruling ruling = most_telling(missing, chip);
  const std::string why = ruling.obstacle == Obstacle::chip ? text("only {}", target_list(missing)) : ruling.reason;
  std::string reason = text("{} {} nothing for {} ({}){}", share(missing, all, chip),
                            weight(missing) == 1 ? "has" : "have", chip, why, named_contents(missing));
  if (with_verdict(all, Verdict::native).empty()) reason += "; what runs is PTX, so the first run is slow";
  return held_back(CheckVerdict::partial, reason, ruling, file);
}

CheckVerdict as_check_verdict(Verdict verdict) {
  switch (verdict) {
    case Verdict::native: return CheckVerdict::native;
    case Verdict::jit: return CheckVerdict::jit;
    case Verdict::unknown: return CheckVerdict::unknown;
    case Verdict::no: break;
  }
  return CheckVerdict::no;
}

/// The verdict of the worst fatbins among those that are not refused.
Assessment none_refused(const Votes& all, const Target& chip) {
  for (const Verdict verdict : {Verdict::unknown, Verdict::jit}) {
    const Votes some = with_verdict(all, verdict);
    if (some.empty()) continue;
    const std::string reason = most_telling(some, chip).reason;
    return {as_check_verdict(verdict),
            some.size() == all.size() ? reason : text("in {}, {}", share(some, all, chip), reason)};
  }
  return {CheckVerdict::native, most_telling(with_verdict(all, Verdict::native), chip).reason};
}

/// How a library that chooses kernels runs: as the code that it has for the most GPUs does. A handful of helper kernels
/// is not enough, since some libraries build those for GPUs that they do not serve.
std::optional<Ruling> chosen_code(const Votes& votes) {
  constexpr std::uint64_t handful_in = 50;
  const auto rank = [](const Vote& vote) {
    const auto archs = sorted_unique(mapped(vote.group->code, [](const Code& code) { return code.target.arch; }));
    return std::tuple(archs.size(), -static_cast<int>(vote.ruling.verdict));
  };
  const Ruling& widest = std::ranges::max_element(votes, {}, rank)->ruling;
  const std::uint64_t loaded = weight(votes) - weight(with_verdict(votes, Verdict::no));
  return widest.verdict == Verdict::no || loaded * handful_in < weight(votes) ? std::nullopt : std::optional(widest);
}

/// The driver links the objects' PTX anew where the linked code has nothing for it (nvcc's manual, "JIT Linking
/// Support").
std::optional<Assessment> relinked(const Votes& votes, const FileReport& file, const Destination& destination) {
  const Votes inputs = cast_votes(file.link_inputs, file, destination);
  const Votes refused = with_verdict(inputs, Verdict::no);
  const Target& chip = destination.gpu.target;
  const std::uint64_t missing = weight(with_verdict(votes, Verdict::no));
  if (inputs.empty() || (missing == 0 && !votes.empty())) return std::nullopt;
  if (!refused.empty()) {
    const bool tells_more = missing == weight(votes) && most_telling(refused, chip).obstacle != Obstacle::chip;
    return votes.empty() || tells_more ? std::optional(nothing_loads(refused, file, chip)) : std::nullopt;
  }
  const bool has_ptx = !with_verdict(inputs, Verdict::jit).empty();
  if (!has_ptx && !votes.empty()) return std::nullopt;
  // A device link makes one fatbin. Any more that are missing may not be its work.
  if (!has_ptx || missing > 1 || !with_verdict(inputs, Verdict::unknown).empty()) {
    return Assessment{CheckVerdict::unknown,
                      text("its linked code has nothing for {}, but the driver may link its objects anew", chip)};
  }
  return Assessment{CheckVerdict::jit,
                    "the driver compiles its objects' PTX and links it anew, so the first run is slow"};
}

/// The release that built the file, if that no longer builds for the chip.
std::optional<Version> release_without(const Target& chip, const FileReport& file) {
  const std::optional<Version> built = release_needed(Backend::cuda, file);
  const Release* last = last_release({chip.arch});
  const bool is_dropped = last != nullptr && last->backend == Backend::cuda && last != &releases(Backend::cuda).back();
  return is_dropped && built && built->release() > last->version ? built : std::nullopt;
}

Assessment without_kernels(const FileReport& file, const Gpu& gpu) {
  const auto runtime = linked_runtime(gpu.target.arch.backend, file);
  if (!runtime) return {};
  const Ruling ruling = will_run({{Code{gpu.target}}, runtime->release}, {gpu});
  return ruling.obstacle == Obstacle::runtime ? held_back(CheckVerdict::no, ruling.reason, ruling, file) : Assessment();
}

Assessment weigh(const FileReport& file, const Destination& destination) {
  const Target& chip = destination.gpu.target;
  const Votes all = cast_votes(file.groups, file, destination);
  if (auto linked_anew = relinked(all, file, destination)) return *linked_anew;
  if (all.empty()) return without_kernels(file, destination.gpu);
  const Votes missing = with_verdict(all, Verdict::no);
  if (missing.empty() && !known_library(file.path).chooses_kernels) return none_refused(all, chip);
  if (missing.size() == all.size()) return nothing_loads(all, file, chip);

  if (const auto release = release_without(chip, file); release && !missing.empty()) {
    return {CheckVerdict::no,
            text("it is built with CUDA {}, which has dropped {}, and {} have nothing for it", release->major,
                 chip.arch, share(missing, all, chip)),
            Obstacle::chip, &file};
  }
  if (const auto chosen = chosen_code(all); chosen && known_library(file.path).chooses_kernels) {
    return {as_check_verdict(chosen->verdict),
            missing.empty() ? chosen->reason
                            : text("{}; it chooses kernels at run time, and {} are for other GPUs", chosen->reason,
                                   share(missing, all, chip))};
  }
  const Votes lacking = filtered(
      missing, [](const Vote& vote) { return vote.ruling.obstacle != Obstacle::chip || !needs_features(*vote.group); });
  const bool some_run = !with_verdict(all, Verdict::native).empty() || !with_verdict(all, Verdict::jit).empty();
  if (some_run && !lacking.empty()) return some_load(lacking, all, file, chip);
  Assessment rest = none_refused(all, chip);
  if (some_run) rest.reason += text("; {} left out, being for other GPUs' features", share(missing, all, chip));
  return rest;
}

}  // namespace

bool needs_features(const CodeGroup& group) {
  return !group.code.empty() &&
         std::ranges::none_of(group.code, [](const Code& code) { return code.target.variant == Variant::plain; });
}

Assessment judge_own_code(const FileReport& file, const Destination& destination) {
  if (!file.problem.empty()) return {CheckVerdict::unknown, text("it cannot be read: {}", file.problem)};
  Assessment found = weigh(file, destination);
  if (found.verdict != CheckVerdict::no || found.obstacle == Obstacle::chip) return found;
  // The driver is not to blame where no driver would do.
  Assessment at_best = weigh(file, {{destination.gpu.target}});
  return at_best.verdict == CheckVerdict::no ? at_best : found;
}

}  // namespace gpuarch::judging
