#pragma once
// The command env.

#include <string>
#include <vector>

#include "gpuarch/answered.hpp"
#include "gpuarch/request.hpp"

namespace gpuarch {

struct Variable {
  std::string name;
  std::string value;
};

/// The variables of these tools, or else of `Request::tool`, or else of every tool that reads any.
Answered<std::vector<Variable>> env(const Request& request = {}, const std::vector<std::string>& tools = {});

enum class Shell { sh, fish, github, dotenv };

/// One line that sets the variable, and executes nothing in its value.
std::string assignment(const Variable& variable, Shell shell);

}  // namespace gpuarch
