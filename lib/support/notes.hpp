#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/ranges.hpp"

namespace gpuarch {

/// What is said beside an answer: warnings, and the steps that `--explain` shows. Each is kept once.
struct Notes {
  using Listener = std::function<void(const std::string&)>;

  std::vector<std::string> warnings = {};
  std::vector<std::string> steps = {};
  Listener on_warning = {};
  Listener on_step = {};

  void warn(const std::string& warning) { note(warning, warnings, on_warning); }
  void explain(const std::string& step) { note(step, steps, on_step); }

 private:
  static void note(const std::string& line, std::vector<std::string>& lines, const Listener& listener) {
    if (includes(lines, line)) return;
    lines.push_back(line);
    if (listener) listener(line);
  }
};

}  // namespace gpuarch
