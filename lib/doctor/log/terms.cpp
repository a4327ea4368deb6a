#include "doctor/log/terms.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "doctor/log/patterns.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::doctor {
namespace {

constexpr std::string_view sense_names =
    "capability arch-prefix gpu brand driver toolkit compiler component ptx start-up feature arch device "
    "other-compiler host-compiler kernel-module version this-build needs only at-least or-more at-most or-less above "
    "below found own but except built negation failed-to support code reach work match refusal unknown too-old too-new "
    "mismatch missing hindered built-without undefined-symbol failure compile-error caution chatter harmless advice "
    "on-cpu "
    "upgrade status exit filler link";

constexpr std::string_view file_endings[] = {"c",   "cc",    "cpp",    "cxx",   "h",   "hpp", "cu",    "cuh", "hip",
                                             "py",  "go",    "rs",     "jl",    "o",   "obj", "cmake", "so",  "dll",
                                             "pyd", "cubin", "fatbin", "hsaco", "exe", "whl", "pyx"};

bool ends_chunk(char character) {
  return std::string_view(" \"'`()[]{},;=|<>").find(character) != std::string_view::npos;
}

bool is_path(std::string_view chunk) {
  const auto slashes = std::ranges::count_if(chunk, [](char each) { return each == '/' || each == '\\'; });
  if (slashes > 1 || (chunk.size() > 2 && (chunk.starts_with('/') || chunk.starts_with("./")))) return true;
  if (contains(chunk, ".so.")) return true;
  for (std::size_t dot = chunk.find('.', 1); dot != std::string_view::npos; dot = chunk.find('.', dot + 1)) {
    const std::string_view ending = chunk.substr(dot + 1, chunk.find(':', dot) - dot - 1);
    if (includes(file_endings, ending.substr(0, ending.find_last_not_of(".!") + 1))) return true;
  }
  return false;
}

/// A path with a drive goes on over spaces while a folder follows: `C:\Program Files\NVIDIA GPU Computing Toolkit\`.
std::size_t end_of_chunk(std::string_view line, std::size_t start) {
  constexpr std::size_t longest_folder = 32;
  std::size_t end = start;
  while (end < line.size() && !ends_chunk(line[end])) ++end;
  const std::size_t colon = line.substr(start, end - start).find(':');
  const std::string_view after_drive = colon <= 3 ? line.substr(start + colon + 1, 2) : "";
  if (!after_drive.starts_with('\\') && (!after_drive.starts_with('/') || after_drive == "//")) return end;
  while (end < line.size() && line[end] == ' ') {
    const std::string_view ahead = line.substr(end, longest_folder);
    const std::size_t mark = ahead.find_first_of("\\/:\"',.-");
    if (mark == std::string_view::npos || ahead[mark] != after_drive.front() || ahead[mark - 1] == ' ') break;
    for (end += mark; end < line.size() && !ends_chunk(line[end]);) ++end;
  }
  return end;
}

/// Cuts a line into words, numbers and paths, with no sense as yet.
class Tokenizer {
 public:
  Tokenizer(std::string_view line, std::string_view lowered) : line_(line), lowered_(lowered) {}

  Sentence run() && {
    if (trim(lowered_).starts_with("-- ")) add(Sense::chatter, 0, 0);
    for (std::size_t at = 0; at < lowered_.size();) {
      if (ends_chunk(lowered_[at])) {
        at = read_mark(at);
        continue;
      }
      const std::size_t end = end_of_chunk(lowered_, at);
      read_chunk(at, end);
      at = end;
    }
    return std::move(sentence_);
  }

 private:
  char at(std::size_t place) const { return place < lowered_.size() ? lowered_[place] : ' '; }

  void add(Sense sense, std::size_t start, std::size_t end) {
    sentence_.terms.push_back({sense, lowered_.substr(start, end - start), start, in_option_});
  }

  /// `>` compares only before a value: MSBuild starts its lines with `1>`.
  std::size_t read_mark(std::size_t place) {
    const char mark = at(place);
    if (mark == ' ') in_option_ = false;
    if (mark == ';' && at(place + 1) == ' ') add(Sense::stop, place, place + 1);
    if ((mark != '<' && mark != '>') || (place > 0 && includes(std::string_view("-=<>"), at(place - 1))))
      return place + 1;
    const bool or_equal = at(place + 1) == '=';
    const std::string_view rest =
        lowered_.substr(std::min(lowered_.find_first_not_of("= (", place + 1), lowered_.size()));
    const bool is_prefix = place > 0 && is_digit(at(place - 1));
    if (or_equal || (!is_prefix && !rest.empty() && (is_digit(rest.front()) || rest.starts_with("sm"))))
      add(mark == '>' ? (or_equal ? Sense::at_least : Sense::above) : Sense::below, place, place + 1);
    return place + 1;
  }

