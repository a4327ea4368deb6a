"""Drivers, compilers and the cache."""

import json
import subprocess

import pytest
from support import tools

pytestmark = pytest.mark.wine
RTX = "sm_89 NVIDIA GeForce RTX 4090"


def test_a_gpu_and_the_real_nvcc(windows):
    windows.cuda(RTX, folder=windows.system32)
    toolkit = windows.add_nvcc("CUDA v13.5")
    windows.search.append(toolkit / "bin")
    assert windows.answer("flags") == "-gencode=arch=compute_89,code=sm_89"
    assert "nvcc 13.5 cannot compile for sm_61" in windows.refusal(5, "flags GTX 1080")
    machine = windows.json("probe")
    assert machine["platform"] == "windows-x86_64" and machine["devices"][0]["name"] == RTX.partition(" ")[2]
    assert machine["drivers"][0]["library"].lower() == "c:/windows/system32/nvcuda.dll"
    (nvcc,) = machine["compilers"]
    assert (nvcc["path"], nvcc["version"]) == (windows.shown(toolkit / "bin/nvcc.exe"), "13.5.37")
    assert {"sm_90a", "sm_120f"} <= set(nvcc["archs"])


def test_nvidias_own_program_sees_the_same_device(windows):
    windows.cuda(RTX, folder=windows.system32)
    theirs = windows.run(tools.tool("windows-tools/nvidia/cu13/bin/__nvcc_device_query.exe"))
    assert theirs.out.strip() == windows.answer("arch --format number") == "89", theirs


def test_system32_comes_before_path_and_the_working_folder_never_counts(windows):
    planted = windows.cuda("sm_50", folder=windows.folder), windows.cuda("sm_50", folder=windows.folder / "relative")
    windows.cuda("sm_50", folder=windows.bin)
    windows.search = [".", "relative", ""]
    windows.refusal(3, "arch")
    windows.search.append(windows.libraries)
    windows.cuda("sm_86")
    assert windows.answer("arch") == "sm_86"
    windows.cuda("sm_89", folder=windows.system32)
    assert windows.answer("arch") == "sm_89"
    assert [driver.starts for driver in planted] == [0, 0]


def test_the_newest_hip_runtime_answers_and_the_sdks_is_found(windows):
    windows.hip("gfx1030", folder=windows.folder / "sdk/bin")
    assert windows.answer("arch", HIP_PATH=windows.path(windows.folder / "sdk") + "\\") == "gfx1030"
    windows.hip("gfx906", name="amdhip64.dll")
    windows.hip("gfx1100 AMD Radeon RX 7900 XTX")
    assert (windows.answer("arch"), windows.answer("backend")) == ("gfx1100", "rocm")


@pytest.mark.parametrize(
    "settings, words",
    [({"fault": "crash"}, "0xc0000005"), ({"fault": "hang"}, "did not answer"), ({"init": 803}, "(803)")],
)
def test_a_driver_that_fails(windows, settings, words):
    windows.cuda(RTX, **settings)
    assert words in windows.refusal(4, "arch --timeout", "5" if "hang" in settings.values() else "60")


def test_a_driver_that_prints_or_is_no_library(windows):
    driver = windows.cuda(RTX, fault="print")
    result = windows.gpuarch("arch")
    assert (result.out, result.err) == ("sm_89\n", "")
    driver.path.write_text("not a library")
    assert "nvcuda.dll" in windows.refusal(4, "arch")


def programs_running(windows):
    return subprocess.check_output([windows.wine, "wmic", "process", "get", "name"], env=windows.env).decode("utf-16")


def test_the_helper_ends_with_its_parent(windows):
    driver = windows.cuda(RTX, folder=windows.system32, fault="hang")
    parent = subprocess.Popen([windows.wine, windows.program, "arch"], env=windows.env, stderr=subprocess.DEVNULL)
    tools.wait_until(lambda: driver.starts == 1)
    assert "gpuarch.exe" in programs_running(windows)
    parent.kill()
    parent.wait()
    tools.wait_until(lambda: "gpuarch.exe" not in programs_running(windows))


@pytest.mark.parametrize(
    "root, variable, value, found_by",
    [
        ("cuda", "CUDA_PATH", "cuda", "CUDA_PATH"),
        ("cuda", "CUDA_PATH_V13_5", "cuda", "CUDA_PATH_V13_5"),
        ("cuda", "CUDACXX", "cuda\\bin\\nvcc.exe", "CUDACXX"),
        ("conda/Library", "CONDA_PREFIX", "conda", "CONDA_PREFIX"),
        ("venv/Lib/site-packages/nvidia/cu13", "VIRTUAL_ENV", "venv", "python"),
        # A 64-bit program's ProgramFiles is set from this one.
        ("Programs/NVIDIA GPU Computing Toolkit/CUDA/v13.5", "ProgramW6432", "Programs", "folder"),
    ],
)
def test_where_nvcc_is_found(windows, root, variable, value, found_by):
    windows.add_nvcc(root)
    result = windows.batch(f"set {variable}=%CD%\\{value}", "bin\\gpuarch.exe --json")
    assert [(each["version"], each["found_by"]) for each in result.json["compilers"]] == [("13.5.37", [found_by])]


def test_a_compiler_behind_a_batch_file(windows):
    windows.add_nvcc("real")
    windows.write("a&b/nvcc.bat", '@"%~dp0..\\real\\bin\\nvcc.exe" %*\r\n')
    assert windows.json("flags h100 --compiler", "a&b\\nvcc")["compiler"]["name"] == "nvcc 13.5"


def test_the_cache_is_under_local_app_data_and_runs_share_one_start(windows):
    del windows.env["GPUARCH_NO_CACHE"]
    driver = windows.cuda(RTX, delay=1000)
    (windows.folder / "local").mkdir()
    windows.write("one.bat", "@set LOCALAPPDATA=%CD%\\local\r\n@bin\\gpuarch.exe arch\r\n")
    env = windows.env | {"WINEPATH": windows.path(windows.libraries)}
    command = [windows.wine, "cmd", "/c", "one.bat"]
    runs = [subprocess.Popen(command, env=env, cwd=windows.folder, stdout=subprocess.PIPE) for _ in range(4)]
    assert [run.communicate()[0] for run in runs] == [b"sm_89\n"] * 4
    assert (windows.run("cmd", "/c", "one.bat").out, driver.starts) == ("sm_89\n", 1)
    assert list((windows.folder / "local/gpuarch").iterdir())
    windows.cuda("sm_120")
    assert windows.run("cmd", "/c", "one.bat").out == "sm_120\n"


def test_torch_in_a_windows_environment_and_a_snapshot_without_the_home_folder(windows):
    windows.cuda("sm_120", version=12020)
    windows.write("venv/Lib/site-packages/torch/version.py", "__version__ = '2.11.0+cu130'\r\ncuda = '13.0'\r\n")
    settings = ["set USERPROFILE=%CD%", "set VIRTUAL_ENV=%CD%\\venv"]
    machine = windows.batch(*settings, "bin\\gpuarch.exe --json").json
    assert machine["system"]["torch"]["path"] == "~/venv/Lib/site-packages/torch"
    assert machine["environment"]["VIRTUAL_ENV"] == "~\\venv" and "pytest" not in json.dumps(machine)
    findings = windows.batch(*settings, "bin\\gpuarch.exe doctor --json").json["findings"]
    assert findings[0]["id"] == "torch-newer-than-driver"
