#pragma once
// ROCm's kpack files, which hold the HIP code that was split from libraries. The format is in ROCm/rocm-kpack.

#include <string_view>

#include "binary/budget.hpp"
#include "binary/bytes.hpp"
#include "binary/ledger.hpp"

namespace gpuarch::binary {

inline constexpr std::string_view kpack_magic = "KPAK";

/// Adds one container for each bundle that was split, from the table of contents alone.
void read_kpack(const Bytes& bytes, Budget& budget, CodeLedger& ledger);

}  // namespace gpuarch::binary
