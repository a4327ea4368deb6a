#include "tools/list_syntax.hpp"

namespace gpuarch::known {

Tool tvm_ffi() {
  constexpr std::string_view blanks = " \t\r\n";
  return {.name = "tvm-ffi",
          .rank = 90,
          .cuda = list_dialect(Backend::cuda, {blanks, {"{dotted}"}}, compiler_of_toolkit_home(Backend::cuda),
                               {{"TVM_FFI_CUDA_ARCH_LIST"}, {.name = "TVM_FFI_GPU_BACKEND", .vendor_word = "cuda"}}),
          .rocm = list_dialect(Backend::rocm, amd_list(blanks), compiler_of_toolkit_home(Backend::rocm),
                               {{"TVM_FFI_ROCM_ARCH_LIST"}, {.name = "TVM_FFI_GPU_BACKEND", .vendor_word = "hip"}}),
          .detection = {.python_package = "tvm_ffi"}};
}

}  // namespace gpuarch::known
