#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "binary/container.hpp"
#include "binary/elf.hpp"

namespace gpuarch::binary {

/// The cubin or AMD code object at the start of the bytes.
Container read_code_object(const Bytes& bytes, const ElfHeader& header);

inline constexpr std::size_t code_object_head = 16;

/// From that many bytes of an AMD code object; nothing for other code.
std::optional<int> code_object_version(std::string_view head);

/// Whether these bytes are a cubin with no kernel and no variable, as nvcc makes of a source with only host code.
bool is_hollow_cubin(const Bytes& bytes);

/// The number that stands for an AMD processor in `e_flags`.
struct AmdProcessor {
  std::string_view name;
  int elf_number;
};

std::span<const AmdProcessor> amd_processors();

}  // namespace gpuarch::binary
