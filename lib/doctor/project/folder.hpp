#pragma once
// What a build folder says. Reading it is apart from judging it.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuarch/inspect.hpp"
#include "gpuarch/machine.hpp"
#include "tools/tool.hpp"

namespace gpuarch::doctor {

struct CacheEntry {
  std::string value;
  std::string quoted;  ///< `CMakeCache.txt:12: NAME:TYPE=value`.
  bool given_by_user;  ///< With `-D`.
};

using CMakeCache = std::map<std::string, CacheEntry>;

/// The GPU sources that one compiler was told to build alike.
struct SourceGroup {
  CompilerKind kind = CompilerKind::nvcc;
  Backend backend = Backend::cuda;
  std::string compiler = {};
  Asked asked = {};
  std::size_t count = 0;                  ///< Zero if the group is only inferred from the cache.
  std::vector<std::string> sources = {};  ///< The first few.
};

struct CompileCommands {
  std::vector<SourceGroup> groups;
  /// The first few response or project files that are missing. Their sources are in no group.
  std::vector<std::string> unread;

  /// Counts a source in the group that is compiled as `like` is. Throws bad input past the limit on groups.
  void add(const SourceGroup& like, const std::string& file);
  void add_unread(const std::string& path);
};

struct BuildFolder {
  std::string path;
  std::optional<CMakeCache> cache = {};
  std::optional<CompileCommands> commands = {};
  std::optional<Version> nvcc_version = {};  ///< As CMake found it.
  Inspection built = {};                     ///< Without CMake's own trial programs.
};

/// Takes the folder, or its cache, compile commands or solution. Throws bad input if it has neither, or one is broken
/// or past the limits of docs/findings.md.
BuildFolder read_build_folder(const std::string& path);

/// Throws bad input.
CompileCommands read_compile_commands(const std::string& path);

/// The CUDA sources of the Visual Studio solution in a folder; nothing if there is none. Throws bad input.
std::optional<CompileCommands> read_solution(const std::string& folder, const std::string& compiler);

}  // namespace gpuarch::doctor
