"""The rules about variables, compilers and torch, each with the near miss in which it stays quiet."""

import json

import pytest
from doctor.patient import diagnose, doctor, hipcc, machine, nvcc, with_torch
from support import tools
from support.host import snapshot

H100 = {"archs": ["sm_90"], "compilers": [nvcc("13.0")]}
MI300 = {"archs": ["gfx942"], "compilers": [hipcc("6.4")]}
MALFORMED, REFUSED, STALE = "error variable-malformed", "error variable-refused", "error variable-stale"

# The GPU, the variable, a bad value, its finding, the value in the fix, and a near miss.
VARIABLES = [
    (H100, "TORCH_CUDA_ARCH_LIST", "8.0;8.6", STALE, "9.0a", "8.0 9.0"),
    (H100, "TORCH_CUDA_ARCH_LIST", "8.0+PTX", "warning variable-not-native", "9.0a", "9.0+PTX"),
    (H100, "TORCH_CUDA_ARCH_LIST", "8.0,9.0", MALFORMED, "8.0;9.0", "Ampere;Hopper"),
    (H100, "TORCH_CUDA_ARCH_LIST", '"8.0;9.0"\r', MALFORMED, "8.0;9.0", "native"),
    (H100, "TORCH_CUDA_ARCH_LIST", "8.0; 9.0", MALFORMED, "8.0;9.0", ""),
    (H100, "TORCH_CUDA_ARCH_LIST", "sm_80", MALFORMED, "9.0a", "9.0a"),
    (H100, "TORCH_CUDA_ARCH_LIST", "5.0;8.0;9.0+PTX", REFUSED, "8.0;9.0+PTX", "7.5;9.0"),
    (H100, "CUDAARCHS", "9.0", MALFORMED, "90-real", "all-major"),
    (H100, "CUDAARCHS", "80-real", STALE, "90a-real", "80-real;90"),
    (H100, "CUDAARCHS", "80", "warning variable-not-native", "90a-real", "OFF"),
    (H100, "TVM_FFI_CUDA_ARCH_LIST", "8.9;9.0a", MALFORMED, "8.9 9.0a", "8.9 9.0a"),
    (H100, "TVM_FFI_GPU_BACKEND", "hip", STALE, "cuda", "cuda"),
    (MI300, "TVM_FFI_GPU_BACKEND", "rocm", MALFORMED, "hip", "hip"),
    (H100, "TRITON_OVERRIDE_ARCH", "sm_90", MALFORMED, "sm90", "sm90"),
    (H100, "TRITON_OVERRIDE_ARCH", "gfx942", STALE, "sm90", "sm90"),
    (H100, "TILELANG_DEFAULT_TARGET", "{kind: cuda}", MALFORMED, '{"kind": "cuda", "arch": "sm_90a"}', "auto"),
    (H100, "TILELANG_DEFAULT_TARGET", '{"arch": "sm_80"}', STALE, '{"kind": "cuda", "arch": "sm_90a"}', "{}"),
    (H100, "HERMETIC_CUDA_COMPUTE_CAPABILITIES", "sm_80", STALE, "sm_90", "sm_80,compute_90"),
    (H100, "TF_CUDA_COMPUTE_CAPABILITIES", "sm_80;sm_90", MALFORMED, "sm_80,sm_90", "8.0,9.0"),
    (H100, "NVCC_APPEND_FLAGS", "-O2 -arch sm_120", STALE, "-O2 -gencode=arch=compute_90a,code=sm_90a", "-O2"),
    (H100, "NVCC_PREPEND_FLAGS", "-arch=sm_52", REFUSED, "-gencode=arch=compute_90a,code=sm_90a", "-arch=sm_90"),
    (H100, "GPUARCH_TARGETS", "a100", "warning variable-stale", "", "a100 h100"),
    (MI300, "HCC_AMDGPU_TARGET", "gfx906", STALE, "gfx942", "gfx906,gfx942"),
    (MI300, "HCC_AMDGPU_TARGET", "gfx90a;gfx942", MALFORMED, "gfx90a,gfx942", "gfx942"),
    (MI300, "PYTORCH_ROCM_ARCH", "gfx90a", STALE, "gfx942", "gfx90a;gfx942"),
    (MI300, "TVM_FFI_ROCM_ARCH_LIST", "GFX942", MALFORMED, "gfx942", "gfx942"),
    (MI300, "TF_ROCM_AMDGPU_TARGETS", "gfx1100", STALE, "gfx942", "gfx942"),
    (MI300, "HSA_OVERRIDE_GFX_VERSION", "gfx942", "error hsa-override-malformed", "", "9.4.2"),
    (H100, "CUDA_FORCE_PTX_JIT", "1", "warning ptx-jit-forced", "", "0"),
    (H100, "CUDA_DISABLE_PTX_JIT", "1", "warning ptx-jit-disabled", "", "0"),
    (H100, "CUDA_VISIBLE_DEVICES", "0,7", "warning visibility-list", "", "3,-1,2"),
    (MI300, "HIP_VISIBLE_DEVICES", "0;1", "warning visibility-list", "", "1"),
    (H100, "CUDA_HOME", "/gone", "warning toolkit-home-empty", "/opt/cuda-13.0", ""),
]


