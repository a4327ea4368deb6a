#include "terminal.hpp"

#include "os/environment.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::app {
namespace {

/// In code points, which is right for all but East Asian names.
std::size_t columns(std::string_view utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

}  // namespace

std::string painted(std::string_view raw, Colour colour, Stream stream) {
  std::string safe = printable(raw);
  if (colour == Colour::none || !os::setting("NO_COLOR").empty() || os::setting("TERM") == "dumb" ||
      !is_terminal(stream))
    return safe;
  return text("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), safe);
}

void say(std::string_view kind, Colour colour, std::string_view message, std::string_view detail) {
  os::write(Stream::errors, text("gpuarch: {}: {}\n{}", painted(kind, colour, Stream::errors), printable(message),
                                 detail.empty() ? "" : text("  {}\n", printable(detail))));
}

std::string table(const std::vector<std::string_view>& titles, std::vector<Row> rows, std::string_view indent) {
  if (!titles.empty())
    rows.insert(rows.begin(), mapped(titles, [](std::string_view title) { return Cell(title, Colour::bold); }));
  std::vector<std::size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::string& cell = row[column].text;
      cell = cell.empty() ? "-" : printable(cell);
      widths[column] = std::max(widths[column], columns(cell));
    }
  }
  std::string lines;
  for (const Row& row : rows) {
    lines += indent;
    for (std::size_t column = 0; column < row.size(); ++column) {
      lines += painted(row[column].text, row[column].colour);
      if (column + 1 < row.size()) lines.append(widths[column] - columns(row[column].text) + 2, ' ');
    }
    lines += '\n';
  }
  return lines;
}

std::vector<std::string> wrapped(std::string_view words, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(words, " ")) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > width) {
      lines.emplace_back(word);
    } else {
      lines.back() += text(" {}", word);
    }
  }
  return lines;
}

}  // namespace gpuarch::app
