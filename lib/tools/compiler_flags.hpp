#pragma once
// The architecture flags of nvcc and clang, which other tools pass on.

#include "tools/tool.hpp"

namespace gpuarch {

/// `arch=compute_90a,code=sm_90a` for each code, after the option.
std::vector<std::string> gencodes(const Plan& plan, std::string_view option);
/// The flags of nvcc itself.
std::string nvcc_flags(const Plan& plan);

/// From `-gencode`, `-arch` and `-code`.
Asked read_nvcc_flags(const std::vector<std::string>& words);
/// The rest of a line of nvcc's flags, each as it was typed.
std::string without_nvcc_targets(std::string_view flags);

/// From `--offload-arch` and its older names.
Asked read_clang_flags(const std::vector<std::string>& words);
/// clang's way with either vendor, which is hipcc's too.
Dialect offload_dialect(CompilerUse compiler);

}  // namespace gpuarch
