#include "doctor/fixes.hpp"
#include "doctor/log/clue.hpp"
#include "doctor/torch_advice.hpp"
#include "targets/names.hpp"

namespace gpuarch::doctor::run_time {
namespace {

constexpr const char* ask_that_machine = "gpuarch doctor  # on the machine, and in the environment, that wrote the log";

std::vector<std::string> the_driver(const Clue& clue) {
  const auto driver = clue.context.cuda_driver();
  return driver ? std::vector{text("the driver supports CUDA {}", *driver)} : std::vector<std::string>{};
}

}  // namespace

std::optional<Finding> no_code(const Clue& clue) {
  const std::string gpu = clue.target           ? to_string(*clue.target)
                          : clue.gpus().empty() ? "the GPU"
                                                : join(clue.gpus(), " or ");
  const auto flags = needed_flags(clue.context, default_tool(clue.backend), clue.backend);
  return Finding{
      "log-no-code-for-gpu",
      Severity::error,
      text("a program or library has no code for {}", gpu),
      {},
      text("# find it with gpuarch check PATH, and rebuild it {}", flags ? "with " + flags->text : "for the GPU")};
}

std::optional<Finding> torch_lacks_gpu(const Clue& clue) {
  Context of_log = clue.context;
  if (clue.target) of_log.gpus = {{*clue.target}};
  const std::string gpu = clue.target ? to_string(*clue.target) : "the GPU";
  return Finding{"log-torch-lacks-gpu",
                 Severity::error,
                 text("that torch is not built for {}", gpu),
                 {},
                 official_torch(of_log, clue.backend)
                     .value_or(text("# install a torch that is built for {}{}", gpu,
                                    clue.target ? " with " + fitting_releases(of_log, clue.backend)
                                                : ": gpuarch pick torch says which"))};
}

std::optional<Finding> torch_without_gpu(const Clue& clue) {
  return Finding{"log-torch-without-gpu",
                 Severity::error,
                 "that torch is built for the CPU alone",
                 {},
                 official_torch(clue.context, clue.backend)
                     .value_or(text("# install a torch that is built with {}",
                                    clue.gpus().empty() ? "CUDA or ROCm: gpuarch pick torch says which"
                                                        : fitting_releases(clue.context, clue.backend)))};
}

std::optional<Finding> torch_toolkit(const Clue& /*clue*/) {
  return Finding{"log-torch-toolkit-mismatch",
                 Severity::error,
                 "torch builds extensions only with its own major version of CUDA",
                 {},
                 "# point CUDA_HOME at a toolkit of the version in torch.version.cuda"};
}

std::optional<Finding> ptx_too_new(const Clue& clue) {
  const auto flags = needed_flags(clue.context, default_tool(clue.backend), clue.backend);
  return Finding{"log-ptx-too-new", Severity::error,
                 "the code has only PTX for the GPU, from a toolkit that is newer than the driver", the_driver(clue),
                 text("# upgrade the driver, or build machine code {}", flags ? "with " + flags->text : "for the GPU")};
}

std::optional<Finding> jit_disabled(const Clue& /*clue*/) {
  return Finding{"log-jit-disabled",
                 Severity::error,
                 "the code has only PTX for the GPU, and the driver was told not to compile it",
                 {},
                 "unset CUDA_DISABLE_PTX_JIT"};
}

std::optional<Finding> driver_too_old(const Clue& clue) {
  const auto driver = clue.context.cuda_driver();
  return Finding{"log-driver-too-old", Severity::error,
                 "the program found no driver, or one older than the CUDA that it is built with", the_driver(clue),
                 driver ? text("# upgrade the driver, or use a build for CUDA {}.x", driver->major) : ask_that_machine};
}

std::optional<Finding> driver_mismatch(const Clue& /*clue*/) {
  return Finding{"log-driver-mismatch",
                 Severity::error,
                 "the program loaded a driver library that does not fit the kernel module",
                 {},
                 ask_that_machine};
}

std::optional<Finding> stub(const Clue& /*clue*/) {
  return Finding{"log-driver-stub",
                 Severity::error,
                 "the program loaded the toolkit's stub in place of the driver",
                 {},
                 "# take the stubs folder off LD_LIBRARY_PATH and the program's RPATH"};
}

std::optional<Finding> no_device(const Clue& clue) {
  return Finding{"log-no-device",
                 Severity::error,
                 text("the program saw no {} GPU", vendor_of(clue.backend).name),
                 {},
                 ask_that_machine};
}

}  // namespace gpuarch::doctor::run_time
