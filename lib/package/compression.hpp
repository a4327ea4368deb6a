#pragma once
// Whole compressed files. libarchive's own filters cannot go back, bound their memory, or check gzip's CRC.

#include <memory>
#include <optional>
#include <string_view>

#include "binary/bytes.hpp"
#include "binary/decoder.hpp"

namespace gpuarch::package {

/// `deflate` is bare, as in a zip file.
enum class Compression { deflate, gzip, xz, bzip2, zstd };

std::optional<Compression> compression_of(std::string_view head);

/// It reads on through streams that were joined end to end.
std::unique_ptr<binary::Decoder> decoder_for(Compression compression, const binary::Bytes& input);

}  // namespace gpuarch::package