@pytest.mark.parametrize("gpu, name, bad, finding, mended, near_miss", VARIABLES)
def test_a_variable(host, gpu, name, bad, finding, mended, near_miss):
    def report(value):
        return diagnose(host, machine(*gpu["archs"], compilers=gpu["compilers"], **{name: value}))

    found = report(bad)
    assert found.found == [finding]
    assert name in found.text
    assert host.sh(f'{found.fix}\nprintf %s "${name}"', **{name: bad}) == mended
    assert report(near_miss).found == []
    assert name == "CUDA_HOME" or report(mended).found == []


@pytest.mark.parametrize("gpu", ["sm_90", "gfx942"])
def test_all_that_env_sets_is_sound_and_is_checked(host, gpu):
    variables = host.json("env", gpu, "--cuda", "13.0", "--rocm", "6.4")["variables"]
    assert diagnose(host, machine(gpu, **variables)).found == []
    messages = [each["message"] for each in diagnose(host, machine(gpu, **dict.fromkeys(variables, "{"))).all]
    unchecked = [name for name in variables if not any(name in message for message in messages)]
    assert unchecked == []


def test_the_other_vendors_list_is_not_stale(host):
    assert diagnose(host, machine("sm_90", PYTORCH_ROCM_ARCH="gfx90a")).found == []


def test_forcing_and_forbidding_ptx_is_an_error(host):
    both = machine("sm_90", CUDA_FORCE_PTX_JIT="1", CUDA_DISABLE_PTX_JIT="1")
    assert diagnose(host, both).found == ["error ptx-jit-forced"]


def test_a_variable_stays_text(host):
    value = "-DX='$(touch owned)\x1b[31m' -arch=sm_52 `touch owned`"
    state = host.write("m.json", machine("sm_90", compilers=[nvcc("13.0")], NVCC_APPEND_FLAGS=value))
    assert "\x1b" not in host.gpuarch("doctor --from", state).out
    assert "touch owned" in host.sh(doctor(host, "--from", state).fix + '; echo "$NVCC_APPEND_FLAGS"')
    assert not (host.folder / "owned").exists()


