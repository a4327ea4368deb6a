#pragma once
// Questions about one file that do not depend on a GPU.

#include <optional>
#include <string_view>

#include "gpuarch/inspect.hpp"

namespace gpuarch::judging {

std::string_view base_name(std::string_view path);
/// `.` for a bare name.
std::string_view folder_of(std::string_view path);

/// Whether it holds kernels, or may: what could not be read counts.
bool has_kernels(const FileReport& file);
bool has_code_for(Backend backend, const FileReport& file);
bool is_other_vendors(Backend backend, const FileReport& file);

/// The CUDA or HIP runtime that it links or is.
std::optional<ToolkitClue> linked_runtime(Backend backend, const FileReport& file);

/// The release that a driver must serve: that of the runtime that it links. A static runtime records no version, but is
/// as new as the newest code that it was linked with.
std::optional<Version> release_needed(Backend backend, const FileReport& file);

}  // namespace gpuarch::judging
