// What of files.hpp is the same on every system.

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "gpuarch/error.hpp"
#include "os/files.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"
#include "support/utf16.hpp"

namespace gpuarch::os {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

[[noreturn]] void cannot_read(const std::string& name) {
  throw Error(Failure::bad_input, text("cannot read {}: {}", name, std::generic_category().message(errno)));
}

}  // namespace

Input::Input(const std::string& path) : name_(path == "-" ? "stdin" : printable(path)), buffer_(mebibyte / 16) {
  descriptor_ = path == "-" ? Descriptor::for_standard_input() : Descriptor::for_reading(path);
  if (!descriptor_) cannot_read(name_);
}

std::string_view Input::read() {
  const auto count = descriptor_.read(buffer_);
  if (!count) cannot_read(name_);
  return {buffer_.data(), *count};
}

std::string_view Input::read_text() try {
  decoded_.clear();
  while (decoded_.empty()) {
    const std::string_view piece = read();
    if (encoding_ == Encoding::utf8) return piece;
    undecoded_ += piece;
    if (encoding_ == Encoding::unseen) {
      // A pipe may bring the mark a byte at a time.
      if (undecoded_.size() < 3 && !piece.empty()) continue;
      std::string_view start = undecoded_;
      encoding_ = consume_prefix(start, "\xff\xfe")   ? Encoding::utf16_little
                  : consume_prefix(start, "\xfe\xff") ? Encoding::utf16_big
                                                      : Encoding::utf8;
      if (encoding_ == Encoding::utf8) consume_prefix(start, "\xef\xbb\xbf");
      undecoded_.erase(0, undecoded_.size() - start.size());
    }
    decoded_ = encoding_ == Encoding::utf8 ? std::exchange(undecoded_, {})
                                           : take_utf16(undecoded_, encoding_ == Encoding::utf16_big);
    if (!piece.empty()) continue;
    if (!undecoded_.empty())
      throw Error(Failure::bad_input, name_ + " is UTF-16, and ends in the middle of a character");
    break;
  }
  return decoded_;
} catch (const std::system_error&) {
  throw Error(Failure::bad_input, name_ + " starts as UTF-16, but does not go on so");
}

std::string Input::read_all(std::size_t limit_mib) {
  std::string all;
  for (std::string_view piece = read_text(); !piece.empty(); piece = read_text()) {
    all += piece;
    if (all.size() > limit_mib * mebibyte) {
      throw Error(Failure::bad_input, text("{} is larger than the limit of {} MiB", name_, limit_mib));
    }
  }
  return all;
}

std::string parent_folder(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::optional<std::string> read_if_possible(const Descriptor& file) {
  if (!file) return std::nullopt;
  std::string all;
  std::array<char, 4096> piece;
  while (all.size() < mebibyte) {
    const auto count = file.read(piece);
    if (!count) return std::nullopt;
    if (*count == 0) break;
    all.append(piece.data(), *count);
  }
  return all;
}

}  // namespace gpuarch::os
