#include "binary/workers.hpp"

#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace gpuarch::binary {
namespace {

thread_local int reservations_held = 0;

}  // namespace

Workers::Reservation::Reservation(Workers& workers, std::uint64_t bytes) : workers_(workers), bytes_(bytes) {
  constexpr std::uint64_t room = 88 << 20;
  std::unique_lock lock(workers.memory_mutex_);
  workers.memory_freed_.wait(
      lock, [&] { return reservations_held > 0 || workers.reserved_ == 0 || workers.reserved_ + bytes <= room; });
  workers.reserved_ += bytes;
  ++reservations_held;
}

Workers::Reservation::~Reservation() {
  const std::lock_guard lock(workers_.memory_mutex_);
  workers_.reserved_ -= bytes_;
  --reservations_held;
  workers_.memory_freed_.notify_all();
}

bool Workers::take_thread() {
  int spare = spare_.load();
  while (spare > 0 && !spare_.compare_exchange_weak(spare, spare - 1)) {
  }
  return spare > 0;
}

void Workers::for_each(std::size_t count, bool parallel, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  const auto run = [&](std::size_t index) {
    try {
      work(index);
    } catch (...) {
      next = count;
      const std::lock_guard lock(mutex);
      if (index > failed_index) return;
      failed_index = index;
      failure = std::current_exception();
    }
  };
  const auto help = [&] {
    for (std::size_t index = next++; index < count; index = next++) run(index);
    ++spare_;
  };

  std::vector<std::thread> helpers;
  for (std::size_t index = next++; index < count; index = next++) {
    // Asking before every item lets the last large file take over the threads that other loops are done with.
    while (parallel && next + helpers.size() < count && take_thread()) {
      try {
        helpers.emplace_back(help);
      } catch (const std::system_error&) {
        // A container's limit on threads only makes the work slower.
        parallel = false;
      }
    }
    run(index);
  }
  if (!helpers.empty()) {
    ++spare_;
    for (std::thread& helper : helpers) helper.join();
    --spare_;
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gpuarch::binary
