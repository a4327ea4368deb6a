"""Finding the compilers, and choosing the one that a tool would use."""

import json

import pytest
from support import recordings, tools
from support.host import snapshot

SYSTEM_COMPILERS = ("/usr/local/", "/opt/")


def test_versions_defaults_and_targets_are_the_compilers_own(host):
    host.without_gpus()
    nvcc = host.use_nvcc("12.4")
    found = host.json("probe", NVCC_APPEND_FLAGS="-arch=sm_80", HCC_AMDGPU_TARGET="gfx90a")["compilers"]
    first = found[0]
    assert (first["path"], first["version"], first["default_arch"]) == (str(nvcc), "12.4.131", "sm_52")
    assert first["archs"][-2:] == ["sm_90", "sm_90a"]
    hipcc = next(entry for entry in found if entry["path"] == str(tools.program("hipcc")))
    assert hipcc["default_arch"] in {"gfx803", "gfx906"} and "gfx90a" in hipcc["archs"]
    assert "gfx1100" in hipcc["archs_without_library" if tools.hip_version() < (5, 3) else "archs"]
    clang = next(entry for entry in found if entry["kind"] == "clang" and entry["version"].startswith("19."))
    assert clang["default_archs"] == ["sm_52", "gfx906"] and "sm_90a" in clang["archs"]


@pytest.mark.parametrize(("tool", "variable"), [("cmake", "CUDACXX"), ("torch", "CUDA_HOME"), ("tvm-ffi", "CUDA_PATH")])
def test_each_tool_is_checked_against_its_own_compiler(host, tool, variable):
    host.use_nvcc("13.0")
    old = tools.nvcc("12.4")
    setting = {variable: old if variable == "CUDACXX" else old.parents[1]}
    assert host.json(f"flags 6.1 --for {tool}", **setting)["compiler"] == {"name": "nvcc 12.4", "path": str(old)}
    assert f"--compiler {old}" in host.refusal(5, "flags 6.1", **setting)


def test_another_compiler_that_would_differ_is_a_warning(host):
    host.use_nvcc("12.4")
    host.env["CONDA_PREFIX"] = str(tools.nvcc("12.9").parents[1])
    assert "nvcc 12.9" in host.gpuarch("flags b200").err
    assert host.gpuarch("flags a100").err == ""


def test_the_wheel_and_the_hpc_sdk_are_found(host):
    host.uninstall(*SYSTEM_COMPILERS)
    assert host.json("flags h100", VIRTUAL_ENV=tools.tool("nvcc-wheel"))["compiler"]["name"] == "nvcc 13.5"
    sdk = "/opt/nvidia/hpc_sdk/Linux_x86_64/24.5/compilers"
    script = f"mkdir -p {sdk} && ln -s {tools.nvcc('12.4').parent} {sdk}/bin && gpuarch flags h100 --json"
    assert '"nvcc 12.4"' in host.sh(script)


def test_hipcc_keeps_the_flags_that_a_user_appends_but_not_their_targets(host):
    script = f'#!/bin/sh\necho "$HIPCC_COMPILE_FLAGS_APPEND" > seen\nexec {tools.program("hipcc")} "$@"\n'
    host.write("bin/hipcc", script, program=True)
    noise = {"HIPCC_VERBOSE": "7", "HIPCC_COMPILE_FLAGS_APPEND": "-Werror --offload-arch=gfx90a:xnack+ -g"}
    result = host.gpuarch("flags mi250x", **noise)
    assert (result.out, result.err) == ("--offload-arch=gfx90a\n", "")
    assert (host.folder / "seen").read_text() == "-Werror -g\n"


@pytest.mark.parametrize(
    "path",
    [
        "/opt/rocm/bin/hipcc",
        "/opt/rocm-6.4.1/bin/hipcc",
        "/opt/rocm/core-10.0/bin/hipcc",
        "venv/lib/python3.12/site-packages/_rocm_sdk_core/bin/hipcc",
        "/opt/rocm/llvm/bin/clang++",
        "/opt/rocm/core/lib/llvm/bin/clang++",
        "venv/lib/python3.12/site-packages/_rocm_sdk_core/lib/llvm/bin/clang++",
        "bin/amdclang++",
    ],
)
def test_amds_layouts_are_found(host, path):
    host.uninstall("/opt/")
    recording = "hipcc-7.0-debian-testing" if path.endswith("hipcc") else "clang-17-debian-13"
    script = host.write("compiler", recordings.script(recording), program=True)
    path = host.folder / path
    only_ours = f"VIRTUAL_ENV={host.folder}/venv PATH={host.bin}"
    listed = host.without_gpus().sh(f"install -D {script} {path} && {only_ours} gpuarch probe --json")
    found = next(entry for entry in json.loads(listed)["compilers"] if entry["path"] == str(path))
    assert "gfx942" in found["archs"]


def test_with_no_compiler_the_snapshots_serves_and_else_none(host):
    host.uninstall(*SYSTEM_COMPILERS)
    result = host.gpuarch("flags h100")
    assert result.out == "-gencode=arch=compute_90a,code=sm_90a\n" and "unchecked" in result.err
    assert "no compiler" in host.refusal(2, "flags all")
    theirs = [{"kind": "nvcc", "path": "/x/nvcc", "version": "11.0.2", "archs": ["sm_75", "sm_80"]}]
    assert host.answer("flags --from - --for cmake", stdin=snapshot("sm_86", compilers=theirs)) == "80-real"


def test_a_compiler_newer_than_the_catalog_is_believed(host):
    banner = "Cuda compilation tools, release 19.0, V19.0.1"
    help_text = "--gpu-code <code>\n  Allowed values for this option: 'sm_150','sm_150a'."
    host.write("bin/nvcc", f'#!/bin/sh\n[ "$1" = --help ] && echo "{help_text}" || echo "{banner}"\n', program=True)
    host.cuda("sm_150 Future", version=19000)
    assert host.answer("flags") == "-gencode=arch=compute_150a,code=sm_150a"


@pytest.mark.parametrize(
    ("script", "words"), [("exit 7", "status 7"), ("sleep 60", "did not answer"), ("echo hello", "--version")]
)
def test_a_broken_compiler_is_not_passed_over(host, script, words):
    host.write("bin/nvcc", f"#!/bin/sh\n{script}\n", program=True)
    assert words in host.refusal(5, "flags h100 --timeout 2")


def test_a_named_compiler_must_be_one_and_fit_the_tool(host):
    assert "no program" in host.refusal(2, "flags h100 --compiler /no/nvcc")
    assert "not nvcc" in host.refusal(2, "flags h100 --compiler /bin/true")
    assert "go to nvcc" in host.refusal(2, "flags h100 --for nvcc --compiler", tools.program("clang-19"))
    assert "give one" in host.refusal(2, "flags h100 --cuda 12.4 --compiler", tools.nvcc("12.4"))
    assert "12.9" in host.refusal(2, "flags h100 --cuda 12.7")
