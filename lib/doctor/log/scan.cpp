#include "doctor/log/scan.hpp"

#include <algorithm>
#include <unordered_map>

#include "doctor/log/lines.hpp"
#include "doctor/log/sieve.hpp"
#include "gpuarch/error.hpp"
#include "os/files.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::doctor {
namespace {

constexpr std::size_t most_symptoms = 2000;
constexpr std::size_t most_asides = 500;
constexpr std::size_t most_per_pattern = 32;
constexpr std::size_t most_names = 256;
constexpr std::size_t none = std::string_view::npos;

/// Reading is far slower than glancing, so each kind of line may take only so many bytes, and a share of the log.
class Allowance {
 public:
  bool covers(std::size_t size, std::uint64_t log_size) {
    constexpr std::uint64_t free_bytes = std::uint64_t{3} << 20;
    constexpr std::uint64_t share = 512;
    constexpr std::uint64_t least_cost = 64;
    if (spent_ > free_bytes + log_size / share) return false;
    spent_ += std::max<std::uint64_t>(size, least_cost);
    return true;
  }

 private:
  std::uint64_t spent_ = 0;
};

/// torch passes every extension's call through these.
bool only_dispatches(std::string_view path) {
  constexpr std::string_view names[] = {"_ops.py", "function.py", "module.py", "_contextlib.py", "custom_ops.py"};
  return package_in_path(path) == "torch" && includes(names, last_name_in(path));
}

bool is_same_message(const Statement& one, const Statement& other) {
  if (one.pattern != other.pattern || one.senses != other.senses) return false;
  // What such an error means is in the line after it.
  if (one.pattern != nullptr && one.pattern->meaning == "undeclared") return one.line == other.line;
  return static_cast<const LineFacts&>(one) == other;
}

class Scanner {
 public:
  explicit Scanner(std::string name) : log_{std::move(name)} {}

  void take(const Passage& passage) {
    constexpr std::size_t longest_sequel = 200;
    size_ += passage.text.size();
    if (awaits_sequel_ != none) log_.statements[awaits_sequel_].sequel = trim(passage.text.substr(0, longest_sequel));
    awaits_sequel_ = none;
    const Glance glance = sieve_.glance(passage.text);
    if (glance.has_failure) note_failure(passage.line_number);
    const std::size_t position = glance.worth_reading ? statement_of(passage, glance.shape) : none;
    const bool was_counted = passage.overlaps && position == previous_;
    if (position != none && !was_counted) ++log_.statements[position].count;
    previous_ = position;
    const bool is_candidate = passage.text.ends_with("because:");
    log_.candidates += is_candidate ? 1 : 0;
    in_candidate_ = is_candidate || (in_candidate_ && passage.text.starts_with("  "));
    after_heading_ = glance.has_failure && passage.text.ends_with(':');
    after_cmake_error_ = after_heading_ && contains(passage.text, "CMake Error");
  }

  Log finish(std::uint64_t lines) && {
    log_.lines = lines;
    return std::move(log_);
  }

 private:
  void note_failure(std::uint64_t line_number) {
    constexpr std::uint64_t reach = 40;
    log_.has_failure = true;
    for (; before_failure_ < log_.statements.size(); ++before_failure_) {
      Statement& earlier = log_.statements[before_failure_];
      earlier.failure_follows = earlier.line_number + reach >= line_number;
    }
  }

  /// Once the allowance for repeats is spent, a line is taken to state what the last of its shape did.
  std::size_t statement_of(const Passage& passage, std::uint64_t shape) {
    const auto known = shapes_.find(shape);
    if (known != shapes_.end()) {
      if (repeats_.covers(passage.text.size(), size_)) known->second = read(passage);
      return known->second;
    }
    if (!novelties_.covers(passage.text.size(), size_)) {
      ++log_.unread;
      return none;
    }
    constexpr std::size_t most_shapes = 100'000;
    if (shapes_.size() == most_shapes) shapes_.clear();
    return shapes_[shape] = read(passage);
  }

