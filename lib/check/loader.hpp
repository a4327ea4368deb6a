#pragma once
// Finds the libraries that a file links, by the rules of the system's loader and without running it.

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "gpuarch/inspect.hpp"

namespace gpuarch::judging {

enum class Reach {
  none,
  run_path,      ///< What the file's own run path finds. An image also has its own search path.
  this_machine,  ///< Also this machine's search path, for files on its disk.
};

struct Links {
  std::vector<const FileReport*> libraries;  ///< Linked directly or not, in the order of loading.
  std::vector<std::string> not_found;
};

/// The reports that it gives last as long as it and the inspection do.
class Loader {
 public:
  Loader(const Inspection& scope, Reach reach);

  Links links_of(const FileReport& file);

 private:
  /// A file under the path by which it was found, which is what `$ORIGIN` follows.
  struct Loaded {
    const FileReport* file;
    std::string path;
    std::vector<std::string> inherited = {};  ///< The `DT_RPATH` folders of those that loaded it.
  };

  /// `a.whl!` for a member of that; empty for a file on disk.
  std::string root_of(const FileReport& file) const;
  std::vector<std::string> search_path(const Loaded& from, const std::string& root) const;
  const FileReport* look_up(const std::string& path, const std::string& root, bool windows);
  const FileReport* on_disk(const std::string& path);

  const Inspection& scope_;
  Reach reach_;
  std::vector<std::string> variable_folders_;
  std::vector<std::string> configured_folders_;
  std::map<std::string, const FileReport*> by_path_;  ///< All that was asked for; null where nothing is.
  std::map<std::string, const FileReport*> by_real_path_;
  std::map<std::string, const FileReport*> by_lower_case_path_;  ///< Windows files.
  std::deque<FileReport> outside_;                               ///< Read from the disk beyond the inspection.
};

}  // namespace gpuarch::judging
