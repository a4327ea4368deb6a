// Prints for each file what the driver says to loading it on the first GPU and running its kernel.

#include <cuda.h>

#include <cstdio>

static CUresult load_and_run(const char* path) {
  CUmodule module;
  CUfunction kernel;
  CUresult status = cuModuleLoad(&module, path);
  if (status == CUDA_SUCCESS) status = cuModuleGetFunction(&kernel, module, "twice");
  if (status == CUDA_SUCCESS) status = cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  return status == CUDA_SUCCESS ? cuCtxSynchronize() : status;
}

int main(int count, char** paths) {
  CUdevice device;
  CUcontext context;
  if (cuInit(0) || cuDeviceGet(&device, 0) || cuDevicePrimaryCtxRetain(&context, device) || cuCtxSetCurrent(context)) {
    return 3;
  }
  for (int index = 1; index < count; ++index) {
    const char* name = "unnamed";
    cuGetErrorName(load_and_run(paths[index]), &name);
    std::puts(name);
  }
}
