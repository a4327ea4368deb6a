#pragma once
// The files that ship together, and the part that each plays.

#include <string_view>
#include <vector>

#include "check/assessment.hpp"
#include "check/installation.hpp"

namespace gpuarch::judging {

struct Member {
  const FileReport* file;
  std::string_view path;  ///< Within the folder, archive or image.
  Assessment assessment;
  bool incidental = false;  ///< It decides nothing.
};

using Members = std::vector<Member*>;

/// Marks data files and bundled tools. Without a package, only what ships beside packages or in an image has any.
void mark_incidental(const Members& members, const InstalledPackage* package, const Installation& installation);

/// Marks the files that are meant for other GPUs or drivers, where others serve this GPU.
void mark_for_others(const Members& members, const Target& chip);

/// Whether a path or name says which GPU the file is for, as `sm_90/ops.so` and `flash_hopper.so` do.
bool names_own_target(std::string_view path, const FileReport& file);

/// Whether it is another project's library that the package carries along.
bool is_bundled(const Member& member, const InstalledPackage& package);

/// The one of these files without which the package is of no use; null if none stands out.
const Member* main_code(const Members& members, const InstalledPackage& package, const Installation& installation);

}  // namespace gpuarch::judging
