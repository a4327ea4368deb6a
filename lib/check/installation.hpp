#pragma once
// An inspection as the software that it is: which file links which, and which package each is in.

#include <map>
#include <vector>

#include "check/loader.hpp"

namespace gpuarch::judging {

/// Refers to the inspection, which must outlive it.
class Installation {
 public:
  Installation(const Inspection& inspection, Reach reach);
  Installation(const Installation&) = delete;
  Installation& operator=(const Installation&) = delete;

  const Inspection& inspection() const { return inspection_; }
  /// The inspection, or all of the archive that its one file is in.
  const Inspection& scope() const { return inspection_.whole ? *inspection_.whole : inspection_; }

  /// For one of the inspection's files.
  const Links& links_of(const FileReport& file) const { return links_.at(&file); }
  /// Null for a file of no package.
  const InstalledPackage* package_of(const FileReport& file) const;
  /// The HIP runtime that a file would load, if it links one that was found or comes with one.
  const FileReport* hip_runtime_of(const FileReport& file) const;

 private:
  const Inspection& inspection_;
  Loader loader_;
  std::map<const FileReport*, Links> links_;
  std::map<std::string_view, const InstalledPackage*> owners_;
  std::vector<const FileReport*> hip_runtimes_;
};

}  // namespace gpuarch::judging
