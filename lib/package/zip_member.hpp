#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "package/decompressed.hpp"
#include "package/zip.hpp"

namespace gpuarch::package {

/// The first `size` bytes of a member, or all if it has fewer, at little cost.
std::string member_head(const binary::Bytes& stored, const ZipMember& member, std::uint64_t size,
                        binary::Budget& budget);

/// A member's bytes, in a few megabytes of memory whatever its size.
class OpenZipMember {
 public:
  OpenZipMember(const binary::Bytes& stored, const ZipMember& member, const binary::Reading& reading);

  binary::Bytes bytes() { return inflated_ ? binary::Bytes(*inflated_, member_.size) : stored_; }

  /// Reads what is left, and throws `Unreadable` unless the whole matches its size and CRC.
  void verify();

 private:
  void sum(std::string_view data);

  const ZipMember& member_;
  binary::Bytes stored_;
  std::optional<Decompressed> inflated_;
  unsigned long crc_ = 0;
};

}  // namespace gpuarch::package
