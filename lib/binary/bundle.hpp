#pragma once
// Clang's offload bundles, which hold HIP code. The format is in Clang's "Clang Offload Bundler" guide.

#include <string_view>

#include "binary/budget.hpp"
#include "binary/bytes.hpp"
#include "binary/container.hpp"

namespace gpuarch::binary {

inline constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view compressed_bundle_magic = "CCOB";
inline constexpr std::string_view bitcode_magic = "BC\xc0\xde";

/// The bundle at the start of the bytes, from its table alone.
Container read_bundle_table(const Bytes& bytes);

/// The same, with the version of its code objects.
Container read_bundle(const Bytes& bytes);

/// The compressed bundle at the start of the bytes. Of a large one, only the start is decompressed.
Container read_compressed_bundle(const Bytes& bytes, Budget& budget);

/// Adds the code that an id such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-` names. The host's entry adds nothing.
void add_bundle_entry(Container& bundle, std::string_view id, std::uint64_t size, CodeKind kind);

}  // namespace gpuarch::binary
