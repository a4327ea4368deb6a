#pragma once
// What the helper needs to know of each vendor's library, and what the two have in common.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "os/library.hpp"
#include "probe/driver_report.hpp"

namespace gpuarch::probe {

/// Thrown inside the helper when a driver fails or talks nonsense.
struct DriverFault {
  std::string cause;
  std::optional<int> code = {};
};

struct DriverLibrary {
  /// What to load, in order: bare names for the loader to find, then paths.
  std::vector<std::string> (*library_names)();
  /// The names of the files on the library path that decide the answer.
  std::vector<std::string> (*file_names)();
  /// Where to look when the loader finds nothing.
  std::vector<std::string> (*further_folders)();
  /// Fills in the version and the devices. Throws DriverFault.
  DriverStatus (*ask)(const os::Library& library, DriverReport& report);
};

extern const DriverLibrary cuda_library;
extern const DriverLibrary hip_library;

/// Where WSL 2 mounts the Windows host's driver.
inline constexpr std::string_view wsl_folder = "/usr/lib/wsl/lib";

template <class Function>
Function* required(const os::Library& library, const char* symbol) {
  auto* function = library.find<Function>(symbol);
  if (function == nullptr) throw DriverFault{std::string("it has no ") + symbol};
  return function;
}

/// `cuInit returned NAME (803)`; `name` may be null.
DriverFault call_failed(const char* call, int code, const char* name);

/// Throws for a count that no machine has.
void check_device_count(int count);

/// The text in a buffer that a driver filled, which may lack its terminator.
std::string text_in(std::span<const char> buffer);

/// `0000:41:00.0`.
std::string pci_address(int domain, int bus, int device, int function = 0);

}  // namespace gpuarch::probe
