#pragma once

#include <atomic>

namespace gpuarch::os {

/// A child's process group, which Ctrl-C does not reach. While this lives, a signal that ends us ends that too.
class ChildGroup {
 public:
  /// Takes over those signals that are neither handled nor ignored.
  ChildGroup();
  ChildGroup(const ChildGroup&) = delete;
  ChildGroup& operator=(const ChildGroup&) = delete;
  ~ChildGroup();

  void watch(int leader);

 private:
  std::atomic<int>* slot_ = nullptr;
};

}  // namespace gpuarch::os
