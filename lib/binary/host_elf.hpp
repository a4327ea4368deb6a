#pragma once

#include <optional>

#include "binary/elf.hpp"
#include "binary/ledger.hpp"
#include "binary/reading.hpp"

namespace gpuarch::binary {

/// What a file for the host's processor is, apart from its GPU code.
struct HostFile {
  FileFormat format = FileFormat::unknown;
  std::optional<Linkage> linkage = {};
};

/// Adds the GPU code of an executable, shared library or object, wherever in the file it is.
HostFile read_host_elf(const Bytes& bytes, const ElfHeader& header, const Reading& reading, CodeLedger& ledger);

}  // namespace gpuarch::binary
