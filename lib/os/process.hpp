#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace gpuarch::os {

/// How long children may take. One value serves all the children that make up one answer.
struct Deadline {
  std::chrono::duration<double> allowed;
  /// Told once, with its title, when a child has taken three seconds. Called from any thread.
  std::function<void(const std::string&)> on_slow = {};
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  std::chrono::steady_clock::duration spent() const { return std::chrono::steady_clock::now() - start; }
  bool has_passed() const { return spent() >= allowed; }
};

/// One wait under a deadline, which must outlive it.
class Wait {
 public:
  Wait(const Deadline& deadline, std::string title) : deadline_(deadline), title_(std::move(title)) {}

  /// Also tells `on_slow`, when that is due.
  bool may_go_on() {
    constexpr std::chrono::seconds slow{3};
    if (deadline_.has_passed()) return false;
    if (deadline_.on_slow && deadline_.spent() >= slow && !std::exchange(told_, true)) deadline_.on_slow(title_);
    return true;
  }

 private:
  const Deadline& deadline_;
  std::string title_;
  bool told_ = false;
};

struct Launch {
  std::string title;
  std::vector<std::string> arguments;       ///< The first is the program's path.
  std::vector<std::string> variables = {};  ///< Changes to ours: `NAME=value` sets one, and `NAME` removes it.
};

struct Outcome {
  enum class End { exited, signalled, timed_out, not_started };
  End end = End::exited;
  int code = 0;        ///< The exit status, signal or errno.
  std::string output;  ///< stdout and stderr together, up to 4 MiB.
  std::string story;   ///< How it ended, to follow its name in a message. Names a child that would not die.

  bool succeeded() const { return end == End::exited && code == 0; }
};

/// Runs a child that shares neither stdin, stdout nor stderr with us. It is killed, with all that it started, at the
/// deadline or when a signal that nobody handles ends us. Safe in a threaded program.
Outcome run(const Launch& launch, const Deadline& deadline);

/// For a helper to call first: it will die with its parent, and what libraries print will go nowhere. Returns the
/// descriptor that now leads to the parent.
int become_helper();

/// Exits with success, and runs no clean-up of any library.
[[noreturn]] void end_at_once();

/// A path that starts this very program, even if its file has been replaced.
std::string own_program();

}  // namespace gpuarch::os
