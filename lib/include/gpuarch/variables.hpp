#pragma once
// The command env.

#include <string>
#include <vector>

#include "gpuarch/answered.hpp"
#include "gpuarch/request.hpp"
#include "gpuarch/shell.hpp"
#include "gpuarch/skipped.hpp"

namespace gpuarch {

struct Variable {
  std::string name;
  std::string value;
};

struct Environment {
  std::vector<Variable> variables;
  std::vector<SkippedGpu> skipped = {};
};

/// The variables of these tools, or else of `Request::tool`, or else of all the common ones. Throws NothingToBuild
/// where `supports` or `needs` leaves no GPU.
Answered<Environment> env(const Request& request = {}, const std::vector<std::string>& tools = {});

/// One line that sets the variable, and executes nothing in its value.
std::string assignment(const Variable& variable, Shell shell);

}  // namespace gpuarch
