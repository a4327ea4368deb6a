#pragma once
// Looks at this machine. Nothing outside probe/ loads a driver, reads /sys or starts a process.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpuarch/machine.hpp"
#include "os/process.hpp"

namespace gpuarch::probe {

/// What a command needs of the drivers. Each includes those before it.
enum class Need {
  archs,    ///< Which architectures there are, without AMD's modes. The kernel's files may tell that.
  names,    ///< And which products.
  devices,  ///< All that a driver says, now or a moment ago.
  proof,    ///< That it starts now. The answer is kept, so that later commands agree with it.
};

struct Options {
  bool uses_cache = false;  ///< Without it, the drivers are always started.
  Need need = Need::devices;
  bool needs_modes = false;  ///< Only AMD's runtime knows whether xnack is on.
  double timeout_seconds = 60;
  std::string sysroot;  ///< Holds the `/sys`, `/proc` and `/dev` to read; empty for the real ones.
  std::string helper;   ///< The gpuarch program, which loads drivers for us.
  std::function<void(const std::string&)> on_slow;
  std::function<void(const std::string&)> on_step;
  /// Told of a vendor whose GPU the kernel shows, before its library is loaded, so that other work can begin.
  std::function<void(Backend)> on_likely;

  /// The part of the cache key that all entries share, once it has been worked out for these options.
  mutable std::optional<std::string> surroundings;

  void explain(const std::string& step) const {
    if (on_step) on_step(step);
  }
  os::Deadline deadline() const { return {std::chrono::duration<double>(timeout_seconds), on_slow}; }
};

/// The drivers, devices and variables, for these backends only. Devices are numbered in the backends' order.
Machine hardware(const std::vector<Backend>& wanted, const Options& options);

/// Everything. The drivers are started; a compiler is asked unless its file guarantees an earlier answer.
Machine everything(const Options& options);

}  // namespace gpuarch::probe
