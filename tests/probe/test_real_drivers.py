"""The vendors' real libraries, which load and answer with no device."""

from pathlib import Path

import pytest
from support import tools


def driver(host, backend, folder):
    # Hidden, so that the answers are the same on a machine that has a GPU.
    hidden = {"CUDA_VISIBLE_DEVICES": "", "ROCR_VISIBLE_DEVICES": ""} if Path("/dev/kfd").exists() else {}
    drivers = host.json("probe", LD_LIBRARY_PATH=folder, **hidden)["drivers"]
    return next(entry for entry in drivers if entry["backend"] == backend)


def test_real_libcuda_finds_no_device(host):
    if Path("/proc/driver/nvidia/version").exists():
        pytest.skip("this library is not of the installed kernel module's version")
    folder = tools.tool("cuda-driver/cuda-compat")
    found = driver(host, "cuda", folder)
    assert (found["status"], found["version"], found["library"]) == ("no-device", "13.2", f"{folder}/libcuda.so.1")


@pytest.mark.parametrize("name", ["libcuda.so.1", "libcuda.so"])
def test_toolkit_stub_is_named_as_one(host, name):
    stub = Path("/usr/local/cuda/lib64/stubs/libcuda.so")
    if not stub.exists():
        pytest.skip("no CUDA toolkit is installed in /usr/local/cuda")
    host.hip()
    host.uninstall("/usr/lib/x86_64-linux-gnu/libcuda.so*")
    (host.libraries / name).symlink_to(stub)
    message = host.refusal(3, "flags")
    assert "stub" in message and str(host.libraries / name) in message
    assert host.answer("backend") == "cpu"


def test_the_systems_real_hip_finds_no_device(host):
    tools.program("hipcc")
    found = driver(host, "rocm", "")
    assert (found["status"], found["version"]) == ("no-device", "{}.{}".format(*tools.hip_version()))


def test_a_real_hip_is_found_in_a_python_environment(host):
    packages = host.folder / "venv/lib/python3.12/site-packages/_rocm_sdk_core"
    packages.mkdir(parents=True)
    (packages / "lib").symlink_to(tools.tool("hip-6/lib"))
    host.uninstall("/usr/lib/x86_64-linux-gnu/libamdhip64.so*", "/opt/")
    host.env["VIRTUAL_ENV"] = str(host.folder / "venv")
    if tools.sanitizer_variables():
        # That build alone loads the system's C++ library, which may be too old for this HIP.
        host.env["LD_PRELOAD"] = str(packages / "lib/libstdc++.so.6")
    found = driver(host, "rocm", "")
    assert (found["status"], found["version"]) == ("no-device", "6.3"), found["error"]
    assert found["library"] == f"{packages}/lib/libamdhip64.so.6"


def test_real_hip_6_beats_the_system_runtime_from_the_library_path(host):
    folder = tools.tool("hip-6/lib")
    found = driver(host, "rocm", folder)
    assert (found["status"], found["version"], found["library"]) == ("no-device", "6.3", f"{folder}/libamdhip64.so.6")
