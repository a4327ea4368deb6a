"""The Python module, from the checkout, against the built program."""

import sys

import pytest
from support import tools
from support.host import snapshot


@pytest.fixture
def python(host):
    def run(script, **variables):
        prelude = "import os, signal, sys, warnings, pytest, gpuarch\n"
        result = host.run(sys.executable, "-c", prelude + script, PYTHONPATH=tools.ROOT / "python", **variables)
        assert result.code == 0, result.err

    return run


def test_every_command_is_a_function(host, python):
    commands = [path.stem.removeprefix("gpuarch-") for path in (tools.ROOT / "man").glob("gpuarch-*.1")]
    host.write("machine.json", snapshot("sm_90", environment={"CUDAARCHS": "100-real"}))
    python(f"""
assert all(callable(getattr(gpuarch, name)) for name in {commands})
assert gpuarch.arch("a100 # training", (8, 6), "RTX 4090") == ["sm_80", "sm_86", "sm_89"]
variables = gpuarch.env("h100", tool=["torch", "cmake"], cuda="13.0")
assert variables == dict(TORCH_CUDA_ARCH_LIST="9.0a", CUDAARCHS="90a-real")
known, unknown = gpuarch.info("h100", "sm_150")
assert known.warp_size == 32 and any(each.name == "wgmma" and each.has for each in known.features)
assert known.data_types[0].bits > 0 and unknown.features is None
assert gpuarch.has_features("h100", has=["fp8", "wgmma"]) and not gpuarch.has_features("a100", has="fp8")
assert [each.arch for each in gpuarch.list(has="wgmma")] == ["sm_90"]
assert [row.archs for row in gpuarch.matrix("a100", "h100", cuda=["12.4", "13.0"])] == [["sm_80", "sm_90"]] * 2
diagnosis = gpuarch.doctor(snapshot="machine.json")
assert not diagnosis and diagnosis.findings[0].id == "variable-stale" and diagnosis.gpus == ["sm_90"]
with pytest.warns(gpuarch.GpuarchWarning, match="leaves out"):
    gpuarch.matrix("v100", "h100", cuda="12.9,13.0")
with pytest.raises(gpuarch.NothingToBuildError):
    gpuarch.flags("a100", needs="wgmma", cuda="13.0")
from gpuarch import *
assert list("a") == ["a"]
""")


def test_nothing_rests_on_the_exit_status(host, python):
    host.without_gpus().write(
        "kernel.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry k() { ret; }\n"
    )
    python("""
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
assert gpuarch.check("kernel.ptx", on="h100").ok and not gpuarch.check("kernel.ptx", on="a100").ok
with pytest.raises(gpuarch.NoGpuError, match="no GPU"):
    gpuarch.arch()
with pytest.raises(gpuarch.CannotBuildError, match="12.9"):
    gpuarch.flags("6.1", cuda="13.0")
with pytest.warns(gpuarch.GpuarchWarning, match="11.1") as caught:
    gpuarch.flags("8.6", cuda="11.0")
assert caught[0].filename == "<string>"
""")


def test_an_extensions_arguments(host, python):
    host.without_gpus().use_nvcc("13.0")
    host.env["CUDA_HOME"] = str(tools.nvcc("12.8").parents[1])
    python("""
with pytest.raises(gpuarch.NoGpuError):
    gpuarch.compile_args(needs="wgmma")
os.environ["TORCH_CUDA_ARCH_LIST"] = "8.0;10.0"
assert gpuarch.compile_args(needs="wgmma") is None
# The nvcc on PATH has f targets, and the one that torch would use has none.
assert gpuarch.compile_args(supports=["8.0", "10.0f", "10.0"]) == [
    "-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_100,code=sm_100"]
os.environ["PYTORCH_ROCM_ARCH"] = "gfx908;gfx90a"
import types
sys.modules["torch"] = types.SimpleNamespace(version=types.SimpleNamespace(hip="6.4", cuda=None))
assert gpuarch.compile_args(supports="gfx90a+") == ["--offload-arch=gfx90a"]
""")
