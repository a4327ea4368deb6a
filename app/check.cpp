#include "gpuarch/check.hpp"

#include "binaries.hpp"
#include "check_output.hpp"
#include "json_answer.hpp"
#include "options.hpp"
#include "progress.hpp"

namespace gpuarch::app {
namespace {

constexpr Option strictly = option::reworded(option::strict, "Also fail on jit, partial and unknown");
constexpr Option required_files{
    "--require",
    "PATTERN",
    "Fail unless files that match hold GPU code, and each is native on every GPU; * crosses /",
    Completes::nothing,
    nullptr,
    true};
constexpr Option no_deps{"--no-deps", "", "Do not follow linked libraries"};

Answer run_check(const Arguments& arguments, Notes& notes) {
  ProgressLine line(!arguments.has(option::quiet));
  const CheckResult result =
      check({arguments.all(paths), request_of(arguments, notes, option::on), arguments.all(required_files),
             arguments.has(no_deps), [&](std::uint64_t done, std::uint64_t total) { line.show(done, total); }})
          .value;
  return {arguments.has(option::json) ? json_text(check_json(result), notes)
                                      : check_text(result, arguments.has(option::on)),
          result.ok};
}

}  // namespace

Command check_command() {
  return {
      "check",
      "Say whether programs, packages and images run on these GPUs",
      "Judges software as it would run on the visible GPUs, a snapshot's, or those of --on: its code, the CUDA or HIP "
      "release that it needs, and the libraries that it links. The verdicts are native, jit, partial, no, unknown and "
      "no-gpu-code; only no is exit 1, unless --strict. An environment or image gets a verdict for each installed "
      "package, and nothing is failed for files that are meant for other GPUs.",
      {paths, option::on, option::driver, strictly, required_files, no_deps, option::device, option::backend},
      {"gpuarch check build/libops.so", "gpuarch check .venv --on a100 --driver 535",
       "gpuarch check dist/*.whl --on a100,h100,12.0 --require 'ops/_C*'",
       "gpuarch check --strict image.tar --from cluster.json"},
      run_check};
}

}  // namespace gpuarch::app
