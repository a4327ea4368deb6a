#pragma once

#include <optional>
#include <vector>

#include "doctor/project/trace.hpp"
#include "doctor/log/scan.hpp"
#include "doctor/machine/defaults.hpp"

namespace gpuarch::doctor {

/// Everything that a diagnosis rests on.
struct Evidence {
  Machine machine;
  bool is_this_machine = true;
  std::optional<Wishes> named_gpus = {};
  std::optional<BuildFolder> build = {};
  std::optional<Log> log = {};
};

struct Diagnosis {
  std::vector<Wish> gpus;
  std::vector<ToolDefault> defaults;  ///< Empty for a build or a log.
  std::vector<Trace> sources;
  Findings findings;
};

/// Reads nothing. Given a build or a log, it reports the machine's findings only where they explain one of theirs.
/// Throws bad input for named GPUs that are none.
Diagnosis diagnose(const Evidence& evidence);

}  // namespace gpuarch::doctor
