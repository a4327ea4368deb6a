#include "tools/cmake_syntax.hpp"

namespace gpuarch::known {
namespace {

/// It copies the targets into an entry of its own on the first run, and from then on heeds that alone. Before GROMACS
/// 2026 they were two lists of numbers.
Asked read_gromacs_cuda(std::string_view flags) {
  auto values = cache_options(flags);
  const std::string& own = values["GMX_CUDA_ARCHITECTURES"];
  if (!own.empty()) return read_cmake_list(own, cmake_cuda_list(), Backend::cuda);
  Asked asked = ListSyntax{";", {"{number}"}}.read(values["GMX_CUDA_TARGET_SM"], Backend::cuda);
  const Asked ptx = ListSyntax{";", {}, {}, {"{number}"}}.read(values["GMX_CUDA_TARGET_COMPUTE"], Backend::cuda);
  append(asked.codes, ptx.codes);
  append(asked.malformed, ptx.malformed);
  asked.codes = sorted_unique(asked.codes);
  if (!asked.is_silent()) return asked;
  return read_cmake_list(values["CMAKE_CUDA_ARCHITECTURES"], cmake_cuda_list(), Backend::cuda);
}

Asked read_gromacs_hip(std::string_view flags) {
  return amd_list(",;").read(cache_options(flags)["GMX_HIP_TARGET_ARCH"], Backend::rocm);
}

Dialect gromacs_dialect(Backend backend, ListSyntax syntax, std::string_view option, const CompilerUse& compiler) {
  syntax.prefix = option;
  Dialect dialect = list_dialect(backend, syntax, compiler);
  // Not every CMake takes `f`, and GROMACS reads the warp size off an AMD chip's name.
  dialect.limits.takes = [](const Target& target) { return is_bare_chip(target) && target.variant != Variant::family; };
  dialect.limits.plain_only = true;
  dialect.prints_cache_options = true;
  dialect.looks_for_gpus = false;
  return dialect;
}

}  // namespace

// From cmake/gmxManageCuda.cmake and the HIP files beside it, August 2026.
Tool gromacs() {
  Dialect cuda =
      gromacs_dialect(Backend::cuda, cmake_cuda_list(),
                      "-DCMAKE_CUDA_ARCHITECTURES=", {CompilerKind::nvcc, {"CUDAToolkit_ROOT", "PATH"}, true});
  cuda.read = read_gromacs_cuda;
  cuda.cache_entries = {"GMX_CUDA_ARCHITECTURES", "GMX_CUDA_TARGET_SM", "GMX_CUDA_TARGET_COMPUTE"};
  Dialect rocm = gromacs_dialect(Backend::rocm, amd_list(","),
                                 "-DGMX_HIP_TARGET_ARCH=", {CompilerKind::hipcc, {"ROCM_PATH", "PATH"}, true});
  rocm.read = read_gromacs_hip;
  rocm.cache_entries = {"GMX_HIP_TARGET_ARCH"};
  return {.name = "gromacs", .title = "GROMACS", .rank = 180, .cuda = cuda, .rocm = rocm};
}

}  // namespace gpuarch::known
