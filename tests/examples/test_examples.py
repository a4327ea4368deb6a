"""The projects in examples/, and the CMake function that they show, with the objects read back."""

import os
import re
import shutil

import pytest
from support import objects, tools

KERNELS = ("general", "wgmma", "blackwell")


@pytest.fixture
def project(host):
    shutil.copytree(tools.ROOT / "examples", host.folder / "examples")
    host.without_gpus().use_nvcc()
    host.sh(f"cmake --install {tools.BUILD} --prefix installed")
    host.env["CMAKE_PREFIX_PATH"] = str(host.folder / "installed")
    return host


def built(host, pattern):
    found = {name: list(host.folder.glob(pattern.format(name))) for name in KERNELS}
    return {name: " ".join(sorted(objects.cuda_code(host, paths[0]))) for name, paths in found.items() if paths}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-DCMAKE_CUDA_ARCHITECTURES=80-real", {"general": "sm_80"}),
        ("'-DCMAKE_CUDA_ARCHITECTURES=80-real;90'", {"general": "compute_90 sm_80 sm_90", "wgmma": "sm_90a"}),
        (
            "'-DCMAKE_CUDA_ARCHITECTURES=90-real;100-real;120-real'",
            {"general": "sm_100 sm_120 sm_90", "wgmma": "sm_90a", "blackwell": "sm_100a"},
        ),
    ],
)
def test_the_cmake_example(project, options, expected):
    project.sh(f"cmake -S examples/cmake -B build -G Ninja {options} && cmake --build build")
    assert built(project, "build/**/{}.cu.o") == expected
    assert project.sh("ar t build/libkernels.a").count(".o") == len(expected)


def test_the_cmake_example_takes_the_machines_gpu_and_stops_without_one(project):
    assert "no NVIDIA GPU" in project.run("cmake", "-S", "examples/cmake", "-B", "build", "-G", "Ninja").err
    project.cuda("sm_90")
    project.sh("cmake -S examples/cmake -B build && cmake --build build")
    assert built(project, "build/**/{}.cu.o") == {"general": "sm_90a", "wgmma": "sm_90a"}


def test_the_cmake_function(project):
    project.write("general.cu", objects.KERNEL)
    project.write("special.cu", "#include <needed.h>\nstatic_assert(NEEDED == 1);\n" + objects.WGMMA_KERNEL)
    project.write("include/needed.h", "")

    def configure(calls, options="", **variables):
        project.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\nfind_package(gpuarch REQUIRED)\n"
            f"add_library(k SHARED general.cu special.cu)\n{calls}\n"
            "target_include_directories(k PRIVATE include)\ntarget_compile_definitions(k PRIVATE NEEDED=1)\n"
            'message(STATUS "got ${got}")\n',
        )
        result = project.run("bash", "-c", f"cmake -B build -G Ninja {options}", **variables)
        return re.search("got ?(.*)", result.out)[1] if result.code == 0 else " ".join(result.err.split())

    whole = "gpuarch_target_architectures(k SUPPORTS 8.0 9.0a INHERIT torch RESULT got)"
    # CMake's default is no list, when it is chosen or when it is read from the cache.
    assert "no NVIDIA GPU" in configure(whole) and "no NVIDIA GPU" in configure(whole)
    assert configure(whole, TORCH_CUDA_ARCH_LIST="8.6;9.0") == "80-real;90a-real"
    assert configure(whole, "-DCMAKE_CUDA_ARCHITECTURES=75") == ""
    assert "give RESULT" in configure("gpuarch_target_architectures(k NEEDS wgmma)")
    assert "takes a target" in configure("gpuarch_target_architectures(k SUPPORTS)")
    some = "gpuarch_target_architectures(k SOURCES special.cu NEEDS wgmma RESULT got)"
    assert configure(some, "'-DCMAKE_CUDA_ARCHITECTURES=80-real;90-real'", GPUARCH_TARGETS="t4") == "90a-real"
    project.sh("cmake --build build")
    assert objects.cuda_code(project, "build/libk.so") == {"sm_80", "sm_90", "sm_90a"}


@pytest.mark.heavy
def test_the_torch_example(project):
    project.activate("consumers")
    project.env["PYTHONPATH"] = str(tools.ROOT / "python")
    # The operator's C++ is the same for every list.
    project.env["CXX"] = str(project.write("bin/c++", '#!/bin/sh\nexec ccache g++ -O0 "$@"\n', program=True))
    project.env["CCACHE_DIR"] = os.environ.get("CCACHE_DIR", str(project.folder / "ccache"))
    build = "cd examples/torch && rm -rf build && python setup.py -q build"
    assert "NoGpuError" in project.run("bash", "-c", build).err
    for wanted, expected in [
        ("7.0;8.0;8.6+PTX", {"general": "compute_86 sm_80 sm_86"}),
        ("9.0;10.0", {"general": "sm_100 sm_90", "wgmma": "sm_90a", "blackwell": "sm_100a"}),
    ]:
        project.sh(build, TORCH_CUDA_ARCH_LIST=wanted)
        assert built(project, "examples/torch/build/lib*/kernels_{}.*.so") == expected
