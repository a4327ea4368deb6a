#include "binary/ptx.hpp"

#include <algorithm>
#include <optional>

#include "binary/faults.hpp"
#include "binary/specimen.hpp"
#include "support/strings.hpp"

namespace gpuarch::binary {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// Follows comments, strings and brackets through text that comes in pieces.
class Lexer {
 public:
  void feed(std::string_view piece) {
    for (const char character : piece) next(character);
  }

  /// The start of the text, without comments and with single spaces.
  const std::string& opening() const { return opening_; }
  bool opening_is_full() const { return opening_.size() >= 256; }

  bool complete() const {
    const bool between = state_ == State::code || state_ == State::line_comment;
    return between && depth_ == 0 && !stray_ && (line_ended_ || last_ == '}' || last_ == ';' || last_ == '"');
  }

 private:
  enum class State { code, slash, line_comment, block_comment, star, string, escape };

  void next(char character) {
    switch (state_) {
      case State::code: return code(character);
      case State::slash:
        state_ = character == '/' ? State::line_comment : character == '*' ? State::block_comment : State::code;
        if (state_ == State::code) code(character);
        return;
      case State::line_comment:
        if (character != '\n') return;
        state_ = State::code;
        return code(character);
      case State::block_comment:
      case State::star:
        state_ = character == '*'                            ? State::star
                 : character == '/' && state_ == State::star ? State::code
                                                             : State::block_comment;
        return;
      case State::string:
        state_ = character == '"' ? State::code : character == '\\' ? State::escape : State::string;
        return;
      case State::escape: state_ = State::string; return;
    }
  }

  void code(char character) {
    // NVRTC ends its text with a zero byte.
    ended_ = ended_ || character == '\0';
    if (character == '/') state_ = State::slash;
    if (character == '\n') line_ended_ = true;
    if (character == '/' || character == '\0' || blanks.find(character) != std::string_view::npos) {
      if (!opening_is_full() && !opening_.ends_with(' ')) opening_ += ' ';
      return;
    }
    if (character == '"') state_ = State::string;
    if (character == '{' || character == '(') ++depth_;
    if (character == '}' || character == ')') --depth_;
    stray_ = stray_ || ended_ || depth_ < 0;
    if (!opening_is_full()) opening_ += character;
    last_ = character;
    line_ended_ = false;
  }

  State state_ = State::code;
  std::string opening_;
  std::int64_t depth_ = 0;
  char last_ = 0;
  bool line_ended_ = false;
  bool ended_ = false;
  bool stray_ = false;
};

std::optional<Target> target_of(const std::vector<std::string_view>& words) {
  if (words.size() < 4 || words[2] != ".target") return std::nullopt;
  for (std::size_t at = 3; at < words.size() && !words[at].starts_with('.'); ++at) {
    std::string_view name = words[at];
    if (consume_prefix(name, "sm_") || consume_prefix(name, "compute_")) return parse_target("sm_" + std::string(name));
  }
  return std::nullopt;
}

}  // namespace

bool starts_like_ptx(std::string_view head) {
  if (!contains(head, ".version")) return false;
  Lexer lexer;
  for (std::size_t at = 0; at < head.size() && !lexer.opening_is_full(); at += 64) lexer.feed(head.substr(at, 64));
  const auto words = split(lexer.opening(), " ");
  return words.size() >= 2 && words[0] == ".version" && is_digit(words[1].front());
}

Container read_ptx(const Bytes& bytes) {
  constexpr std::uint64_t piece_size = 128 << 10;
  Lexer lexer;
  Container ptx = {.size = bytes.size()};
  for (std::uint64_t at = 0; at < bytes.size(); at += piece_size) {
    const std::string piece = bytes.from(at).head(piece_size);
    if (at == 0) describe(ptx, piece);
    lexer.feed(piece);
  }
  if (!lexer.complete()) throw Malformed("the PTX stops in mid-statement, so the file is truncated or corrupt");

  const auto words = split(lexer.opening(), " ,");
  const auto isa = words.size() >= 2 && words[0] == ".version" ? parse_version(words[1]) : std::nullopt;
  const auto target = target_of(words);
  if (!isa || !target) throw Malformed("the PTX does not start with a valid .version and .target");
  ptx.entries = {{{*target, CodeKind::ptx, isa}, bytes.size()}};
  return ptx;
}

}  // namespace gpuarch::binary
