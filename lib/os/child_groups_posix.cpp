#include "os/child_groups_posix.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

namespace gpuarch::os {
namespace {

constexpr std::size_t most_children = 256;
std::array<std::atomic<int>, most_children> leaders;
/// Children that may be running, though their ids are not known yet.
std::atomic<int> starting;
std::atomic<int> fatal_signal;

[[noreturn]] void end_children_and_die(int signal) {
  for (const std::atomic<int>& leader : leaders) {
    if (const int group = leader.load(); group != 0) ::kill(-group, SIGKILL);
  }
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  // The kernel spares a container's first process.
  ::_exit(128 + signal);
}

void on_signal(int signal) {
  fatal_signal = signal;
  if (starting == 0) end_children_and_die(signal);
}

void take_over_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace

ChildGroup::ChildGroup(const std::function<int()>& start) {
  static std::once_flag once;
  std::call_once(once, take_over_signals);
  ++starting;
  if (const int leader = fatal_signal == 0 ? start() : 0; leader != 0) watch(leader);
  // After a signal, the last thread to get here ends all, and the others wait for that.
  if (--starting == 0 && fatal_signal != 0) end_children_and_die(fatal_signal);
  while (fatal_signal != 0) ::pause();
}

ChildGroup::~ChildGroup() {
  if (slot_ != nullptr) *slot_ = 0;
}

void ChildGroup::watch(int leader) {
  for (std::atomic<int>& slot : leaders) {
    if (int free = 0; slot.compare_exchange_strong(free, leader)) {
      slot_ = &slot;
      return;
    }
  }
}

}  // namespace gpuarch::os
