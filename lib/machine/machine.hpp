#pragma once
// Questions about a Machine.

#include <string>
#include <vector>

#include "gpuarch/machine.hpp"

namespace gpuarch {

/// An absent driver, if the machine has no entry for this backend.
Driver driver_of(const Machine& machine, Backend backend);

bool is_windows(const Machine& machine);

/// Empty if it is unset.
std::string variable_of(const Machine& machine, std::string_view name);

/// Whether the driver could not say which GPUs there are, as opposed to saying that there are none.
bool has_failed(const Driver& driver);

/// What became of a driver, as a sentence that names the library or variable concerned.
std::string describe(const Driver& driver, const Machine& machine);

/// For each vendor that has a GPU on the PCI bus and shows none, where it is and what became of the driver.
std::vector<std::string> describe_unreached_gpus(const Machine& machine);

/// `nvcc 13.0`.
std::string title(const Compiler& compiler);

}  // namespace gpuarch
