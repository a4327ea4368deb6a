#pragma once
// Names for what a report holds.

#include <string>
#include <string_view>
#include <vector>

#include "gpuarch/inspect.hpp"

namespace gpuarch::binary {

/// `cubin`, `ptx`, `lto`, `amdgpu` or `spirv`.
std::string kind_name(const Code& code);

/// `sm_90a`, `gfx90a:xnack-`, `amdgcnspirv`.
std::string target_name(const Code& code);

/// The distinct names of all that a file has, in order.
std::vector<std::string> code_names(const FileReport& file);

/// A library's name without the hash that a wheel adds: `libcudart.so.13` for `libcudart-4a0b5c81.so.13`.
std::string original_library_name(std::string_view name);

}  // namespace gpuarch::binary
