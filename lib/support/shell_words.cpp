#include "support/shell_words.hpp"

#include <utility>
#include "support/ranges.hpp"

namespace gpuarch {
namespace {

constexpr std::string_view word_ends = " \t\r\n";

}  // namespace

std::vector<std::string> shell_words(std::string_view command, std::vector<std::string_view>* typed) {
  std::vector<std::string> words;
  for (std::size_t at = command.find_first_not_of(word_ends); at < command.size();
       at = command.find_first_not_of(word_ends, at)) {
    const std::size_t start = at;
    std::string& word = words.emplace_back();
    for (char quote = 0; at < command.size() && (quote != 0 || !includes(word_ends, command[at])); ++at) {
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

std::vector<std::string> windows_words(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  bool in_quotes = false;
  std::size_t backslashes = 0;
  for (const char character : command) {
    const bool was_in_word = std::exchange(in_word, in_quotes || !includes(word_ends, character));
    if (in_word && !was_in_word) words.emplace_back();
    if (character == '"') words.back().resize(words.back().size() - (backslashes + 1) / 2);
    if (character == '"' && backslashes % 2 == 0) {
      in_quotes = !in_quotes;
    } else if (in_word) {
      words.back() += character;
    }
    backslashes = character == '\\' ? backslashes + 1 : 0;
  }
  return words;
}

}  // namespace gpuarch
