#include "support/format.hpp"
#include "support/quote.hpp"
#include "targets/vendors.hpp"
#include "tools/cmake_syntax.hpp"

namespace gpuarch::known {
namespace {

Dialect cmake_dialect(Backend backend, const ListSyntax& syntax, const CompilerUse& compiler) {
  Dialect dialect = list_dialect(backend, syntax, compiler);
  dialect.read = [=](std::string_view value) { return read_cmake_list(value, syntax, backend); };
  dialect.takes_compilers_default = true;
  return dialect;
}

// It ignores its variable once it has a cache.
std::string cmake_advice(const Flags& flags, const ShellSyntax& shell) {
  return "# configure with " +
         shell.option(text("-DCMAKE_{}_ARCHITECTURES", vendor_of(flags.plan.backend).language), flags.text);
}

}  // namespace

Tool cmake() {
  Dialect cuda =
      cmake_dialect(Backend::cuda, cmake_cuda_list(), {CompilerKind::nvcc, {"CUDACXX", "PATH", "CUDA_PATH"}, true});
  cuda.variables = {{"CUDAARCHS"}};
  cuda.cache_entries = {"CMAKE_CUDA_ARCHITECTURES"};
  cuda.looks_for_gpus = false;
  // For HIP it reads no variable, and wants the clang that hipcc wraps, so hipcc answers for it.
  Dialect rocm = cmake_dialect(Backend::rocm, amd_list(";"), {CompilerKind::hipcc, {"HIPCXX", "PATH"}, true});
  rocm.cache_entries = {"CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS"};
  return {.name = "cmake",
          .title = "CMake",
          .rank = 50,
          .cuda = cuda,
          .rocm = rocm,
          .detection = {.program = "cmake"},
          .is_common = true,
          .advice = cmake_advice};
}

}  // namespace gpuarch::known
