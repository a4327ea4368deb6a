#pragma once
// Looks at this machine. Nothing outside probe/ loads a driver, reads /sys or starts a process.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpuarch/machine.hpp"
#include "os/process.hpp"

namespace gpuarch::probe {

/// `refresh` asks afresh and keeps the answer, so that later commands agree with what `probe` showed.
enum class Caching { off, reuse, refresh };

struct Options {
  Caching caching = Caching::off;
  double timeout_seconds = 60;
  std::string sysroot;  ///< Holds the `/sys`, `/proc` and `/dev` to read; empty for the real ones.
  std::string helper;   ///< The gpuarch program, which loads drivers for us.
  std::function<void(const std::string&)> on_slow;

  /// The part of the cache key that all entries share, once it has been worked out for these options.
  mutable std::optional<std::string> surroundings;

  os::Deadline deadline() const { return {std::chrono::duration<double>(timeout_seconds), on_slow}; }
};

/// The drivers, devices and variables, for these backends only. Devices are numbered in the backends' order.
Machine hardware(const std::vector<Backend>& wanted, const Options& options);

/// Everything, asked afresh.
Machine everything(const Options& options);

}  // namespace gpuarch::probe
