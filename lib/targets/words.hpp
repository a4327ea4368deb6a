#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuarch {

struct Word {
  std::string_view text;
  std::string_view before;  ///< The separators that stand between it and the word before it.

  /// Whether a name of several words can go on through this one.
  bool continues_name() const { return before.find_first_of(",;|\n\r'\"[]") == std::string_view::npos; }
};

/// A line in lower case, with what editors and web pages put in (odd spaces, quotes and dashes) made plain.
std::string plain_line(std::string_view line);

/// The words of such a line, without separators, quotes, brackets and comments.
std::vector<Word> words_of(std::string_view line);

}  // namespace gpuarch
