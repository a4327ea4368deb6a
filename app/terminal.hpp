#pragma once
// Text for people: colour, tables and messages. All that passes through here is made printable.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "os/streams.hpp"
#include "support/byte_size.hpp"

namespace gpuarch::app {

using os::is_terminal;
using os::Stream;

enum class Colour { none = 0, bold = 1, red = 31, green = 32, yellow = 33, cyan = 36 };

/// Printable, and coloured if the stream is a terminal and `NO_COLOR` is not set.
std::string painted(std::string_view raw, Colour colour, Stream stream = Stream::answer);

/// Writes `gpuarch: KIND: message` to stderr, and the detail on a line below.
void say(std::string_view kind, Colour colour, std::string_view message, std::string_view detail = {});

struct Cell {
  std::string text;
  Colour colour = Colour::none;

  // Implicit, so that a row can be written as a list of strings.
  Cell(std::string_view value = {}, Colour shade = Colour::none) : text(value), colour(shade) {}
  Cell(const std::string& value) : text(value) {}
  Cell(const char* value) : text(value) {}
};

using Row = std::vector<Cell>;

/// Aligned columns under bold titles; without titles, no first line. An empty cell shows as `-`.
std::string table(const std::vector<std::string_view>& titles, std::vector<Row> rows, std::string_view indent = {});

/// The words in lines of at most `width` columns, where no word is longer.
std::vector<std::string> wrapped(std::string_view words, std::size_t width);

}  // namespace gpuarch::app