  /// glog starts a line with `W0102`, and TensorFlow puts `W` before the source's path.
  bool read_level(std::size_t start, std::size_t end) {
    constexpr std::size_t with_date = 5;
    const std::size_t level = std::string_view("FEWI").find(line_[start]);
    if (level == std::string_view::npos) return false;
    const bool is_dated =
        end - start == with_date && parse_int(line_.substr(start + 1, with_date - 1)) && is_digit(at(end + 1));
    const bool before_path = end - start == 1 && end + 1 < line_.size() &&
                             is_path(lowered_.substr(end + 1, end_of_chunk(lowered_, end + 1) - end - 1));
    constexpr Sense senses[] = {Sense::failure, Sense::failure, Sense::caution, Sense::chatter};
    if (is_dated || before_path) add(senses[level], start, start);
    return is_dated || before_path;
  }

  void read_chunk(std::size_t start, std::size_t end) {
    const std::string_view chunk = lowered_.substr(start, end - start);
    if (read_level(start, end)) return;
    if (is_path(chunk)) {
      std::string_view path = line_.substr(start, end - start);
      path = path.substr(0, path.find(':', 4));
      return sentence_.paths.push_back(path.substr(0, path.find_last_not_of(".!") + 1));
    }
    if (chunk.starts_with('-') && (is_letter(at(start + 1)) || is_letter(at(start + 2))) && chunk.size() > 2)
      in_option_ = true;
    if (chunk == "#error") add(Sense::compile_error, start, end);
    for (std::size_t place = start; place < end;) place = read_word(place, end);
    if (chunk.ends_with('.') || chunk.ends_with('!')) add(Sense::stop, end - 1, end);
  }

  std::size_t read_word(std::size_t start, std::size_t limit) {
    std::size_t end = start + 1;
    const auto skip = [&](auto test) {
      while (end < limit && test(at(end))) ++end;
    };
    const auto is_alphanumeric = [](char each) { return is_letter(each) || is_digit(each); };
    if (lowered_.substr(start).starts_with("gfx") && is_digit(at(start + 3))) {
      skip(is_alphanumeric);
      add(Sense::amd_target, start, end);
    } else if (lowered_.substr(start).starts_with("0x")) {
      skip(is_alphanumeric);
      add(Sense::number, start, end);
    } else if (is_digit(at(start))) {
      skip([&](char each) { return is_digit(each) || (each == '.' && is_digit(at(end + 1))); });
      if ((at(end) == 'a' || at(end) == 'f') && !is_alphanumeric(at(end + 1))) ++end;
      add(Sense::number, start, end);
    } else if (is_letter(at(start))) {
      skip(is_letter);
      const bool is_contraction =
          at(end - 1) == 'n' && at(end) == '\'' && at(end + 1) == 't' && !is_letter(at(end + 2));
      const bool ends_contraction = end - start == 1 && start > 1 && at(start - 1) == '\'' && is_letter(at(start - 2));
      if (!ends_contraction) add(is_contraction ? Sense::negation : Sense::other, start, end);
    } else if (at(start) == '+' && start > 0 && is_alphanumeric(at(start - 1)) && !is_alphanumeric(at(end)) &&
               at(end) != '+') {
      add(Sense::or_more, start, end);
    }
    return end;
  }

