#include "probe/probe.hpp"

#include <future>

#include "machine/machine.hpp"
#include "machine/system_json.hpp"
#include "probe/build_tools.hpp"
#include "probe/cache.hpp"
#include "probe/cache_key.hpp"
#include "probe/compilers.hpp"
#include "probe/helper.hpp"
#include "probe/kfd.hpp"
#include "probe/system.hpp"
#include "probe/variables.hpp"
#include "support/ranges.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"

namespace gpuarch::probe {
namespace {

Question driver_question(Backend backend, const Options& options, const os::Deadline& deadline) {
  return {[backend, &options] { return driver_key(backend, options); },
          [backend, &options, &deadline] {
            const DriverReport report = ask_helper(backend, options.helper, deadline, options.sysroot);
            return Machine{{report.driver}, report.devices};
          }};
}

/// What the driver said, with what the kernel, the variables and the catalog add. None of that is cached.
DriverReport completed(const Machine& answer, const Options& options) {
  DriverReport report{answer.drivers.front(), answer.devices};
  const Backend backend = report.driver.backend;
  if (backend == Backend::rocm) add_kernel_view(report, options.sysroot);
  if (report.driver.status == DriverStatus::no_device && report.driver.error.empty()) {
    report.driver.hidden_by = hiding_variable(backend);
  }
  for (Device& device : report.devices) {
    // Some HIP runtimes call every GPU discrete.
    const auto* facts = facts_of(device.kernel_arch.value_or(device.target.arch));
    device.integrated = device.integrated || (facts != nullptr && facts->integrated);
  }
  return report;
}

}  // namespace

Machine hardware(const std::vector<Backend>& wanted, const Options& options) {
  const os::Deadline deadline = options.deadline();
  Machine machine;
  const auto questions = mapped(wanted, [&](Backend backend) { return driver_question(backend, options, deadline); });
  for (const Machine& answer : answers_to(questions, options)) {
    DriverReport report = completed(answer, options);
    machine.drivers.push_back(report.driver);
    for (Device& device : report.devices) {
      device.index = static_cast<int>(machine.devices.size());
      machine.devices.push_back(device);
    }
  }
  machine.environment = recorded_variables();
  return machine;
}

Machine everything(const Options& options) {
  auto compilers = std::async(all_compilers, options);
  Machine machine = hardware({std::begin(backends), std::end(backends)}, options);
  machine.system = system_of(driver_of(machine, Backend::cuda), options.sysroot);
  machine.build_tools = all_build_tools(options);
  repeat_in(*machine.system, machine.build_tools);
  machine.compilers = compilers.get();
  return machine;
}

}  // namespace gpuarch::probe
