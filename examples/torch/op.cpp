// Makes the kernel that KERNEL names an operator: torch.ops.kernels.wgmma(tensor), after torch.ops.load_library.

#include <ATen/core/Tensor.h>
#include <torch/library.h>

#define LAUNCH(name) C10_CONCATENATE(launch_, name)

void LAUNCH(KERNEL)(int* out);

TORCH_LIBRARY_FRAGMENT(kernels, library) {
  library.def(C10_STRINGIZE(KERNEL), [](const at::Tensor& out) { LAUNCH(KERNEL)(out.data_ptr<int>()); });
}
