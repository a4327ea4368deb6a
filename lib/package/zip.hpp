#pragma once
// The directory of a zip file, as PKWARE's APPNOTE.TXT has it. libarchive's reader of zip files would bring in a
// cryptography library, and loses names outside ASCII unless the whole process is in a UTF-8 locale.

#include <cstdint>
#include <string>
#include <vector>

#include "binary/budget.hpp"
#include "binary/bytes.hpp"

namespace gpuarch::package {

struct ZipMember {
  std::string name;
  bool deflated = false;
  std::uint64_t offset = 0;  ///< Of its own header.
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  std::string problem;  ///< Why it cannot be read, if the directory already tells.
};

/// The files of a zip or zip64 file, in order of offset. Throws `Malformed` if the directory cannot be read.
std::vector<ZipMember> list_zip(const binary::Bytes& zip, binary::Budget& budget);

/// A member's data as it is stored.
binary::Bytes stored_bytes(const binary::Bytes& zip, const ZipMember& member);

}  // namespace gpuarch::package
