#include "tools/cmake_syntax.hpp"

#include "support/shell_words.hpp"
#include "support/strings.hpp"

namespace gpuarch {

ListSyntax cmake_cuda_list() { return {";", {"{number}-real"}, {"{number}"}, {"{number}-virtual"}}; }

// A false constant, or a keyword, stands for the whole list and for no part of one.
Asked read_cmake_list(std::string_view value, const ListSyntax& syntax, Backend backend) {
  constexpr std::string_view false_constants[] = {"off", "no", "false", "0", "n", "ignore"};
  if (includes(false_constants, lower(value))) return {};
  if (value == "all" || value == "all-major") return {.open_ended = true};
  return value == "native" ? Asked{.native = true} : syntax.read(value, backend);
}

std::map<std::string, std::string> cache_options(std::string_view flags) {
  std::map<std::string, std::string> values;
  for (const std::string& word : shell_words(flags)) {
    if (word.starts_with("-D")) values[std::string(after(word, "-D", "="))] = after(word, "=", "");
  }
  return values;
}

}  // namespace gpuarch
