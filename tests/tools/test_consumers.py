"""The real Python consumers take our output, arrive at the target, and compile a kernel for it."""

import json

import pytest
from support import objects, tools

pytestmark = pytest.mark.heavy


PRELUDE = """
import json, os, subprocess
def flags(line):
    return subprocess.check_output(["gpuarch", "flags", *line.split()], text=True).strip()
"""


def python(host, venv, script, env_line=None):
    """Runs a script under `gpuarch env`, and gives the JSON on its last line."""
    host.use_nvcc()
    host.activate(venv)
    host.write("script.py", PRELUDE + script)
    setup = f'vars=$(gpuarch env {env_line}) && eval "$vars" && ' if env_line else ""
    return json.loads(host.sh(setup + "python script.py").splitlines()[-1])


def test_torch_parses_what_we_print_for_every_architecture(host):
    script = """
from torch.utils import cpp_extension as torch
found = {}
for target in ["h100", "a100 12.0+PTX", "10.0f", "all"]:
    os.environ["TORCH_CUDA_ARCH_LIST"] = flags("--for torch " + target)
    found[target] = [flag.split(",code=")[1] for flag in torch._get_cuda_arch_flags()]
found["amd"] = torch._get_rocm_arch_flags()[:2]
print(json.dumps(found))
"""
    found = python(host, "consumers", script, "mi250x mi300x --rocm 7.0")
    assert found["h100"] == ["sm_90a"]
    assert sorted(found["a100 12.0+PTX"]) == ["compute_120", "sm_120", "sm_80"]
    assert found["10.0f"][:2] == ["sm_100a", "sm_103a"] and "sm_121" in found["all"]
    assert found["amd"] == ["--offload-arch=gfx90a", "--offload-arch=gfx942"]


def test_the_catalog_has_torchs_own_list():
    source = tools.tool("consumers/lib/python3*/site-packages/torch/utils/cpp_extension.py").read_text()
    theirs = (
        source.split("supported_arches = [")[1]
        .split("]")[0]
        .replace("'", "")
        .replace(".", "")
        .replace(",", " ")
        .split()
    )
    assert {f"sm_{name}" for name in theirs} == {
        target for run in tools.catalog("tool_releases") if run["tool"] == "torch" for target in run["takes_only"]
    }


def test_tvm_takes_the_target_and_compiles_for_it(host):
    script = f"""
import tvm
from tvm.support import nvcc
cuda, rocm = tvm.target.Target(flags("--for tvm h100")), tvm.target.Target(flags("--for tvm gfx1100"))
with cuda:
    open("k.cubin", "wb").write(nvcc.compile_cuda({objects.WGMMA_KERNEL!r}, target_format="cubin", compiler="nvcc"))
print(json.dumps([str(cuda.attrs["arch"]), str(rocm.attrs["mcpu"]), int(rocm.attrs["thread_warp_size"])]))
"""
    assert python(host, "tvm", script) == ["sm_90a", "gfx1100", 32]
    assert b"-arch sm_90a" in (host.folder / "k.cubin").read_bytes()


TILELANG = (
    objects.TILELANG_KERNEL
    + """
from tilelang import tvm
amd = tvm.target.Target(json.loads(flags("--for tilelang gfx1100 --rocm 7.0")))
arch = str(kernel.target.attrs["arch"])
print(json.dumps([arch, amd.kind.name, str(amd.attrs["mcpu"]), int(amd.attrs["thread_warp_size"])]))
"""
)


@pytest.mark.parametrize(("gpus", "arch"), [("h100", "sm_90a"), ("b200 b300", "sm_100f")])
def test_tilelang_compiles_for_its_default_target(host, gpus, arch):
    assert python(host, "consumers", TILELANG, gpus) == [arch, "hip", "gfx1100", 32]


def test_tvm_ffi_takes_the_amd_list(host):
    script = "from tvm_ffi.cpp import extension\n"
    script += "print(json.dumps([extension._detect_gpu_backend(), *extension._get_rocm_target()]))"
    assert python(host, "consumers", script, "mi250x mi300x --rocm 7.0") == [
        "hip",
        "--offload-arch=gfx90a",
        "--offload-arch=gfx942",
    ]


@pytest.mark.parametrize(
    ("gpu", "stage", "mark"), [("h100", "ptx", ".target sm_90a"), ("mi300x --rocm 7.0", "amdgcn", "gfx942")]
)
def test_triton_compiles_for_the_target_and_obeys_the_variable(host, gpu, stage, mark):
    script = f"""
import triton, triton.language as tl
from triton.backends.compiler import GPUTarget

@triton.jit
def fill(out):
    tl.store(out, 1.0)

backend, arch, warp = flags("--for triton {gpu}").split(":")
target = GPUTarget(backend, int(arch) if backend == "cuda" else arch, int(warp))
kernel = triton.compile(triton.compiler.ASTSource(fill, {{"out": "*fp32"}}), target=target)
print(json.dumps(kernel.asm["{stage}"]))
"""
    assert mark in python(host, "consumers", script, f"{gpu} --for triton")


@pytest.mark.parametrize("prefix", ["sm_", "gfx"])
def test_we_print_a_target_exactly_when_triton_compiles_for_it(host, prefix):
    chips = {
        entry["name"]: entry.get("warp_size", 32)
        for entry in tools.catalog("architectures")
        if entry["name"].startswith(prefix) and "generic" not in entry["name"]
    }
    script = f"""
import triton, triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.runtime.cache import triton_key

@triton.jit
def fill(out):
    tl.store(out, 1.0)

def compiles(target):
    # Some targets abort the process.
    if os.fork() == 0:
        triton.compile(triton.compiler.ASTSource(fill, {{"out": "*fp32"}}), target=target)
        os._exit(0)
    return os.wait()[1] == 0

triton_key()  # It hashes the whole of Triton, once.
built = {{}}
for name, warp in {chips!r}.items():
    fields = ("cuda", int(name[3:]), warp) if name.startswith("sm_") else ("hip", name, warp)
    built[name] = "%s:%s:%s" % fields if compiles(GPUTarget(*fields)) else ""
print(json.dumps(built))
"""
    built = python(host, "consumers", script)
    assert any(built.values()) and not all(built.values())
    for name, fields in built.items():
        printed = host.gpuarch(f"flags {name} --for triton --strict").out.strip()
        # A renamed chip may be printed under the name that Triton knows.
        assert printed == fields or (not fields and printed in built.values()), name
