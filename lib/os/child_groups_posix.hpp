#pragma once

#include <atomic>
#include <functional>

namespace gpuarch::os {

/// A child's process group, which Ctrl-C does not reach. While this lives, a signal that ends us ends that too.
class ChildGroup {
 public:
  /// `start` gives the group's leader, or 0, and must not throw. A signal that comes meanwhile waits for it.
  /// Takes over those signals that are neither handled nor ignored.
  explicit ChildGroup(const std::function<int()>& start);
  ChildGroup(const ChildGroup&) = delete;
  ChildGroup& operator=(const ChildGroup&) = delete;
  ~ChildGroup();

 private:
  void watch(int leader);

  std::atomic<int>* slot_ = nullptr;
};

}  // namespace gpuarch::os
