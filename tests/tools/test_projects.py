"""The projects' own build scripts, from their published sources, take our output and arrive at the targets."""

import json

import pytest
from doctor.patient import diagnose, machine
from support import objects, tools

pytestmark = pytest.mark.heavy

TARGETS = "a100 h100 --ptx"
CODE = {"sm_80", "sm_90", "compute_90"}


def compiled(host, flags):
    host.write("k.cu", objects.KERNEL)
    host.sh(f"nvcc {flags} -c k.cu")
    return objects.cuda_code(host, "k.o")


def under_env(host, tool, script):
    """The last line that a Python script prints under `gpuarch env`."""
    host.use_nvcc()
    host.activate("consumers")
    host.write("script.py", script)
    return host.sh(f'vars=$(gpuarch env --for {tool} {TARGETS}) && eval "$vars" && python -B script.py').splitlines()[
        -1
    ]


def test_cupy(host):
    host.env["PYTHONPATH"] = str(tools.tool("sources/cupy-*/install"))
    script = "from cupy_builder import _compiler\nprint(*_compiler._nvcc_gencode_options(13000))"
    assert compiled(host, under_env(host, "cupy", script)) == CODE


def test_flash_attention(host):
    script = f"""
import os, runpy, setuptools
os.chdir({str(tools.tool("sources/flash_attn-*"))!r})
setuptools.setup = lambda ext_modules, **rest: print(*(
    f"-gencode={{flag}}" for flag in ext_modules[0].extra_compile_args["nvcc"] if flag.startswith("arch=")))
runpy.run_path("setup.py")
"""
    # This release adds no PTX.
    assert compiled(host, under_env(host, "flash-attn", script)) == {"sm_80", "sm_90"}


def test_opencv_and_the_fix_for_its_cache(host):
    nvcc = host.use_nvcc()
    host.write(
        "CMakeLists.txt",
        f"""
cmake_minimum_required(VERSION 3.22)
project(OpenCV NONE)
file(COPY "{tools.tool("sources/opencv*/opencv/cmake")}" DESTINATION "${{CMAKE_SOURCE_DIR}}")
include(cmake/OpenCVUtils.cmake)
macro(find_host_package)
  set(CUDA_FOUND TRUE)
  set(CUDA_VERSION 13.0)
  set(CUDA_NVCC_EXECUTABLE "{nvcc}")
endmacro()
include(cmake/OpenCVDetectCUDA.cmake)
list(JOIN NVCC_FLAGS_EXTRA " " flags)
file(WRITE flags "${{flags}}")
""",
    )
    host.sh(f"options=$(gpuarch flags --for opencv {TARGETS}) && cmake -B b $options")
    assert compiled(host, "$(cat flags)") == CODE
    assert diagnose(host, machine("sm_90"), "b").found == []
    report = diagnose(host, machine("sm_75"), "b")
    assert report.found == ["error build-wrong-target"]
    host.sh(report.fix)
    assert compiled(host, "$(cat flags)") == {"sm_75"}


@pytest.mark.parametrize(("targets", "names"), [("a100 9.0a", ["8.0", "9.0a"]), ("mi300x", ["gfx942"])])
def test_nix_evaluates_the_list(host, targets, names):
    line = host.answer(f"flags {targets} --for nix --cuda 13.0 --rocm 7.0")
    result = host.run(
        tools.program("nix-instantiate"), "--store", "dummy://", "--eval", "--json", "--strict", "-E", line
    )
    assert json.loads(result.out) == names
