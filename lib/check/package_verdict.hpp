#pragma once

#include "check/members.hpp"

namespace gpuarch::judging {

/// One verdict for files that ship together, which are marked as incidental or for others on the way. A package is `no`
/// if its main code cannot run; files of no package only if none of them can.
Assessment judge_together(const Members& members, const InstalledPackage* package, const Installation& installation,
                          const Target& chip);

}  // namespace gpuarch::judging