@pytest.mark.parametrize(
    "gpu, driver, compilers, found, fix",
    [
        ("sm_120", "13.0", [nvcc("12.4")], "warning compiler-too-old", "CUDA 12.8 or later"),
        (
            "sm_120",
            "12.8",
            [nvcc("12.4"), nvcc("13.0", "folder"), nvcc("12.8", "folder")],
            "warning compiler-too-old",
            'PATH=/opt/cuda-12.8/bin:"$PATH" CUDA_HOME=/opt/cuda-12.8',
        ),
        ("sm_61", "13.0", [nvcc("13.0"), nvcc("12.9", "folder")], "error compiler-too-new", "/opt/cuda-12.9/bin"),
        ("sm_61", "12.4", [nvcc("13.0")], "error compiler-too-new", "to 12.9"),
        ("gfx1201", "", [hipcc("5.7"), hipcc("6.4", "folder")], "error compiler-too-old", "ROCM_PATH=/opt/rocm-6.4"),
        ("sm_90", "12.4", [nvcc("13.0")], "error toolkit-newer-than-driver", "580.65.06"),
        ("sm_90", "12.4", [nvcc("12.8")], "warning toolkit-ptx-newer-than-driver", "570.26"),
        (
            "sm_90",
            "13.0",
            [nvcc("13.0"), nvcc("12.4", "CUDA_HOME")],
            "warning toolkit-mismatch",
            "CUDA_HOME=/opt/cuda-13.0",
        ),
        (
            "sm_90",
            "13.0",
            [{"kind": "nvcc", "path": "/gone", "found_by": ["CUDACXX"], "error": "there is no such program"}],
            "error compiler-broken",
            "unset CUDACXX",
        ),
    ],
)
def test_a_compiler(host, gpu, driver, compilers, found, fix):
    report = diagnose(host, machine(gpu, driver=driver, compilers=compilers))
    assert report.found == [found]
    assert fix in report.fix


@pytest.mark.parametrize(
    "gpu, driver, compilers",
    [
        ("sm_120", "12.8", [nvcc("12.8"), nvcc("12.4", "folder")]),
        ("sm_61", "13.0", [nvcc("12.9"), nvcc("13.0", "folder")]),
        ("sm_110", "13.0", [nvcc("12.9")]),
        ("sm_90", "13.0", [nvcc("13.0"), {**nvcc("13.0", "CUDA_HOME"), "path": "/copy/bin/nvcc"}]),
        (
            "sm_90",
            "13.0",
            [nvcc("13.0"), {"kind": "nvcc", "path": "/old", "found_by": ["folder"], "error": "it crashed"}],
        ),
        ("gfx942", "", [hipcc("6.4"), nvcc("13.0")]),
    ],
)
def test_compilers_that_fit(host, gpu, driver, compilers):
    assert diagnose(host, machine(gpu, driver=driver, compilers=compilers)).found == []


def test_a_fix_expands_the_home_folder_and_nothing_else(host):
    own = {**nvcc("12.9", "folder"), "path": "~/my $(cuda)/bin/nvcc"}
    fix = diagnose(host, machine("sm_61", compilers=[nvcc("13.0"), own])).fix
    assert host.sh(fix + '; printf %s "$CUDA_HOME"') == f"{host.env['HOME']}/my $(cuda)"


def test_a_compiler_that_lacks_the_gpu_explains_the_variable_that_names_it(host):
    report = diagnose(host, machine("sm_61", compilers=[nvcc("13.0")], TORCH_CUDA_ARCH_LIST="6.1"))
    assert report.found == ["error compiler-too-new"]
    assert report.all[0]["consequences"] == ["variable-refused"]


@pytest.mark.parametrize(
    "gpu, driver, torch, found",
    [
        ("sm_120", "12.8", with_torch("cuda", "12.4", "sm_80 sm_90"), ["error torch-lacks-gpu"]),
        ("sm_120", "12.8", with_torch("cuda", "12.4", "sm_90 compute_90"), ["warning torch-not-native"]),
        ("sm_89", "12.8", with_torch("cuda", "12.4", "sm_86 sm_90"), []),
        ("sm_90", "12.8", with_torch("cuda", "13.0", "sm_90"), ["error torch-newer-than-driver"]),
        ("sm_90", "12.4", with_torch("cuda", "12.8", "sm_90"), []),
        ("sm_90", "12.8", with_torch("cpu"), ["warning torch-cpu-only"]),
        ("gfx942", "", with_torch("cuda", "12.8", "sm_90"), ["error torch-wrong-backend"]),
        ("gfx1032", "", with_torch("rocm", "6.4", "gfx1030"), ["error torch-lacks-gpu"]),
        ("gfx942", "", with_torch("rocm", "6.4", "gfx942"), []),
    ],
)
def test_torch(host, gpu, driver, torch, found):
    report = diagnose(host, machine(gpu, driver=driver, system=torch))
    assert (report.found, report.notes) == (found, [])


