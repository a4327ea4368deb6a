// The helper writes a one-line snapshot as soon as it has loaded a library, so that a crash or hang can be laid at
// that file's door, and a second when it has the answer.

#include "probe/helper.hpp"

#include <unistd.h>

#include "gpuarch/error.hpp"
#include "machine/machine.hpp"
#include "machine/snapshot.hpp"
#include "os/files.hpp"
#include "probe/vendor.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"
#include "targets/names.hpp"

namespace gpuarch::probe {
namespace {

constexpr std::string_view loading_mark = "gpuarch-loaded ";
constexpr std::string_view answer_mark = "gpuarch-answer ";

void send(int parent, std::string_view mark, const DriverReport& report) {
  os::write_all(parent, text("\n{}{}\n", mark, exact_snapshot({{report.driver}, report.devices, {}, {}})));
}

std::optional<DriverReport> receive(Backend backend, const std::string& output, std::string_view mark) {
  try {
    const std::string_view line = after(output, mark, "\n");
    if (line.empty()) return std::nullopt;
    const Machine machine = parse_snapshot(line);
    return DriverReport{driver_of(machine, backend), machine.devices};
  } catch (const Error&) {
    return std::nullopt;  // The driver wrote over it; the caller reports a helper that gave no answer.
  }
}

DriverReport load_and_ask(Backend backend, int parent) {
  const DriverLibrary& vendor = backend == Backend::cuda ? cuda_library : hip_library;
  DriverReport report{{backend}};
  for (const std::string& name : vendor.library_names()) {
    const os::Library library(name);
    if (!library.loaded() && library.error().empty()) continue;
    try {
      if (!library.loaded()) throw DriverFault{library.error()};
      report.driver.library = library.path();
      send(parent, loading_mark, report);
      report.driver.status = vendor.ask(library, report);
    } catch (const DriverFault& fault) {
      report.devices.clear();
      report.driver.status = DriverStatus::error;
      report.driver.error = fault.cause;
      report.driver.error_code = fault.code;
    }
    break;
  }
  return report;
}

}  // namespace

DriverReport ask_helper(Backend backend, const std::string& program, const os::Deadline& deadline) {
  const os::Outcome outcome = os::run(
      {text("the {} driver", vendor_of(backend).name), {program, std::string(helper_argument), to_string(backend)}},
      deadline);
  if (auto answer = receive(backend, outcome.output, answer_mark)) return *answer;

  DriverReport report = receive(backend, outcome.output, loading_mark).value_or(DriverReport{{backend}});
  using End = os::Outcome::End;
  report.driver.status = outcome.end == End::timed_out     ? DriverStatus::timeout
                         : outcome.end == End::not_started ? DriverStatus::error
                                                           : DriverStatus::crashed;
  report.driver.error =
      outcome.end == End::not_started ? text("the helper {} {}", program, outcome.story) : "it " + outcome.story;
  return report;
}

void run_helper(Backend backend) {
  const int parent = os::become_helper();
  send(parent, answer_mark, load_and_ask(backend, parent));
  // A driver's own clean-up is slow, and may crash.
  ::_exit(0);
}

}  // namespace gpuarch::probe
