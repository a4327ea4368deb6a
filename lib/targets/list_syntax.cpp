#include "targets/list_syntax.hpp"

#include <algorithm>
#include <utility>

#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch {

namespace {

std::vector<std::string_view> cells_of(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(std::min(end, line.size() - 1) + 1)) {
    end = line.find(separator);
    cells.push_back(line.substr(0, end));
    if (line.empty()) break;
  }
  return cells;
}

}  // namespace

std::string plain_line(std::string_view line) {
  constexpr std::pair<std::string_view, char> lookalikes[] = {
      {"\ufeff", ' '},  {"\u00a0", ' '}, {"\u200b", ' '}, {"\u2122", ' '}, {"\u00ae", ' '}, {"\u2018", '\''},
      {"\u2019", '\''}, {"\u201c", '"'}, {"\u201d", '"'}, {"\u2011", '-'}, {"\u2013", '-'}};
  std::string plain;
  while (!line.empty()) {
    const auto* lookalike = find_first(lookalikes, [&](const auto& each) { return line.starts_with(each.first); });
    plain += lookalike != nullptr ? lookalike->second : line.front();
    line.remove_prefix(lookalike != nullptr ? lookalike->first.size() : 1);
  }
  return lower(plain);
}

std::vector<Word> words_of(std::string_view line) {
  constexpr std::string_view separators = " \t,;|/'\"\\()[]";
  line = line.substr(0, line.find('#'));
  std::vector<Word> words;
  for (std::size_t start = line.find_first_not_of(separators); start != std::string_view::npos;
       start = line.find_first_not_of(separators)) {
    const std::size_t end = std::min(line.find_first_of(separators, start), line.size());
    words.push_back({line.substr(start, end - start), line.substr(0, start)});
    line.remove_prefix(end);
  }
  return words;
}

std::string_view GpuColumn::of(std::string_view line) {
  if (contains(line, "(uuid: ")) return line.starts_with("gpu ") ? after(line, ": ", "(") : "";
  for (const std::string_view title : {"compute_cap", "name"}) {
    if (!contains(line, title)) continue;
    const std::size_t first_separator = line.find_first_of(",;\t|");
    const char separator = first_separator == std::string_view::npos ? ',' : line[first_separator];
    const std::vector<std::string_view> titles = cells_of(line, separator);
    for (std::size_t column = 0; column < titles.size(); ++column) {
      const std::vector<Word> words = words_of(titles[column]);
      if (words.empty() || (words.back().text != title && words.back().text != "gpu_name")) continue;
      column_ = titles.size() > 1 ? std::optional(column) : std::nullopt;
      separator_ = separator;
      return "";
    }
  }
  if (!column_) return line;
  // A short row is kept whole, so that whatever it holds is read or refused, and never lost.
  const std::vector<std::string_view> cells = cells_of(line, separator_);
  return *column_ < cells.size() && !words_of(cells[*column_]).empty() ? cells[*column_] : line;
}

}  // namespace gpuarch
