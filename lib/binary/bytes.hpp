#pragma once
// Bounds-checked access to bytes that may be on disk or compressed, so that no file is ever held in memory whole.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gpuarch::binary {

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// Fills `into` from a range that the caller has checked, or throws `Unreadable`.
  virtual void read(std::uint64_t offset, std::span<char> into) = 0;

  /// Whether several threads may read, in any order. If not, going forwards is much the cheaper.
  virtual bool random_access() const = 0;

  /// Says that the next reads stay in this range, and that nothing before it is wanted again.
  virtual void focus(std::uint64_t /*offset*/, std::uint64_t /*size*/) {}
};

class MemorySource final : public Source {
 public:
  explicit MemorySource(std::string_view data) : data_(data) {}
  void read(std::uint64_t offset, std::span<char> into) override { data_.copy(into.data(), into.size(), offset); }
  bool random_access() const override { return true; }

 private:
  std::string_view data_;
};

/// A range of a source, which must outlive it. Going past its end throws `Malformed`, naming `what` was cut short.
class Bytes {
 public:
  Bytes(Source& source, std::uint64_t size) : source_(&source), size_(size) {}

  std::uint64_t size() const { return size_; }
  bool random_access() const { return source_->random_access(); }
  void focus() const { source_->focus(start_, size_); }
  bool holds(std::uint64_t offset, std::uint64_t size) const { return offset <= size_ && size <= size_ - offset; }

  void require(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  Bytes slice(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  Bytes from(std::uint64_t offset) const;

  void read_into(std::uint64_t offset, std::span<char> into) const;
  std::string read(std::uint64_t offset, std::uint64_t size, std::string_view what) const;

  /// The first `size` bytes, or all if there are fewer.
  std::string head(std::uint64_t size) const;

 private:
  Source* source_;
  std::uint64_t start_ = 0;
  std::uint64_t size_;
};

/// The unsigned number of `width` bytes at an offset of a header.
std::uint64_t little_endian(std::string_view header, std::size_t offset, std::size_t width);
std::uint64_t big_endian(std::string_view header, std::size_t offset, std::size_t width);

/// The text from an offset to the next zero byte, `longest` bytes at the most; empty if the offset is outside.
std::string_view c_string(std::string_view table, std::uint64_t offset, std::size_t longest);

}  // namespace gpuarch::binary
