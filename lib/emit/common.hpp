#pragma once
// The list of tools, and what their files share.

#include "emit/tool.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "targets/names.hpp"

namespace gpuarch::emit {

Tool nvcc();
Tool nvrtc();
Tool clang();
Tool hipcc();
Tool cmake();
Tool torch();
Tool tvm();
Tool tilelang();
Tool tvm_ffi();
Tool triton();
Tool xla();
Tool kokkos();
Tool nvhpc();

/// How the Python tools find their compilers.
CompilerUse nvcc_of_cuda_home();
CompilerUse hipcc_of_rocm_home();

/// Throws ToolRefusal, as bad input, if the plan has several.
void require_one_target(const Plan& plan, std::string_view tool);

/// The catalog's entry for a tool that takes a fixed list of targets; null if the target is not on it.
const catalog::ToolTarget* listed_target(std::string_view tool, const Target& target);

/// Throws ToolRefusal for an architecture that the catalog lacks, as a wrong size makes wrong kernels.
int warp_size(const Arch& arch, std::string_view tool);

/// clang's `--offload-arch` flags, which hipcc takes too.
std::string offload_flags(const Plan& plan);

}  // namespace gpuarch::emit
