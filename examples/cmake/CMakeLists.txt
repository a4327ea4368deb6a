cmake_minimum_required(VERSION 3.22)
project(kernels LANGUAGES CXX)

find_package(gpuarch REQUIRED)
gpuarch_set_architectures(LANGUAGES CUDA)
enable_language(CUDA)

add_library(kernels ../kernels/general.cu)
gpuarch_target_architectures(kernels BUILDABLE)
gpuarch_target_architectures(kernels SOURCES ../kernels/wgmma.cu BUILDABLE NEEDS wgmma RESULT wgmma)
gpuarch_target_architectures(kernels SOURCES ../kernels/blackwell.cu BUILDABLE SUPPORTS 10.0f 10.0a RESULT blackwell)

if(wgmma)
  target_compile_definitions(kernels PUBLIC HAVE_WGMMA)
endif()
if(blackwell)
  target_compile_definitions(kernels PUBLIC HAVE_BLACKWELL)
endif()
