#include "support/format.hpp"
#include "support/strings.hpp"
#include "targets/names.hpp"
#include "tools/cmake_syntax.hpp"

namespace gpuarch::known {
namespace {

// An empty entry is printed too, as it clears what an earlier run has cached.
std::string opencv_options(const Plan& plan) {
  const auto list = [&](CodeKind kind) {
    return join(mapped(filtered(plan.targets(), [&](const Target& each) { return plan.has(each, kind); }), dotted),
                ",");
  };
  return text("-DCUDA_ARCH_BIN={} -DCUDA_ARCH_PTX={}", list(CodeKind::machine), list(CodeKind::ptx));
}

/// It drops the dots and takes each run of digits, so any separator will do and a suffix is lost. `8.6(8.0)` is
/// machine code for 8.6, made from the PTX of 8.0.
void add_opencv_numbers(std::string value, CodeKind kind, Asked& asked) {
  std::erase(value, '.');
  std::ranges::replace_if(value, [](char each) { return !is_digit(each) && each != '('; }, ' ');
  for (const std::string_view word : split(value, " ")) {
    const auto target = parse_target(text("sm_{}", word.substr(0, word.find('('))));
    if (target) asked.codes.push_back({*target, kind});
    if (!target) asked.malformed.emplace_back(word);
  }
}

Asked read_opencv_options(std::string_view flags) {
  auto values = cache_options(flags);
  Asked asked;
  add_opencv_numbers(values["CUDA_ARCH_BIN"], CodeKind::machine, asked);
  add_opencv_numbers(values["CUDA_ARCH_PTX"], CodeKind::ptx, asked);
  asked.codes = sorted_unique(asked.codes);
  return asked;
}

}  // namespace

// From cmake/OpenCVDetectCUDAUtils.cmake and its two users, in OpenCV 5.1.
Tool opencv() {
  return {.name = "opencv",
          .title = "OpenCV",
          .rank = 140,
          .cuda = Dialect{.compiler = {CompilerKind::nvcc, {"CUDA_PATH", "PATH"}},
                          .limits = {.takes = [](const Target& target) { return target.variant == Variant::plain; },
                                     .plain_only = true},
                          .print = opencv_options,
                          .read = read_opencv_options,
                          .cache_entries = {"CUDA_ARCH_BIN", "CUDA_ARCH_PTX"},
                          .prints_cache_options = true,
                          .looks_for_gpus = false}};
}

}  // namespace gpuarch::known
