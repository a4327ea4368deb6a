"""Each tool's syntax. For the tools that do not install from a package registry, this is the only test."""

import pytest

SYNTAX = [
    ("nvrtc", "h100", "--gpu-architecture=sm_90a"),
    ("nvrtc", "compute_80", "--gpu-architecture=compute_80"),
    ("clang", "8.0 8.6 --ptx", "--offload-arch=sm_80 --offload-arch=sm_86 --cuda-include-ptx=sm_86"),
    ("hipcc", "gfx11-generic mi300x", "--offload-arch=gfx942 --offload-arch=gfx11-generic -mcode-object-version=6"),
    ("torch", "a100 h100 12.0+PTX", "8.0;9.0a;12.0+PTX"),
    ("torch", "mi250x mi300x", "gfx90a;gfx942"),
    ("tvm", "h100", '{"kind": "cuda", "arch": "sm_90a"}'),
    ("tvm", "gfx1100", '{"kind": "rocm", "mcpu": "gfx1100", "thread_warp_size": 32}'),
    ("tilelang", "mi300x", '{"kind": "hip", "mcpu": "gfx942", "thread_warp_size": 64}'),
    ("tilelang", "b200 b300", '{"kind": "cuda", "arch": "sm_100f", "code": ["sm_100a", "sm_103a"]}'),
    ("tvm-ffi", "l4 h100", "8.9 9.0a"),
    ("TVM_FFI", "mi250x mi300x", "gfx90a gfx942"),
    ("triton", "h100", "cuda:90:32"),
    ("triton", "mi300x", "hip:gfx942:64"),
    ("xla", "a100 9.0a 12.0 --ptx", "sm_80,sm_90a,compute_120"),
    ("xla", "mi250x mi300x", "gfx90a,gfx942"),
    ("kokkos", "h100", "-DKokkos_ARCH_HOPPER90=ON"),
    ("kokkos", "mi300x", "-DKokkos_ARCH_AMD_GFX942=ON"),
    ("kokkos", "mi300a", "-DKokkos_ARCH_AMD_GFX942_APU=ON"),
    ("nvhpc", "a100 h100", "-gpu=cc80,cc90"),
    ("xla", "h100 b200", "sm_90,sm_100"),
    ("kokkos", "gfx1101", "-DKokkos_ARCH_AMD_GFX1101=ON"),
    ("kokkos", "gfx1151", "-DKokkos_ARCH_AMD_GFX1151=ON"),
    ("opencv", "a100 h100 --ptx", "-DCUDA_ARCH_BIN=8.0,9.0 -DCUDA_ARCH_PTX=9.0"),
    ("OpenCV", "compute_80", "-DCUDA_ARCH_BIN= -DCUDA_ARCH_PTX=8.0"),
    ("flash_attn", "a100 h100 b200 --ptx", "80;90;100"),
    ("flash-attention", "mi250x mi300x", "gfx90a;gfx942"),
    ("cupy", "l4 --ptx", "arch=compute_89,code=sm_89;arch=compute_89,code=compute_89"),
    ("cupy", "mi250x mi300x", "gfx90a,gfx942"),
    ("nccl", "a100 h100", "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90"),
    ("gromacs", "a100 h100 --ptx", "-DCMAKE_CUDA_ARCHITECTURES=80-real;90"),
    ("gromacs", "mi250x mi300x", "-DGMX_HIP_TARGET_ARCH=gfx90a,gfx942"),
    ("candle", "9.0a", "90"),
    ("candle", "12.0", "120"),
    ("candle", "12.0a", "120a"),
    ("candle", "a100 l4 --minimal", "80"),
    ("spack", "a100 9.0a 10.0f", "cuda_arch=80,90a,100f"),
    ("spack", "gfx90a:xnack+ mi300x", "amdgpu_target=gfx90a:xnack+,gfx942"),
    ("nix", "a100 h100 --ptx", '[ "8.0" "9.0" ]'),
    ("rules_cuda", "a100 h100 12.0+PTX", "--@rules_cuda//cuda:archs=sm_80;sm_90a;sm_120;compute_120"),
]

