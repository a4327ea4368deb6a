// Runs on any GPU.

__global__ void general_kernel(int* out) { *out = __popc(0b111); }

void launch_general(int* out) { general_kernel<<<1, 1>>>(out); }
