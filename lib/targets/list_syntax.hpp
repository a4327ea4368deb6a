#pragma once

#include <optional>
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

/// Picks out what names the GPU in the lines that nvidia-smi prints: the right column under a CSV header, or the name
/// in a line of `-L`. Any other line is kept whole.
class GpuColumn {
 public:
  /// Takes each plain line in order. Gives nothing for a header.
  std::string_view of(std::string_view line);

 private:
  std::optional<std::size_t> column_;
  char separator_ = ',';
};

}  // namespace gpuarch