NEAREST = [
    ("torch", "10.0f", "10.0a;10.3a"),
    ("torch", "b200 --variant family", "10.0a"),
    ("torch", "8.8", "8.6"),
    ("xla", "12.0f", "sm_120a,sm_121a"),
    ("tvm-ffi", "9.0+PTX", "9.0"),
    ("tvm", "gfx90a:xnack-", '{"kind": "rocm", "mcpu": "gfx90a", "thread_warp_size": 64}'),
    ("kokkos", "9.0a", "-DKokkos_ARCH_HOPPER90=ON"),
    ("nvhpc", "9.0a", "-gpu=cc90"),
    ("opencv", "9.0a", "-DCUDA_ARCH_BIN=9.0 -DCUDA_ARCH_PTX="),
    ("flash-attn", "l4", "80"),
    ("flash-attn", "b300", "100"),
    ("flash-attn", "9.0a", "90"),
    ("gromacs", "gfx90a:xnack-", "-DGMX_HIP_TARGET_ARCH=gfx90a"),
    ("spack", "gfx942:xnack-", "amdgpu_target=gfx942"),
    ("candle", "8.0+PTX", "80"),
    ("triton", "8.8", "cuda:86:32"),
]


def flags(host, tool, targets):
    return host.gpuarch(f"flags --cuda 13.0 --rocm 7.0 --for {tool} {targets}")


@pytest.mark.parametrize(("tool", "targets", "expected"), SYNTAX)
def test_syntax(host, tool, targets, expected):
    result = flags(host, tool, targets)
    assert (result.out, result.err) == (expected + "\n", "")


@pytest.mark.parametrize(("tool", "targets", "expected"), NEAREST)
def test_the_nearest_that_a_tool_takes_comes_with_a_warning(host, tool, targets, expected):
    result = flags(host, tool, targets)
    assert result.out == expected + "\n" and f"warning: {tool}" in result.err
    assert flags(host, tool, targets + " --strict").code == 5


@pytest.mark.parametrize("tool", ["nvrtc", "tvm", "tilelang", "triton", "kokkos", "candle"])
def test_a_tool_of_one_target_refuses_several(host, tool):
    result = flags(host, tool, "a100 h100")
    assert result.code == 2 and "--device" in result.err


def test_what_a_tool_cannot_say_is_refused(host):
    assert "gfx1102" in host.refusal(5, "flags gfx1102 --for kokkos --rocm 7.0")
    assert "12.8" in host.refusal(5, "flags 12.0 --for tvm-ffi --cuda 12.4")
    assert "warp size" in host.refusal(5, "flags gfx1400 --for triton")


@pytest.mark.parametrize(
    "line",
    [
        *[f"triton {target}" for target in ("gfx803", "gfx900", "gfx1010", "gfx1030", "sm_37")],
        "kokkos sm_35 --cuda 11.8",
        "flash-attn t4 --cuda 13.0",
        "flash-attn gfx1030 --rocm 7.0",
        "flash-attn 8.0+PTX 12.0 --cuda 13.0",
        "nix 8.0+PTX 12.0 --cuda 13.0",
    ],
)
def test_what_a_tool_would_not_build_is_refused(host, line):
    assert host.refusal(5, f"flags --for {line}")


@pytest.mark.parametrize("tool", ["triton", "candle"])
def test_a_number_that_the_tool_builds_as_its_a_target_serves_one_chip(host, tool):
    for targets in ("b200 b300", "10.0 10.3", "10.0a 10.3"):
        assert "sm_100a and sm_103a" in flags(host, tool, f"{targets} --minimal").err
    assert host.refusal(5, f"flags b300 --for {tool} --cuda 12.8")
    assert flags(host, tool, "b300 --supports 10.0").code == 1


def test_the_installed_torch_decides_its_list(host):
    host.write(
        "venv/lib/python3.9/site-packages/torch/utils/cpp_extension.py", "    supported_arches = ['8.0',\n '9.0']\n"
    )
    result = host.gpuarch("flags h100 --for torch --cuda 13.0", VIRTUAL_ENV=host.folder / "venv")
    assert result.out == "9.0\n" and "installed torch does not take sm_90a" in result.err
