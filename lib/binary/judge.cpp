#include "binary/judge.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "support/format.hpp"
#include "support/ranges.hpp"

namespace gpuarch::binary {
namespace {

/// Higher for the entry whose reason tells most: the GPU's own vendor, PTX that would have run, then the nearest.
auto relevance(const Code& code, const Gpu& gpu) {
  const bool driver_is_the_cause = runs_on(code, {gpu.target}).verdict != Verdict::no;
  const Arch& arch = code.target.arch;
  const bool not_newer = arch <= gpu.target.arch;
  const int number = (arch.major * 16 + arch.minor) * 16 + arch.stepping;
  return std::tuple(arch.backend == gpu.target.arch.backend, driver_is_the_cause, not_newer,
                    not_newer ? number : -number);
}

struct Best {
  Fit fit;
  const Code* code = nullptr;

  void consider(const Best& other, const Gpu& gpu) {
    const bool tie = other.fit.verdict == fit.verdict && other.code != nullptr;
    if (other.fit.verdict < fit.verdict ||
        (tie && (code == nullptr || relevance(*other.code, gpu) > relevance(*code, gpu)))) {
      *this = other;
    }
  }
};

/// ROCm's libraries carry both `xnack` settings, so they run even where the GPU's own setting is not known.
bool runs_in_every_mode(const Choice& choice, const Gpu& gpu) {
  for (const Mode sramecc : {Mode::off, Mode::on}) {
    for (const Mode xnack : {Mode::off, Mode::on}) {
      Gpu possible = gpu;
      if (gpu.target.sramecc == Mode::any) possible.target.sramecc = sramecc;
      if (gpu.target.xnack == Mode::any) possible.target.xnack = xnack;
      const auto native = [&](const Code& code) { return runs_on(code, possible).verdict == Verdict::native; };
      if (find_first(choice.code, native) == nullptr) return false;
    }
  }
  return true;
}

Best best_of(const Choice& choice, const FileReport& file, const Gpu& gpu) {
  Best best = {{Verdict::no}};
  if (choice.unread) best.fit = {Verdict::unknown, text("gpuarch cannot read {}", join(file.unread, ", or "))};
  for (const Code& code : choice.code) best.consider({runs_on(code, gpu), &code}, gpu);
  if (best.fit.verdict == Verdict::unknown && runs_in_every_mode(choice, gpu)) {
    best.fit = {Verdict::native, text("it has code for {} in each of its modes", gpu.target.arch)};
  }
  return best;
}

/// How many of a file's fatbins got each verdict, and the most telling reason for each.
class Votes {
 public:
  Votes(const std::vector<Choice>& choices, const FileReport& file, const Gpu& gpu) {
    for (const Choice& choice : choices) {
      const Best best = best_of(choice, file, gpu);
      if (choice.hollow && best.fit.verdict == Verdict::no) continue;
      const auto index = static_cast<std::size_t>(best.fit.verdict);
      if (counts_[index] == 0) examples_[index] = best;
      examples_[index].consider(best, gpu);
      counts_[index] += choice.count;
      total_ += choice.count;
    }
  }

  std::uint64_t total() const { return total_; }
  std::uint64_t count(Verdict verdict) const { return counts_[static_cast<std::size_t>(verdict)]; }
  const std::string& reason(Verdict verdict) const { return examples_[static_cast<std::size_t>(verdict)].fit.reason; }

 private:
  std::array<std::uint64_t, 4> counts_ = {};
  std::array<Best, 4> examples_ = {};
  std::uint64_t total_ = 0;
};

/// nvcc's manual, under "JIT Linking Support": with no cubin for the GPU, the driver links the objects' PTX anew.
bool driver_may_relink(const FileReport& file, const Gpu& gpu) {
  const Votes inputs(file.link_inputs, file, gpu);
  return inputs.count(Verdict::jit) > 0 && inputs.count(Verdict::no) == 0;
}

std::string what_it_needs(const Target& gpu) {
  if (gpu.arch.backend == Backend::rocm) return text("the GPU needs {} code", gpu);
  return text("the GPU needs {} machine code, or PTX that its driver can compile", gpu.arch);
}

/// `3 of 7 fatbins`, or `3 of 7 bundles` for AMD.
std::string share(std::uint64_t count, const Votes& votes, const Gpu& gpu) {
  return text("{} of {} {}", count, votes.total(), gpu.target.arch.backend == Backend::cuda ? "fatbins" : "bundles");
}

Judgement uniform_or_share(Outcome outcome, Verdict verdict, const Votes& votes, const Gpu& gpu) {
  if (votes.count(verdict) == votes.total()) return {outcome, votes.reason(verdict)};
  return {outcome, text("in {}, {}", share(votes.count(verdict), votes, gpu), votes.reason(verdict))};
}

}  // namespace

Judgement judge(const FileReport& file, const Gpu& gpu) {
  if (!file.problem.empty()) return {Outcome::unknown, text("it cannot be read: {}", file.problem)};
  const Backend backend = gpu.target.arch.backend;
  // In a file for both vendors, neither vendor's code is missing anything for the other's GPU.
  std::vector<Choice> choices = filtered(file.groups, [&](const Choice& choice) {
    return choice.code.empty() ||
           find_first(choice.code, [&](auto& code) { return code.target.arch.backend == backend; });
  });
  if (choices.empty()) choices = file.groups;

  const Votes votes(choices, file, gpu);
  const std::uint64_t missing = votes.count(Verdict::no);
  if (missing == votes.total()) {
    if (driver_may_relink(file, gpu)) {
      return {Outcome::unknown,
              text("its linked code has nothing for {}, but the driver may link its PTX anew", gpu.target)};
    }
    if (missing == 0) return {Outcome::no_gpu_code, "it holds no NVIDIA or AMD kernels"};
    return {Outcome::no, text("it has {}; {} ({})", join(code_names(file), " "), what_it_needs(gpu.target),
                              votes.reason(Verdict::no))};
  }
  if (missing > 0 && votes.count(Verdict::native) + votes.count(Verdict::jit) > 0) {
    std::string reason = text("{} {} nothing for {}, as is usual in libraries that choose kernels at run time",
                              share(missing, votes, gpu), missing == 1 ? "has" : "have", gpu.target);
    if (votes.count(Verdict::native) == 0) reason += "; what runs is PTX, so the first run is slow";
    return {Outcome::partial, reason};
  }
  if (votes.count(Verdict::unknown) > 0) return uniform_or_share(Outcome::unknown, Verdict::unknown, votes, gpu);
  if (votes.count(Verdict::jit) > 0) return uniform_or_share(Outcome::jit, Verdict::jit, votes, gpu);
  return {Outcome::native, votes.reason(Verdict::native)};
}

std::string to_string(Outcome outcome) {
  constexpr const char* names[] = {"native", "jit", "partial", "no", "unknown", "no-gpu-code"};
  return names[static_cast<int>(outcome)];
}

bool fails(Outcome outcome, bool strict) {
  return outcome == Outcome::no || (strict && outcome != Outcome::native && outcome != Outcome::no_gpu_code);
}

}  // namespace gpuarch::binary
