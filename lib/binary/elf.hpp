#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "binary/bytes.hpp"
#include "binary/section.hpp"

namespace gpuarch::binary {

inline constexpr std::string_view elf_magic = "\177ELF";

struct ElfTable {
  std::uint64_t offset = 0;
  std::uint64_t entry_size = 0;
  std::uint64_t count = 0;
};

struct ElfHeader {
  bool wide = true;
  bool big_endian = false;
  std::uint64_t abi_version = 0;
  std::uint64_t type = 0;
  std::uint64_t machine = 0;
  std::uint64_t flags = 0;
  ElfTable segments;
  ElfTable sections;
  std::uint64_t names_index = 0;

  bool relocatable() const { return type == 1; }
  bool is_nvidia() const { return machine == 190; }
  bool is_amd() const { return machine == 224; }
};

struct ElfSegment {
  enum Type : std::uint64_t { load = 1, dynamic = 2, interpreter = 3 };

  std::uint64_t type, offset, address, size;
};

ElfHeader read_elf_header(const Bytes& bytes);

struct ElfLayout {
  std::vector<Section> sections;
  std::uint64_t size = 0;  ///< Where the last table or section ends.
};

/// Throws `Malformed` unless all that the headers describe lies inside the bytes.
ElfLayout read_elf_layout(const Bytes& bytes, const ElfHeader& header);

std::vector<ElfSegment> read_elf_segments(const Bytes& bytes, const ElfHeader& header);

}  // namespace gpuarch::binary
