// An entry's lines are a checksum, when it was written, the answer, and the files that it rests on. The checksum covers
// the other lines, those files' identities and the key. The key is not stored, as it holds the values of variables.

#include "probe/cache.hpp"

#include <algorithm>
#include <span>

#include "machine/machine.hpp"
#include "machine/snapshot.hpp"
#include "os/identity.hpp"
#include "os/parallel.hpp"
#include "os/private_folder.hpp"
#include "probe/cache_key.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

namespace gpuarch::probe {
namespace {

/// For what no key can see, such as the compiler behind a wrapper script.
constexpr std::chrono::seconds lifetime{300};
constexpr std::size_t most_entries = 256;
constexpr std::size_t largest_entry = std::size_t{64} << 10;

std::string digest(const std::string& content) { return text("{:016x}", std::hash<std::string>{}(content)); }

bool is_a_result(const Machine& answer) {
  return std::ranges::none_of(answer.drivers, has_failed) &&
         std::ranges::all_of(answer.compilers, [](const Compiler& compiler) {
           return compiler.error.empty() && compiler.targets_error.empty();
         });
}

using Time = std::chrono::system_clock::time_point;

/// Nothing if a file cannot be looked at, or has changed since `settled`.
template <class Paths>
std::optional<std::string> checksum(const std::string& key, std::string_view body, const Paths& files,
                                    Time settled = Time::max()) {
  std::string covered = key + std::string(body);
  for (const auto& file : files) {
    const auto identity = os::identity_of(std::string(file));
    if (!identity || identity->changed > settled) return std::nullopt;
    covered += identity->text + "\n";
  }
  return digest(covered);
}

class Cache {
 public:
  std::optional<Machine> recall(const std::string& key) const {
    const std::string entry = folder_.read(digest(key)).value_or("");
    const auto lines = split(entry, "\n");
    if (lines.size() < 3) return std::nullopt;
    const auto age = os::time_since_boot() - std::chrono::seconds(parse_int(lines[1]).value_or(0));
    if (age.count() < 0 || age >= lifetime) return std::nullopt;
    if (checksum(key, std::string_view(entry).substr(lines[0].size()), std::span(lines).subspan(3)) != lines[0])
      return std::nullopt;
    return parse_snapshot(lines[2]);
  }

  void keep(const std::string& key, const Machine& answer, const Options& options, Time asked) {
    const auto files =
        answer.drivers.empty() ? std::vector<std::string>{} : driver_files(answer.drivers.front(), options);
    const std::string body =
        text("\n{}\n{}\n{}\n", os::time_since_boot().count(), exact_snapshot(answer), join(files, "\n"));
    const auto sum = checksum(key, body, files, asked);
    if (!is_a_result(answer) || !sum || body.size() > largest_entry) return folder_.remove(digest(key));
    folder_.write(digest(key), *sum + body);
    folder_.keep_newest(most_entries);
  }

 private:
  os::PrivateFolder folder_{cache_folder()};
};

std::optional<std::string> whole_key(const std::optional<std::string>& surroundings, const Question& question) {
  const auto own = surroundings ? question.key() : std::nullopt;
  return own ? std::optional(*surroundings + *own) : std::nullopt;
}

}  // namespace

std::vector<Machine> answers_to(const std::vector<Question>& questions, const Options& options) {
  if (options.caching != Caching::off && !options.surroundings) options.surroundings = surroundings_key(options);
  const auto& surroundings = options.surroundings;
  if (!surroundings) return os::side_by_side(questions, [](const Question& question) { return question.ask(); });

  Cache cache;
  std::vector<Machine> answers(questions.size());
  std::vector<std::optional<std::string>> keys;
  std::vector<std::size_t> missing;
  for (const Question& question : questions) {
    const auto& key = keys.emplace_back(whole_key(surroundings, question));
    auto recalled = key && options.caching == Caching::reuse ? cache.recall(*key) : std::nullopt;
    if (recalled) {
      answers[keys.size() - 1] = std::move(*recalled);
    } else {
      missing.push_back(keys.size() - 1);
    }
  }
  if (missing.empty()) return answers;

  const auto asked = std::chrono::system_clock::now();
  std::vector<Machine> fresh =
      os::side_by_side(missing, [&](std::size_t position) { return questions[position].ask(); });
  // If anything changed meanwhile, the answer may be from before the change or after it.
  const auto surroundings_now = surroundings_key(options);
  for (std::size_t each = 0; each < missing.size(); ++each) {
    const std::size_t position = missing[each];
    answers[position] = std::move(fresh[each]);
    if (keys[position] && keys[position] == whole_key(surroundings_now, questions[position]))
      cache.keep(*keys[position], answers[position], options, asked);
  }
  return answers;
}

}  // namespace gpuarch::probe
