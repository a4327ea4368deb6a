#include "os/child_groups_posix.hpp"

#include <array>
#include <csignal>
#include <mutex>

namespace gpuarch::os {
namespace {

constexpr std::size_t most_children = 256;
std::array<std::atomic<int>, most_children> leaders;

void end_children_and_die(int signal) {
  for (const std::atomic<int>& leader : leaders) {
    if (const int group = leader.load(); group != 0) ::kill(-group, SIGKILL);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void take_over_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = end_children_and_die;
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace

ChildGroup::ChildGroup() {
  static std::once_flag once;
  std::call_once(once, take_over_signals);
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
