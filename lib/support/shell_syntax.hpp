#pragma once
// Commands as each shell takes them. What is passed in stays text: nothing in it is expanded or run.

#include <string>
#include <string_view>
#include <vector>

#include "gpuarch/shell.hpp"

namespace gpuarch {

struct ShellSyntax {
  Shell shell = Shell::sh;

  /// One argument of a program.
  std::string word(std::string_view value) const;
  /// The same for `-DNAME=value`.
  std::string option(std::string_view name, std::string_view value) const;
  /// The same for a path. A snapshot's `~` becomes the reader's home folder.
  std::string path(std::string_view path) const;

  std::string set(std::string_view name, std::string_view value) const;
  std::string unset(const std::vector<std::string>& names) const;
  /// Sets a variable to a path, or to a list of them.
  std::string set_paths(std::string_view name, const std::vector<std::string_view>& paths) const;
  /// Puts a folder first in a list such as `PATH`.
  std::string prepend(std::string_view name, std::string_view folder) const;

  /// Several of `set_paths` and `prepend`, as one command where the shell has one.
  std::string together(const std::vector<std::string>& settings) const;
  /// One after the other, on one line.
  std::string sequence(const std::vector<std::string>& commands) const;
  /// The second, if the first succeeds.
  std::string and_then(const std::string& first, const std::string& second) const;
  /// A line whose comment starts with `# `, with the shell's own mark for it.
  std::string with_own_comment(const std::string& line) const;
};

}  // namespace gpuarch
