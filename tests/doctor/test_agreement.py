"""doctor says what flags and check would, as it asks the same code."""

import json
import shlex

from doctor.patient import compile_commands, diagnose, doctor, machine, nvcc, with_torch
from support import tools


def fixed_value(host, report, name):
    return host.sh(f'{report.fix}; printf %s "${name}"')


def test_a_fix_is_what_the_installed_cmake_takes(host):
    host.without_gpus().use_nvcc("13.0")
    host.write("bin/cmake", "#!/bin/sh\necho cmake version 3.25.1\n", program=True)
    for value, finding in (("10.0f", "malformed"), ("100f-real", "refused")):
        report = doctor(host, "--on", "b200", CUDAARCHS=value)
        assert report.found[0] == f"error variable-{finding}"
        meant = "10.0f" if finding == "malformed" else "b200"
        assert fixed_value(host, report, "CUDAARCHS") == host.answer(f"flags --for cmake {meant}")
    assert host.json("probe")["build_tools"][0] == {"name": "cmake", "version": "3.25.1", "archs": None}


def test_a_snapshots_torch_limits_flags_too(host):
    system = with_torch("cuda", "13.0", "sm_90", extension_archs=["8.0", "9.0"])
    report = diagnose(host, machine("sm_90", system=system, TORCH_CUDA_ARCH_LIST="8.0"))
    assert fixed_value(host, report, "TORCH_CUDA_ARCH_LIST") == "9.0"
    assert host.answer("flags --for torch --from machine.json") == "9.0"


def test_a_compiler_under_the_home_folder_is_known(host):
    path = host.write("home/cuda/bin/nvcc", f'#!/bin/sh\nexec {tools.nvcc("13.0")} "$@"\n', program=True)
    host.without_gpus().env["PATH"] = f"{path.parent}:{host.env['PATH']}"
    folder = compile_commands(host, f"{path} -arch=sm_61 -c")
    assert doctor(host, folder).found == ["error build-target-refused"]
    assert diagnose(host, host.answer("--json"), folder).found == ["error build-target-refused"]


def test_both_modes_serve_a_gpu_whose_mode_is_not_known(host):
    assert diagnose(host, machine(PYTORCH_ROCM_ARCH="gfx90a:xnack+;gfx90a:xnack-"), "--on", "mi250x").found == []


def test_no_ptx_is_above_the_number_that_the_driver_gives_thor(host):
    saved = host.write("thor.json", machine("sm_101", driver="12.9"))
    assert host.answer("flags --for torch --cuda 12.9 --from", saved) == "10.0+PTX"
    assert host.answer("flags --for torch --cuda 12.9 thor") == "10.0+PTX"
    assert diagnose(host, machine("sm_101", driver="12.9", TORCH_CUDA_ARCH_LIST="10.3+PTX")).found == [
        "error variable-stale"
    ]


def test_a_default_that_cannot_be_built_does_not_run(host):
    answer = host.gpuarch("doctor --json --from", next((tools.ROOT / "tests/machine/fixtures").glob("*h100*"))).json
    clang = next(row for row in answer["defaults"] if row["tool"] == "clang")
    assert (clang["archs"], clang["verdict"]) == (["sm_35"], "no") and "ptxas cannot build" in clang["origin"]


def test_a_fix_keeps_the_other_flags_byte_for_byte(host):
    others = '-DV="1.0" -I"/a b" -Xcompiler=\\"-O2\\" -DN=\'$x\''
    report = diagnose(
        host, machine("sm_70", NVCC_APPEND_FLAGS=f"-arch=sm_75 {others} -gencode arch=compute_80,code=sm_80")
    )
    assert fixed_value(host, report, "NVCC_APPEND_FLAGS") == f"{others} -gencode=arch=compute_70,code=sm_70"


def test_the_driver_of_named_gpus(host):
    elsewhere = machine(compilers=[nvcc("13.0")])
    assert diagnose(host, elsewhere, *shlex.split("--on a100 --driver 580")).found == []
    assert diagnose(host, elsewhere, *shlex.split("--on a100 --driver 535")).found == [
        "error toolkit-newer-than-driver"
    ]


def test_what_each_tool_needs_is_what_flags_gives(host):
    host.without_gpus().cuda("sm_103")
    host.use_nvcc("13.0")
    rows = json.loads(host.gpuarch("doctor --json").out)["defaults"]
    answers = {row["tool"]: host.gpuarch("flags --for", row["tool"]) for row in rows}
    assert {"nvcc", "cmake"} <= set(answers)
    assert all(answers[row["tool"]].out.strip() == row["needed"] for row in rows if answers[row["tool"]].code == 0)
