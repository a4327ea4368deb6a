#include "gpuarch/variables.hpp"

#include "support/format.hpp"
#include "support/quote.hpp"

namespace gpuarch {
namespace {

/// Single quotes as fish and dotenv readers have them, in which a backslash escapes.
std::string backslash_quote(std::string_view value) {
  std::string quoted = "'";
  for (const char character : value) {
    if (character == '\'' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + "'";
}

}  // namespace

std::string assignment(const Variable& variable, Shell shell) {
  const std::string value = printable(variable.value);
  switch (shell) {
    case Shell::sh: return text("export {}={}", variable.name, shell_quote(value));
    case Shell::fish: return text("set -gx {} {};", variable.name, backslash_quote(value));
    case Shell::dotenv: return text("{}={}", variable.name, backslash_quote(value));
    case Shell::github: break;
  }
  // The runner takes the rest of the line as it stands.
  return text("{}={}", variable.name, value);
}

}  // namespace gpuarch
