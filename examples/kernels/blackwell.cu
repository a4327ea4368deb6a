// Assembles for the `a` and `f` targets of Blackwell's data-centre GPUs.

__global__ void blackwell_kernel(int* out) {
  asm volatile("tcgen05.fence::before_thread_sync;");
  *out = 100;
}

void launch_blackwell(int* out) { blackwell_kernel<<<1, 32>>>(out); }
