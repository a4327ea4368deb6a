#pragma once
// The files that may be behind "no kernel image" and its kin.

#include <vector>

#include "doctor/context.hpp"
#include "doctor/log/scan.hpp"
#include "gpuarch/inspect.hpp"

namespace gpuarch::doctor {

/// Inspects those of the log's files and environments that are here. With `own_environment`, also the active Python
/// environment and torch's extension cache. What cannot be read is a warning.
std::vector<Inspection> read_suspects(const Log& log, bool own_environment, Notes& notes);

/// Puts the package or file that cannot run, and its fix, into the finding that lacks a name. Reads nothing.
void name_culprit(const Context& context, const Log& log, const std::vector<Inspection>& suspects, Findings& findings);

}  // namespace gpuarch::doctor
