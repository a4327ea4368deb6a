#pragma once
// Each vendor's words, paths and variables. Code that differs by more than these is a `switch` on the backend.

#include <string_view>

#include "gpuarch/machine.hpp"

namespace gpuarch {

struct Vendor {
  Backend backend;
  std::string_view option;        ///< As `--backend` and the JSON name it.
  std::string_view name;          ///< `NVIDIA`.
  std::string_view toolkit;       ///< `CUDA`, `ROCm`.
  std::string_view language;      ///< `CUDA`, `HIP`. The versions of drivers and runtimes are this one's.
  std::string_view runtime;       ///< What we call the library that loads code.
  std::string_view arch_prefix;   ///< `sm_`.
  std::string_view machine_code;  ///< `cubin`.
  std::string_view container;     ///< What holds one source's code for several targets.
  bool has_ptx;

  CompilerKind compiler;
  std::string_view compiler_variable;  ///< Names the compiler to CMake.
  std::string_view home_variable;      ///< Names the toolkit's folder.
  std::string_view other_home_variable;
  std::string_view visibility_variables;  ///< Split by spaces, in the order in which they narrow the GPUs.

  std::string_view pci_vendor;
  std::string_view kernel_driver;
  std::string_view kernel_log_tag;
  std::string_view kernel_state;           ///< A file that changes when the kernel's driver or its GPUs do.
  std::string_view open_module_from = {};  ///< The first architecture that only the open kernel module drives.
  std::string_view control_node;
  std::string_view node_folder;  ///< Further device nodes.

  // What gives a container the GPUs.
  std::string_view docker_options;
  std::string_view podman_options;
  std::string_view apptainer_option;
  std::string_view kubernetes_resource;
};

inline constexpr Vendor vendors[] = {
    {.backend = Backend::cuda,
     .option = "cuda",
     .name = "NVIDIA",
     .toolkit = "CUDA",
     .language = "CUDA",
     .runtime = "driver",
     .arch_prefix = "sm_",
     .machine_code = "cubin",
     .container = "fatbin",
     .has_ptx = true,
     .compiler = CompilerKind::nvcc,
     .compiler_variable = "CUDACXX",
     .home_variable = "CUDA_HOME",
     .other_home_variable = "CUDA_PATH",
     .visibility_variables = "CUDA_VISIBLE_DEVICES",
     .pci_vendor = "0x10de",
     .kernel_driver = "nvidia",
     .kernel_log_tag = "nvrm",
     .kernel_state = "/proc/driver/nvidia/version",
     .open_module_from = "sm_100",
     .control_node = "/dev/nvidiactl",
     .node_folder = "/dev/nvidia-caps",
     .docker_options = "--gpus all",
     .podman_options = "--device nvidia.com/gpu=all",
     .apptainer_option = "--nv",
     .kubernetes_resource = "nvidia.com/gpu"},
    {.backend = Backend::rocm,
     .option = "rocm",
     .name = "AMD",
     .toolkit = "ROCm",
     .language = "HIP",
     .runtime = "runtime",
     .arch_prefix = "gfx",
     .machine_code = "amdgpu",
     .container = "bundle",
     .has_ptx = false,
     .compiler = CompilerKind::hipcc,
     .compiler_variable = "HIPCXX",
     .home_variable = "ROCM_PATH",
     .other_home_variable = "ROCM_HOME",
     .visibility_variables = "ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES",
     .pci_vendor = "0x1002",
     .kernel_driver = "amdgpu",
     .kernel_log_tag = "amdgpu",
     .kernel_state = "/sys/class/kfd/kfd/topology/generation_id",
     .control_node = "/dev/kfd",
     .node_folder = "/dev/dri",
     .docker_options = "--device /dev/kfd --device /dev/dri",
     .podman_options = "--device /dev/kfd --device /dev/dri",
     .apptainer_option = "--rocm",
     .kubernetes_resource = "amd.com/gpu"},
};

inline constexpr Backend backends[] = {Backend::cuda, Backend::rocm};

constexpr const Vendor& vendor_of(Backend backend) { return vendors[static_cast<int>(backend)]; }
constexpr const Vendor& vendor_of(const Target& target) { return vendor_of(target.arch.backend); }

}  // namespace gpuarch