  std::size_t read(const Passage& passage) {
    constexpr std::uint64_t traceback_reach = 12;
    LineReading reading = read_line(passage.text);
    Statement& statement = reading.statement;
    if (reading.builder != nullptr) add_once(log_.builders, reading.builder);
    for (const std::string_view path : reading.paths) note_path(path, passage.line_number);
    if (!statement.is_symptom() && statement.mentions.empty()) return none;
    if (after_heading_ && statement.tone == Tone::plain) statement.tone = Tone::failure;
    if (after_cmake_error_) statement.senses.add(Sense::compile_error);
    statement.is_of_candidate = in_candidate_ && passage.text.starts_with("  ");
    if (frame_line_ + traceback_reach >= passage.line_number) statement.package = frame_package_;
    statement.line_number = passage.line_number;
    statement.count = 0;
    return keep(std::move(statement));
  }

  void note_path(std::string_view path, std::uint64_t line_number) {
    const std::string_view package = package_in_path(path);
    if (!package.empty() && log_.packages.size() < most_names) add_once(log_.packages, std::string(package));
    if (const auto toolkit = toolkit_in_path(path)) add_once(log_.toolkits, *toolkit);
    if ((path.ends_with(".py") || !package.empty()) && !only_dispatches(path)) frame_package_ = package;
    if (path.ends_with(".py") || !package.empty()) frame_line_ = line_number;
    std::erase(log_.files, path);
    if (log_.files.size() == most_names) log_.files.erase(log_.files.begin());
    log_.files.emplace_back(path);
  }

  std::size_t keep(Statement statement) {
    std::vector<Statement>& all = log_.statements;
    const Statement* same = find_first(all, [&](const Statement& each) { return is_same_message(each, statement); });
    if (same != nullptr) return static_cast<std::size_t>(same - all.data());
    if (statement.pattern != nullptr) {
      if (++per_pattern_[statement.pattern] > most_per_pattern) return none;
    } else if (!statement.is_symptom()) {
      if (++asides_ > most_asides) return none;
    } else if (++(statement.error != nullptr ? errors_ : complaints_) > most_symptoms) {
      ++log_.unread;
      return none;
    }
    all.push_back(std::move(statement));
    return awaits_sequel_ = all.size() - 1;
  }

  Log log_;
  Sieve sieve_;
  std::unordered_map<std::uint64_t, std::size_t> shapes_;
  Allowance repeats_;
  Allowance novelties_;
  std::unordered_map<const LogPattern*, std::size_t> per_pattern_;
  std::size_t asides_ = 0;
  std::size_t errors_ = 0;
  std::size_t complaints_ = 0;
  std::uint64_t size_ = 0;
  std::size_t previous_ = none;
  std::size_t awaits_sequel_ = none;
  std::size_t before_failure_ = 0;  ///< How many statements came before the last failure.
  bool after_heading_ = false;      ///< The line before was like `CMake Error at a.cmake:1 (message):`.
  bool after_cmake_error_ = false;
  bool in_candidate_ = false;
  std::string frame_package_;
  std::uint64_t frame_line_ = 0;
};

}  // namespace

std::string_view package_in_path(std::string_view path) {
  for (const std::string_view folder : {"site-packages", "dist-packages"}) {
    std::string_view rest = after(path, folder, "");
    rest.remove_prefix(std::min(rest.find_first_not_of("/\\"), rest.size()));
    if (!rest.empty()) return rest.substr(0, rest.find_first_of("/\\.-"));
  }
  return {};
}

Log scan_log(const std::string& path) {
  constexpr std::string_view compressed[] = {"\x1f\x8b", "PK\x03\x04", "\x28\xb5\x2f\xfd", "\xfd\x37zXZ"};
  os::Input input(path);
  std::string_view piece = input.read();
  if (std::ranges::any_of(compressed, [&](std::string_view magic) { return piece.starts_with(magic); })) {
    throw Error(Failure::bad_input, text("the log {} is compressed", input.name()),
                "unpack it into a pipe: zcat FILE | gpuarch doctor --log -");
  }
  Scanner scanner(input.name());
  LineCutter cutter([&](const Passage& passage) { scanner.take(passage); });
  for (; !piece.empty(); piece = input.read()) cutter.feed(piece);
  const std::uint64_t lines = cutter.finish();
  return std::move(scanner).finish(lines);
}

}  // namespace gpuarch::doctor