def test_torch_without_a_gpu_is_no_finding(host):
    assert diagnose(host, machine(system=with_torch("cpu"))).found == []


def test_torch_and_the_toolkit_of_its_extensions(host):
    torch = with_torch("cuda", "12.8", "sm_90")
    report = diagnose(host, machine("sm_90", system=torch, compilers=[nvcc("13.0"), nvcc("12.6", "folder")]))
    assert report.found == ["warning torch-toolkit-mismatch"]
    assert "CUDA_HOME=/opt/cuda-12.6" in report.fix
    assert diagnose(host, machine("sm_90", system=torch, compilers=[nvcc("12.6")])).found == []


def test_a_target_that_the_installed_torch_does_not_list(host):
    torch = with_torch("cuda", "12.4", "sm_90", extension_archs=["8.0", "9.0"])
    report = diagnose(host, machine("sm_90", system=torch, TORCH_CUDA_ARCH_LIST="9.0;12.0"))
    assert (report.found, report.fix) == ([REFUSED], "export TORCH_CUDA_ARCH_LIST=9.0")


def test_what_a_snapshot_lacks_is_said(host):
    assert diagnose(host, snapshot("sm_90")).notes == ["snapshot-incomplete"]
    assert diagnose(host, machine("sm_90", system=with_torch("cuda", "13.0"))).notes == ["torch-code-unknown"]


def test_a_snapshot_is_all_that_counts(host):
    state = host.write("m.json", machine("sm_90"))
    assert doctor(host, "--from", state, TORCH_CUDA_ARCH_LIST="nonsense").json["defaults"] == []
    assert doctor(host, "--from", state, TORCH_CUDA_ARCH_LIST="nonsense").all == []


def test_the_table_of_defaults(host):
    system = {"tools": ["cmake", "tvm", "triton"]}
    state = machine("sm_90", compilers=[nvcc("12.4"), hipcc("6.4")], system=system, CUDAARCHS="90-real")
    assert [list(row.values()) for row in diagnose(host, state).json["defaults"]] == [
        ["nvcc", "cuda", ["sm_52"], "its default", "jit", "-gencode=arch=compute_90a,code=sm_90a"],
        ["cmake", "cuda", ["sm_90"], "CUDAARCHS", "native", "90a-real"],
        ["tvm", "cuda", ["sm_90"], "the visible GPUs", "native", json.dumps({"kind": "cuda", "arch": "sm_90a"})],
        ["triton", "cuda", ["sm_90"], "the visible GPUs", "native", "cuda:90:32"],
    ]
    assert "Nothing wrong was found." in host.answer("doctor --from machine.json")


def test_tvms_default_shows_on_a_login_node(host):
    report = diagnose(host, machine(compilers=[nvcc("12.4")], system={"tools": ["tvm"]}), "--on", "h100")
    assert [row["archs"] for row in report.json["defaults"]] == [["sm_52"], ["sm_50"]]


@pytest.mark.parametrize("finds_nvcc", [True, False])
def test_a_real_hipcc_that_chose_nvcc_is_told_to_choose_amd(host, finds_nvcc):
    tools.program("hipcc")
    host.without_gpus()
    toolkit = host.use_nvcc("12.4").parents[1] if finds_nvcc else host.folder
    host.env.update(HIP_PLATFORM="nvidia", CUDA_PATH=str(toolkit))
    report = doctor(host, "--on", "mi250x")
    assert report.found == ["error compiler-broken"]
    assert "hands its work to nvcc" in report.text
    assert host.sh(f"{report.fix}\ngpuarch flags mi250x") == "--offload-arch=gfx90a\n"


def test_a_hipcc_that_fails_for_amd_too_keeps_its_own_words(host):
    host.without_gpus().write("bin/hipcc", "#!/bin/sh\necho no perl; exit 1\n", program=True)
    report = doctor(host, "--on", "mi250x")
    assert "no perl" in report.text and "HIP_PLATFORM" not in report.fix
