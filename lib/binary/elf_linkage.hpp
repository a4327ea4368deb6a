#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "binary/bytes.hpp"
#include "binary/elf.hpp"
#include "gpuarch/inspect.hpp"

namespace gpuarch::binary {

/// What the loader reads: the segments, and the tags and values of the dynamic one.
struct DynamicTable {
  std::vector<ElfSegment> segments;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> entries;
};

/// Where the dynamic segment is, if finding that out takes only the start of the file; otherwise past the end.
std::uint64_t dynamic_offset(const Bytes& bytes, const ElfHeader& header, std::vector<ElfSegment>& segments);

void read_dynamic_table(const Bytes& bytes, const ElfHeader& header, DynamicTable& table);

Linkage read_elf_linkage(const Bytes& bytes, const ElfHeader& header, const DynamicTable& table);

}  // namespace gpuarch::binary
