#pragma once
// Windows programs, DLLs and objects. The format is in Microsoft's "PE Format" page.

#include <string_view>

#include "binary/host_elf.hpp"

namespace gpuarch::binary {

bool starts_like_pe(std::string_view head);
bool starts_like_coff_object(std::string_view head);

/// Adds the GPU code of a program or DLL, wherever in the file it is.
HostFile read_pe(const Bytes& bytes, const Reading& reading, CodeLedger& ledger);

void read_coff_object(const Bytes& bytes, const Reading& reading, CodeLedger& ledger);

}  // namespace gpuarch::binary
