#include "gpuarch/variables.hpp"
#include "support/shell_syntax.hpp"

namespace gpuarch {

std::string assignment(const Variable& variable, Shell shell) {
  return ShellSyntax{shell}.set(variable.name, variable.value);
}

}  // namespace gpuarch