  std::string_view line_;
  std::string_view lowered_;
  Sentence sentence_;
  bool in_option_ = false;
};

struct Phrase {
  std::vector<std::string_view> words;
  Sense sense;
  std::string_view value;
};

/// By their first word, the longest first.
const std::unordered_map<std::string_view, std::vector<Phrase>>& phrases() {
  static const auto all = [] {
    std::unordered_map<std::string_view, std::vector<Phrase>> index;
    for (const Synonyms& synonyms : log_words()) {
      const Sense sense = sense_named(synonyms.sense);
      for (const std::string_view phrase : synonyms.words) {
        const auto words = mapped(Tokenizer(phrase, phrase).run().terms, &Term::text);
        std::vector<Phrase>& alike = index[words.front()];
        const auto shorter =
            std::ranges::find_if(alike, [&](const Phrase& each) { return each.words.size() < words.size(); });
        alike.insert(shorter, {words, sense, synonyms.value});
      }
    }
    return index;
  }();
  return all;
}

const Phrase* phrase_at(std::span<const Term> tokens) {
  const auto alike = phrases().find(tokens.front().text);
  if (alike == phrases().end()) return nullptr;
  return find_first(alike->second, [&](const Phrase& each) {
    return each.words.size() <= tokens.size() &&
           std::ranges::equal(each.words, tokens.first(each.words.size()), {}, {}, &Term::text);
  });
}

/// `RuntimeError`, `UserWarning`, `cudaMalloc`.
Sense sense_of_compound(std::string_view word) {
  if (word.starts_with("cuda") || word.starts_with("hiperror")) return Sense::toolkit;
  if (word.ends_with("error") || word.ends_with("exception")) return Sense::failure;
  return word.ends_with("warning") ? Sense::caution : Sense::other;
}

/// `ignore_mismatched_sizes` is a name, though `ERROR_UNSUPPORTED_GPU` says something.
bool is_in_a_name(const Term& term, std::string_view line) {
  const bool joined = (term.offset > 0 && line[term.offset - 1] == '_') || line.substr(term.end()).starts_with('_');
  return term.in_option || (joined && line[term.offset] >= 'a');
}

Sense negated(Sense sense) {
  switch (sense) {
    case Sense::support:
    case Sense::code: return Sense::refusal;
    case Sense::found:
    case Sense::reach: return Sense::missing;
    case Sense::work: return Sense::hindered;
    case Sense::match: return Sense::mismatch;
    case Sense::built: return Sense::built_without;
    default: return sense;
  }
}

void apply_negations(std::vector<Term>& terms) {
  constexpr std::size_t reach = 2;
  for (std::size_t at = 0; at < terms.size(); ++at) {
    if (!terms[at].is_any({Sense::negation, Sense::failed_to})) continue;
    // "no supported CUDA device" lacks the device, and refuses nothing.
    const bool is_no = terms[at].text == "no";
    const auto ahead = std::span(terms).subspan(at + 1, std::min(is_no ? 2 * reach : reach, terms.size() - at - 1));
    const Term* thing = find_first(ahead, [](const Term& each) {
      return each.is_any({Sense::gpu, Sense::device, Sense::driver, Sense::stop, Sense::code, Sense::link});
    });
    if (is_no && thing != nullptr && thing->is_any({Sense::gpu, Sense::device, Sense::driver})) {
      terms[at].sense = Sense::missing;
      continue;
    }
    Term* verb = find_first(
        ahead, [](const Term& each) { return each.sense == Sense::stop || negated(each.sense) != each.sense; });
    // "failed to build" and "cannot compile" say nothing of what a build holds.
    const bool is_inability = terms[at].sense == Sense::failed_to || terms[at].text.starts_with("can") ||
                              terms[at].text.starts_with("unable");
    if (verb != nullptr)
      verb->sense = is_inability && verb->is_any({Sense::built, Sense::code}) ? Sense::hindered : negated(verb->sense);
  }
}

}  // namespace

bool Senses::any(std::initializer_list<Sense> senses) const {
  return std::ranges::any_of(senses, [&](Sense each) { return has(each); });
}

bool Term::is_any(std::initializer_list<Sense> senses) const { return includes(senses, sense); }

Sense sense_named(std::string_view name) {
  static const std::vector<std::string_view> names = split(sense_names, " ");
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::logic_error(text("there is no sense {}", name));
  return static_cast<Sense>(found - names.begin());
}

Sentence sentence_of(std::string_view line, std::string_view lowered) {
  Sentence sentence = Tokenizer(line, lowered).run();
  std::vector<Term> terms;
  for (std::span<const Term> rest = sentence.terms; !rest.empty();) {
    Term term = rest.front();
    const Phrase* phrase = term.sense == Sense::other ? phrase_at(rest) : nullptr;
    const std::size_t length = phrase != nullptr ? phrase->words.size() : 1;
    if (term.sense == Sense::other) {
      term.text = lowered.substr(term.offset, rest[length - 1].end() - term.offset);
      term.sense = phrase != nullptr ? phrase->sense : sense_of_compound(term.text);
      term.value = phrase != nullptr ? phrase->value : "";
      if (term.sense >= Sense::negation && term.sense < Sense::status && is_in_a_name(term, line))
        term.sense = Sense::other;
    }
    if (term.sense != Sense::filler) terms.push_back(term);
    rest = rest.subspan(length);
  }
  apply_negations(terms);
  sentence.terms = std::move(terms);
  return sentence;
}

}  // namespace gpuarch::doctor
