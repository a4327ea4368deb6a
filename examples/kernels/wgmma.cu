// Assembles for sm_90a alone.

__global__ void wgmma_kernel(int* out) {
  asm volatile("wgmma.fence.sync.aligned;");
  *out = 90;
}

void launch_wgmma(int* out) { wgmma_kernel<<<1, 128>>>(out); }
