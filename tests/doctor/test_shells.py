"""doctor's fixes, worded for each shell, and run in the real ones."""

import json

import pytest
from doctor.patient import cmake_folder, compiler, diagnose, machine, nvcc
from support import tools
from support.host import powershell

ODD_ROOT = "/opt/it's \u2019 $(echo run) `n %PATH% & # a\"b/cuda"


def on_windows(snapshot):
    return json.dumps({**json.loads(snapshot), "platform": "windows-x86_64"})


def with_better_nvcc(root):
    return machine("sm_120", compilers=[nvcc("12.4"), compiler("nvcc", "12.8", root, ["CUDA_PATH_V12_8"])])


def run_in(host, shell, script, **variables):
    if shell == "powershell":
        return powershell(host, script, **variables)
    return host.run(tools.program(shell), "-c", script, **variables).out


@pytest.mark.parametrize("shell", ["sh", "fish", "powershell"])
def test_the_real_shell_takes_the_fix_and_runs_nothing_in_it(host, shell):
    def fix(snapshot, *arguments):
        return diagnose(host, snapshot, *arguments, "--shell", shell).fix

    host.write("bin/cmake", '#!/bin/sh\nprintf "%s\\n" "$@"\n', program=True)
    odd_folder = (host.folder / cmake_folder(host, "52")).rename(host.folder / "a b's $x")
    steps = [
        fix(with_better_nvcc(ODD_ROOT)),
        "printenv CUDA_HOME PATH",
        fix(with_better_nvcc("~/my cuda")),
        "printenv CUDA_HOME",
        fix(machine("sm_90", CUDA_FORCE_PTX_JIT="1", CUDA_DISABLE_PTX_JIT="1")),
        "sh -c 'env | grep -c _PTX_JIT='",
        fix(machine("sm_80", "sm_86"), odd_folder.name),
    ]
    root, path, *rest = run_in(host, shell, "\n".join(steps), CUDA_FORCE_PTX_JIT=1, CUDA_DISABLE_PTX_JIT=1).splitlines()
    assert root == ODD_ROOT and path.startswith(f"{ODD_ROOT}/bin:") and path.endswith(host.env["PATH"])
    assert rest == [f"{host.env['HOME']}/my cuda", "0", "-DCMAKE_CUDA_ARCHITECTURES=80-real;86-real", odd_folder.name]


@pytest.mark.parametrize(
    ("snapshot", "fix"),
    [
        (
            with_better_nvcc("C:/R&D 100%/v12.8"),
            'set "PATH=C:/R&D 100%%/v12.8/bin;%PATH%" & set "CUDA_HOME=C:/R&D 100%%/v12.8"',
        ),
        (with_better_nvcc("~/cuda"), 'set "PATH=%USERPROFILE%/cuda/bin;%PATH%" & set "CUDA_HOME=%USERPROFILE%/cuda"'),
        (
            machine("sm_90", CUDA_VISIBLE_DEVICES="0,7"),
            'set "CUDA_VISIBLE_DEVICES=" & rem then gpuarch shows every GPU',
        ),
        (machine("sm_120", compilers=[nvcc("12.4")]), "rem install CUDA 12.8 or later"),
    ],
)
def test_cmd(host, snapshot, fix):
    assert diagnose(host, snapshot, "--shell", "cmd").fix == fix


def test_a_snapshot_of_windows_gets_powershell(host):
    snapshot = machine("sm_90", CUDA_DISABLE_PTX_JIT="1")
    assert diagnose(host, snapshot).fix == "unset CUDA_DISABLE_PTX_JIT"
    assert diagnose(host, on_windows(snapshot)).fix == "Remove-Item -ErrorAction Ignore Env:CUDA_DISABLE_PTX_JIT"
