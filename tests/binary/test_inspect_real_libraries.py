"""The installed toolkit against cuobjdump, and wheels from PyPI."""

import json
import re
import struct
import zipfile
from collections import Counter

import pytest
from binary import samples
from binary.reports import counts, inspect_one, nvidia_tools, verdicts
from support import tools


def toolkit_libraries(pattern):
    found = sorted({path.resolve() for path in (nvidia_tools().parent / "lib64").glob(pattern)})
    if not found:
        pytest.skip(f"the toolkit has no {pattern}")
    return found


def check(gpuarch, path, gpus, status=0):
    return gpuarch("check", "--json", path, "--on", gpus, status=status).json


def cuobjdump_counts(library):
    listing = samples.run("sh", "-c", '"$0" -lelf -lptx "$1" || true', tools.tool("cuobjdump/bin/cuobjdump"), library)
    # It lists family code as plain.
    return Counter((kind, arch) for arch, kind in re.findall(r"\.(sm_\d+a?)f?\.(cubin|ptx)$", listing, re.MULTILINE))


@pytest.mark.heavy
def test_counts_equal_cuobjdumps_on_every_library_of_the_toolkit(gpuarch):
    compared = 0
    for library in toolkit_libraries("*.so*"):
        ours = Counter()
        for section in inspect_one(gpuarch, library)["sections"]:
            if section["name"] == ".nv_fatbin":
                for (kind, arch), count in counts(section).items():
                    ours[kind, arch.removesuffix("f")] += count
        assert ours == cuobjdump_counts(library), library
        compared += ours.total()
    assert compared > 0


def test_cufft_is_not_refused_on_hopper_for_keeping_its_kernels_in_ldata(gpuarch):
    [file] = check(gpuarch, toolkit_libraries("libcufft.so.12*")[0], "9.0")["files"]
    assert verdicts(file) == {"sm_90": "native"}
    assert counts(file)["cubin", "sm_90"] > 100


def test_cublaslt_is_searched_whole_in_under_64_mb(gpuarch):
    library = toolkit_libraries("libcublasLt.so.*")[0]
    command = [tools.program("time"), "-f", "%M", "-o", "/dev/stdout", tools.BUILD / "gpuarch", "inspect", "--json"]
    *report, kilobytes = samples.run(*command, library).splitlines()
    assert ".cask_resource" in [section["name"] for section in json.loads("".join(report))["files"][0]["sections"]]
    if b"__asan_init" not in (tools.BUILD / "gpuarch").read_bytes():
        assert int(kilobytes) < 64_000


@pytest.mark.heavy
def test_torch_agrees_with_the_arch_list_that_it_was_built_with(gpuarch):
    wheel = tools.tool("wheels/torch-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        # The text that torch.cuda.get_arch_list() returns, which it does only where there is a GPU.
        binding = archive.read("torch/lib/libtorch_python.so")
    built = re.search(rb"\0((?:sm_\d+ )+(?:sm|compute)_\d+)\0", binding)[1].decode().split()
    gpus = [name for name in built if name.startswith("sm_")]

    answer = check(gpuarch, wheel, " ".join([*gpus, "sm_70", "gfx942"]), status=1)
    # A few kernels are for one architecture alone, which is no fault on the others.
    assert verdicts(answer["packages"][0]) == dict.fromkeys(gpus, "native") | {"sm_70": "no", "gfx942": "no"}
    files = {file["path"].rsplit("/", 1)[1]: file for file in answer["files"]}
    cubins = counts(files["libtorch_cuda.so"])
    assert {arch for (_, arch), count in cubins.items() if count > max(cubins.values()) / 2} == set(gpus)
    assert {verdicts(files["libtorch_cuda_linalg.so"])[gpu] for gpu in gpus} == {"native"}


@pytest.mark.heavy
def test_cupy_runs_from_turing_on(gpuarch):
    [summary] = check(gpuarch, tools.tool("wheels/cupy_*.whl"), "7.0 7.5 9.0 10.3 11.0 12.1", status=1)["packages"]
    native = dict.fromkeys(["sm_75", "sm_90", "sm_103", "sm_121"], "native")
    assert verdicts(summary) == native | {"sm_70": "no", "sm_110": "no"}


@pytest.mark.heavy
def test_bitsandbytes_ships_a_library_for_each_toolkit_and_vendor(gpuarch):
    wheel = tools.tool("wheels/bitsandbytes-*.whl")
    [summary] = check(gpuarch, wheel, "5.2 6.1 9.0 12.0 gfx950 gfx1100", status=1)["packages"]
    native = dict.fromkeys(["sm_61", "sm_90", "sm_120", "gfx950", "gfx1100"], "native")
    assert verdicts(summary) == native | {"sm_52": "no"}


@pytest.mark.heavy
def test_a_zip64_member_past_4_gb(gpuarch, tmp_path):
    fatbin = samples.fatbin(nvidia_tools(), tmp_path / "k.fatbin", ["sm_80"])
    library = samples.embed(tmp_path / "k.so", {".nv_fatbin": [fatbin]}, "-shared").read_bytes()
    # Noise in each block keeps it within the limit on expansion.
    block = b"".join(struct.pack("<Q", index * 0x9E3779B97F4A7C15 % 2**64) for index in range(4096)).ljust(
        1 << 21, b"\0"
    )
    archive = zipfile.ZipFile(tmp_path / "large.whl", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("k.so", "w", force_zip64=True) as member:
        member.write(library)
        for _ in range(2049):
            member.write(block)
        member.write(fatbin.read_bytes())
    file = inspect_one(gpuarch, tmp_path / "large.whl")
    assert file["bytes"] > 2**32
    assert counts(file) == {("cubin", "sm_80"): 2}
