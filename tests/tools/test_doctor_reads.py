"""What doctor makes of the projects' variables and cache entries."""

import pytest
from doctor.patient import diagnose, machine

STALE, MALFORMED, JIT = "error variable-stale", "error variable-malformed", "warning variable-not-native"


@pytest.mark.parametrize(
    ("gpu", "name", "value", "found", "right"),
    [
        ("sm_90", "FLASH_ATTN_CUDA_ARCHS", "120", STALE, "90"),
        ("sm_90", "FLASH_ATTN_CUDA_ARCHS", "8.0;9.0", MALFORMED, "'80;90'"),
        ("sm_90", "FLASH_ATTN_CUDA_ARCHS", "90a", MALFORMED, "90"),
        ("sm_86", "FLASH_ATTN_CUDA_ARCHS", "86", JIT, "80"),
        ("sm_86", "FLASH_ATTN_CUDA_ARCHS", "86;90", STALE, "80"),
        ("gfx942", "GPU_ARCHS", "gfx90a", STALE, "gfx942"),
        ("gfx942", "HCC_AMDGPU_TARGET", "gfx90a", STALE, "gfx942"),
        ("sm_90", "CUPY_NVCC_GENERATE_CODE", "arch=compute_80,code=sm_80", STALE, "arch=compute_90,code=sm_90"),
        ("sm_90", "CUPY_NVCC_GENERATE_CODE", "90", MALFORMED, "arch=compute_90,code=sm_90"),
        ("sm_90", "NVCC_GENCODE", "sm_90", MALFORMED, "-gencode=arch=compute_90,code=sm_90"),
        ("sm_90", "CUDA_COMPUTE_CAP", "80", JIT, "90"),
        ("sm_103", "CUDA_COMPUTE_CAP", "100", STALE, "103"),
        ("sm_103", "TRITON_OVERRIDE_ARCH", "sm100", STALE, "sm103"),
    ],
)
def test_a_wrong_value_is_found_once_and_mended(host, gpu, name, value, found, right):
    report = diagnose(host, machine(gpu, **{name: value}))
    assert (report.found, report.fix) == ([found], f"export {name}={right}")


@pytest.mark.parametrize(
    ("gpu", "name", "value"),
    [
        ("sm_89", "FLASH_ATTN_CUDA_ARCHS", "80;86;89;90"),
        ("sm_90", "CUPY_NVCC_GENERATE_CODE", "current"),
        ("sm_121", "CUDA_COMPUTE_CAP", "120"),
        ("sm_90", "CUDA_COMPUTE_CAP", "SM_90a"),
        ("gfx942", "GPU_ARCHS", "GFX942"),
        # Other programs' uses of the same names.
        *[(gpu, "GPU_ARCHS", value) for gpu in ("sm_86", "gfx942") for value in ("80 86", "ALL", "gfx90a,gfx942")],
        ("sm_86", "GPU_ARCHS", "gfx942"),
        *[("sm_86", "CUDA_COMPUTE_CAP", value) for value in ("8.6", "80;86", "auto")],
    ],
)
def test_a_value_that_is_right_or_is_another_programs_is_no_finding(host, gpu, name, value):
    assert diagnose(host, machine(gpu, **{name: value})).found == []


def configured(host, gpu, *entries):
    host.write("b/CMakeCache.txt", "".join(f"{entry}\n" for entry in entries))
    return diagnose(host, machine(gpu), "b")


OPENCV_FIX = "cmake -DCUDA_ARCH_BIN=9.0 -DCUDA_ARCH_PTX= b"
GROMACS_FIX = (
    "cmake -UGMX_CUDA_ARCHITECTURES -UGMX_CUDA_TARGET_SM -UGMX_CUDA_TARGET_COMPUTE -DCMAKE_CUDA_ARCHITECTURES=90-real b"
)


@pytest.mark.parametrize(
    ("gpu", "entries", "found", "fix"),
    [
        ("sm_90", ["CUDA_ARCH_BIN:STRING=6.1 8.6(8.0)"], "error build-wrong-target", OPENCV_FIX),
        ("sm_90", ["CUDA_ARCH_BIN:STRING=8.6", "CUDA_ARCH_PTX:STRING=8.6"], "warning build-not-native", OPENCV_FIX),
        ("sm_90", ["GMX_CUDA_TARGET_SM:STRING=80;86"], "error build-wrong-target", GROMACS_FIX),
        (
            "sm_90",
            ["CMAKE_CUDA_ARCHITECTURES:STRING=90", "GMX_CUDA_ARCHITECTURES:STRING=80-real"],
            "error build-wrong-target",
            GROMACS_FIX,
        ),
        (
            "gfx950",
            ["GMX_HIP_TARGET_ARCH:STRING=gfx90a,gfx942"],
            "error build-wrong-target",
            "cmake -DGMX_HIP_TARGET_ARCH=gfx950 b",
        ),
    ],
)
def test_a_projects_own_cache_entries(host, gpu, entries, found, fix):
    report = configured(host, gpu, *entries)
    assert (report.found, report.fix) == ([found], fix)


@pytest.mark.parametrize(
    "entries",
    [
        ["CMAKE_CUDA_ARCHITECTURES:STRING=52", "GMX_CUDA_ARCHITECTURES:STRING=80-real;90"],
        ["CMAKE_CUDA_ARCHITECTURES:STRING=90", "CUDA_ARCH_BIN:UNINITIALIZED=6.1"],
        ["CMAKE_CUDA_ARCHITECTURES:STRING=90", "CUDA_ARCH_BIN:STRING="],
    ],
)
def test_an_entry_that_the_build_does_not_read_is_no_finding(host, entries):
    assert configured(host, "sm_90", *entries).found == []
