#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "doctor/log/statement.hpp"

namespace gpuarch::doctor {

struct Log {
  std::string name;
  std::uint64_t lines = 0;
  std::uint64_t unread = 0;      ///< Lines unlike any before them that were past the limits.
  std::uint64_t candidates = 0;  ///< Headings such as "kernel A is not supported because:".
  bool has_failure = false;      ///< Some line tells of one, of whatever kind.
  std::vector<Statement> statements = {};
  std::vector<const LogPattern*> builders = {};
  std::vector<Mention> toolkits = {};      ///< Those that its paths run through.
  std::vector<std::string> packages = {};  ///< The Python packages that its paths run through.
  std::vector<std::string> files = {};     ///< The last paths that may be, or lie beside, GPU code.
};

/// Reads a log of any size in bounded memory; `-` is stdin. Throws bad input if it cannot be read or is compressed.
Log scan_log(const std::string& path);

/// `torch` of `/env/site-packages/torch/nn/init.py`; empty outside such a folder.
std::string_view package_in_path(std::string_view path);

}  // namespace gpuarch::doctor
