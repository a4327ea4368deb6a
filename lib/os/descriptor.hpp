#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace gpuarch::os {

/// An open file descriptor, closed when this goes. Negative for none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  /// These give none if they fail, and `errno` says why.
  static Descriptor for_reading(const std::string& path);
  static Descriptor for_standard_input();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  /// How many bytes it read, which is zero only at the end. Nothing if it fails, and `errno` says why.
  std::optional<std::size_t> read(std::span<char> into) const;

 private:
  int number_;
};

}  // namespace gpuarch::os
