#pragma once
// Tells packages apart by their first bytes.

#include <string_view>

namespace gpuarch::package {

enum class Packaging { none, zip, tar, compressed, deb, rpm };

/// Throws `Malformed` for a package that gpuarch knows and cannot read.
Packaging packaging_of(std::string_view path, std::string_view head);

/// For the oldest tar files and for empty ones, which have no magic number.
bool is_named_as_tar(std::string_view path);

/// Whether a path names a GPU, as `TensileLibrary_gfx90a.dat` and `sm_90/table.bin` do.
bool names_a_gpu(std::string_view path);

}  // namespace gpuarch::package
