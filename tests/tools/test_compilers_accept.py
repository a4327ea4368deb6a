"""What flags prints is handed to the real compiler, and the object is read back."""

import shlex

import pytest
from support import objects, tools

NVIDIA_TARGETS = sorted(
    {name for toolkit in tools.catalog("toolkits") if toolkit["backend"] == "cuda" for name in toolkit.get("adds", [])}
)


@pytest.mark.parametrize("release", tools.NVCC_RELEASES)
def test_we_print_a_target_exactly_when_nvcc_takes_it(host, release):
    nvcc = tools.nvcc(release)
    printed = set()
    for target in NVIDIA_TARGETS:
        flag = f"-gencode=arch={target.replace('sm', 'compute')},code={target}"
        taken = host.run(nvcc, "--dryrun", "-cubin", "-x", "cu", "/dev/null", flag).code == 0
        by_catalog = host.gpuarch(f"flags {target} --strict --cuda {release}")
        by_asking = host.gpuarch(f"flags {target} --strict --compiler {nvcc}")
        assert (by_asking.out == flag + "\n") == taken, target
        assert (by_asking.code, by_asking.out) == (by_catalog.code, by_catalog.out), target
        printed.add(by_asking.out.strip())
    # All at once too, less the combinations that nvcc refuses.
    together = host.answer("flags --ptx --compiler", nvcc, *sorted(printed - {""}))
    assert host.run(nvcc, "--dryrun", "-c", "-x", "cu", "/dev/null", *together.split()).code == 0


def test_nvcc_builds_for_the_detected_gpus(host):
    host.use_nvcc()
    host.cuda("sm_90", "sm_86")
    host.write("k.cu", objects.KERNEL)
    host.sh("flags=$(gpuarch flags --ptx) && nvcc $flags -c k.cu")
    assert objects.cuda_code(host, "k.o") == {"sm_86", "sm_90a", "compute_90"}


def test_wgmma_builds_for_an_h100_and_not_for_plain_sm_90(host):
    host.use_nvcc()
    host.write("k.cu", objects.WGMMA_KERNEL)
    host.sh("flags=$(gpuarch flags h100) && nvcc $flags -c k.cu")
    assert "wgmma" in host.run("bash", "-c", "nvcc $(gpuarch flags sm_90) -cubin k.cu").err


def test_hipcc_builds_for_the_detected_gpu(host):
    tools.program("hipcc")
    host.cuda()
    host.hip("gfx90a:sramecc+:xnack-")
    host.write("k.hip", objects.HIP_KERNEL)
    host.sh("flags=$(gpuarch flags --variant specific) && hipcc $flags -c k.hip")
    assert objects.hip_code(host.folder / "k.o") == {"gfx90a:sramecc+:xnack-"}


@pytest.mark.parametrize("target", ["gfx1100", "gfx942", "gfx1201"])
def test_we_print_a_target_exactly_when_hipcc_takes_it(host, target):
    tools.program("hipcc")
    host.write("k.hip", objects.BARE_KERNEL)
    flag = f"--offload-arch={target}"
    taken = host.run("hipcc", flag, "-nogpuinc", "--cuda-device-only", "-c", "k.hip").code == 0
    result = host.gpuarch(f"flags {target} --strict --for hipcc")
    assert (result.code, result.out) == ((0, flag + "\n") if taken else (5, ""))


@pytest.mark.parametrize(
    ("clang", "target", "built"), [("clang-19", "h100", "sm_90a"), ("clang-23", "b200", "sm_100a")]
)
def test_clang_builds_cuda(host, clang, target, built):
    host.use_nvcc()
    program = tools.program(clang) if clang == "clang-19" else tools.tool("clang-23/bin/clang")
    host.write("k.cu", objects.BARE_KERNEL)
    flags = host.answer(f"flags {target} --compiler {program}")
    host.sh(f"{program} {flags} --cuda-device-only -nocudainc -nocudalib -c k.cu -o k.cubin")
    assert f"-arch {built}".encode() in (host.folder / "k.cubin").read_bytes()


def test_clang_is_not_given_what_its_ptxas_has_dropped(host):
    host.use_nvcc()
    assert "sm_52" in host.refusal(5, "flags sm_52 --compiler", tools.program("clang-19"))


def test_clang_builds_a_generic_target_and_cmake_is_spared_it(host):
    clang = tools.program("clang-19")
    host.env["HIP_DEVICE_LIB_PATH"] = str(tools.tool("device-libs/**/amdgcn/bitcode"))
    host.write("k.hip", objects.BARE_KERNEL)
    flags = host.answer(f"flags RX 7900 XTX --variant family --compiler {clang}")
    host.sh(f"{clang} {flags} --cuda-device-only -nogpuinc -nogpulib -c k.hip -o k.bundle")
    assert objects.hip_code(host.folder / "k.bundle") == {"gfx11-generic"}
    assert host.answer("flags RX 7900 XTX --variant family --for cmake", HIPCXX=clang) == "gfx1100"


@pytest.mark.parametrize("cmake", ["cmake-oldest", "system", "cmake-4"])
def test_cmake_builds_what_its_version_can_say(host, cmake):
    host.use_nvcc()
    if cmake != "system":
        host.env["PATH"] = f"{tools.tool(f'{cmake}/bin')}:{host.env['PATH']}"
    version = tools.version(host.sh("command -v cmake").strip())
    takes_families = version >= (4, 0, 2) or (3, 31, 8) <= version < (4,)
    built = {"sm_80", "sm_100"} if takes_families else {"sm_80", "sm_100a", "sm_103a"}
    host.write("k.cu", objects.KERNEL)
    host.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(k CUDA)\nadd_library(k k.cu)\n")
    value = shlex.quote(host.answer("flags a100 10.0f --for cmake"))
    host.sh(f"cmake -B build -DCMAKE_CUDA_ARCHITECTURES={value} && cmake --build build")
    # cuobjdump lists an `f` cubin as plain.
    assert {name.rstrip("f") for name in objects.cuda_code(host, "build/libk.a")} - {"sm_107a"} == built


def test_nvrtc_compiles_with_its_flag(host):
    library = next(tools.whole_nvcc().resolve().parents[1].glob("lib*/libnvrtc.so*"), None)
    if library is None:
        pytest.skip("the toolkit has no NVRTC")
    host.use_nvcc()
    script = f"""
import ctypes as c, sys
nvrtc, program = c.CDLL({str(library)!r}), c.c_void_p()
nvrtc.nvrtcCreateProgram(c.byref(program), {objects.WGMMA_KERNEL.encode()!r}, b"k.cu", 0, None, None)
print(nvrtc.nvrtcCompileProgram(program, 1, (c.c_char_p * 1)(sys.argv[1].encode())))
"""
    results = [
        host.run(
            "python3", "-c", script, host.answer(f"flags {target} --for nvrtc"), LD_LIBRARY_PATH=library.parent
        ).out
        for target in ("h100", "a100")
    ]
    assert results[0] == "0\n" != results[1]
