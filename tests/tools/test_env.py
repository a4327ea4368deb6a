"""env, evaluated by the real shells."""

import io

import dotenv
import pytest
from support import tools
from support.host import powershell

LINE = "env b200 b300 --cuda 13.0"


@pytest.mark.parametrize(
    ("shell", "script"),
    [
        *[(name, f'vars=$(gpuarch {LINE}) && eval "$vars" && env') for name in ("sh", "bash", "zsh")],
        ("fish", f"gpuarch {LINE} --shell fish | source; and env"),
        ("fish", f"eval (gpuarch {LINE} --shell fish); and env"),
        ("sh", f"gpuarch {LINE} --shell dotenv > .env && set -a && . ./.env && env"),
    ],
)
def test_shells_arrive_at_the_values(host, shell, script):
    expected = host.json(LINE)["variables"]
    assert expected["TORCH_CUDA_ARCH_LIST"] == "10.0a;10.3a" and '"code": [' in expected["TILELANG_DEFAULT_TARGET"]
    seen = dict(
        line.split("=", 1) for line in host.run(tools.program(shell), "-c", script).out.splitlines() if "=" in line
    )
    assert {name: seen.get(name) for name in expected} == expected


def test_powershell_arrives_at_the_values(host):
    expected = host.json(LINE)["variables"]
    seen = powershell(host, f"gpuarch {LINE} --shell powershell | Invoke-Expression; env").splitlines()
    assert {f"{name}={value}" for name, value in expected.items()} <= set(seen)


def test_files_hold_the_values(host):
    expected = host.json(LINE)["variables"]
    assert dotenv.dotenv_values(stream=io.StringIO(host.answer(f"{LINE} --shell dotenv"))) == expected
    assert dict(line.split("=", 1) for line in host.answer(f"{LINE} --shell github").splitlines()) == expected


def test_a_tool_that_cannot_say_the_targets_spoils_nothing(host):
    result = host.gpuarch("env a100 h100 --cuda 13.0 --json")
    assert result.json["variables"]["CUDAARCHS"] == "80-real;90a-real"
    assert "TILELANG_DEFAULT_TARGET" not in result.out and "leaving out tilelang" in result.err


def test_a_compiler_that_cannot_build_spoils_all(host):
    assert "sm_61" in host.refusal(5, "env 6.1 --cuda 13.0")


def test_both_vendors_get_their_variables_and_shared_ones_are_left_out(host):
    result = host.gpuarch("env h100 mi300x --cuda 13.0 --rocm 7.0 --json")
    variables = result.json["variables"]
    assert (variables["TORCH_CUDA_ARCH_LIST"], variables["PYTORCH_ROCM_ARCH"]) == ("9.0a", "gfx942")
    assert "TVM_FFI_GPU_BACKEND" not in variables and "leaving out TVM_FFI_GPU_BACKEND" in result.err


def test_for_narrows_and_a_replaced_value_is_told(host):
    result = host.gpuarch(
        "env 8.0 8.6 --minimal --cuda 13.0 --for torch,cmake", TORCH_CUDA_ARCH_LIST="5.0", CUDAARCHS="80-real"
    )
    assert result.out == "export TORCH_CUDA_ARCH_LIST=8.0\nexport CUDAARCHS=80-real\n"
    assert result.err == "gpuarch: warning: TORCH_CUDA_ARCH_LIST was '5.0', and is replaced\n"
    assert "flags --for kokkos" in host.refusal(2, "env h100 --for kokkos")


def test_hipcc_reads_its_variable(host):
    tools.program("hipcc")
    steps = host.sh(
        'vars=$(gpuarch env gfx906 gfx90a) && eval "$vars" && hipcc -### -x hip -fsyntax-only /dev/null 2>&1'
    )
    assert '"-target-cpu" "gfx906"' in steps and '"-target-cpu" "gfx90a"' in steps


def test_a_variable_that_two_tools_share_is_set_once(host):
    result = host.gpuarch("env mi300x --rocm 7.0 --for cupy,hipcc")
    assert (result.out, result.err) == ("export HCC_AMDGPU_TARGET=gfx942\n", "")


def test_tensorflow_gets_names_that_end_in_integers(host):
    variables = host.json("env h100 b200 --cuda 13.0")["variables"]
    assert (
        variables["TF_CUDA_COMPUTE_CAPABILITIES"] == variables["HERMETIC_CUDA_COMPUTE_CAPABILITIES"] == "sm_90,sm_100"
    )
