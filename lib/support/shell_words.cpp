#include "support/shell_words.hpp"

#include "support/ranges.hpp"

namespace gpuarch {

std::vector<std::string> shell_words(std::string_view command, std::vector<std::string_view>* typed) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<std::string> words;
  for (std::size_t at = command.find_first_not_of(blanks); at < command.size();
       at = command.find_first_not_of(blanks, at)) {
    const std::size_t start = at;
    std::string& word = words.emplace_back();
    for (char quote = 0; at < command.size() && (quote != 0 || !includes(blanks, command[at])); ++at) {
      const char character = command[at];
      if (character == '\\' && quote != '\'' && at + 1 < command.size()) {
        if (quote != 0 && !includes(std::string_view("\"\\$`"), command[at + 1])) word += character;
        word += command[++at];
      } else if (quote == 0 ? character == '"' || character == '\'' : character == quote) {
        quote = quote == 0 ? character : '\0';
      } else {
        word += character;
      }
    }
    if (typed != nullptr) typed->push_back(command.substr(start, at - start));
  }
  return words;
}

}  // namespace gpuarch
