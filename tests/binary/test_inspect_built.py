"""What `inspect` reads back equals what each real compiler was told to build."""

import json
import re
import struct
import zipfile
from pathlib import Path
from unittest import mock

import pytest
from binary import samples
from binary.reports import counts, inspect_one, nvidia_tools
from support import tools

AMD = ["gfx90a:sramecc+:xnack-", "gfx1030"]
AMD_CODE = {("amdgpu", name): 1 for name in AMD}
GENCODE = ["-gencode=arch=compute_90a,code=sm_90a", "-gencode=arch=compute_80,code=compute_80"]


def clang(release):
    return tools.program("clang-19") if release == "19" else tools.tool(f"clang-{release}/bin/clang")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "k.cu").write_text(samples.CUDA_SOURCE)
    return tmp_path / "k.cu"


@pytest.mark.parametrize("release", tools.NVCC_RELEASES)
def test_cubins_and_fatbins_of_each_release_tell_a_and_f_apart(gpuarch, tmp_path, release):
    folder = tools.nvcc(release).parent
    version = tuple(map(int, release.split(".")))
    isa = "8.8" if version >= (12, 9) else "8.7" if version >= (12, 8) else "8.0"
    names = ["sm_80", "sm_90", "sm_90a"]
    names += ["sm_100", "sm_100a"] if version >= (12, 8) else []
    names += ["sm_120f"] if version >= (12, 9) else []
    for name in names:
        cubin = samples.cubin(folder, tmp_path / "k.cubin", name, isa=isa)
        [code] = inspect_one(gpuarch, cubin)["code"]
        assert (code["kind"], code["arch"], code["bytes"]) == ("cubin", name, cubin.stat().st_size)

    fatbin = inspect_one(gpuarch, samples.fatbin(folder, tmp_path / "k.fatbin", [*names, "compute_90a"], isa=isa))
    assert counts(fatbin) == {("cubin", name): 1 for name in names} | {("ptx", "sm_90a"): 1}
    assert [code["ptx_isa"] for code in fatbin["code"] if code["kind"] == "ptx"] == [isa]


@pytest.mark.parametrize("mode", ["none", "speed", "balance", "size"])
def test_each_compression_mode(gpuarch, tmp_path, mode):
    options = [f"--compress-mode={mode}", *(["--compress-all"] if mode != "none" else [])]
    fatbin = samples.fatbin(nvidia_tools(), tmp_path / "k.fatbin", ["sm_90a", "sm_100f", "compute_80"], *options)
    assert counts(inspect_one(gpuarch, fatbin)) == {
        ("cubin", "sm_90a"): 1,
        ("cubin", "sm_100f"): 1,
        ("ptx", "sm_80"): 1,
    }


def test_nvcc_object_archive_library_and_executable(gpuarch, tmp_path, source):
    nvcc = tools.whole_nvcc()
    samples.run(nvcc, *GENCODE, "-Xcompiler=-fPIC", "-c", source, "-o", "k.o", cwd=tmp_path)
    samples.run("ar", "qcs", "k.a", "k.o", "k.o", cwd=tmp_path)
    samples.run("cc", "-shared", "-s", "k.o", "-o", "k.so", cwd=tmp_path)
    samples.run("cc", "-Wl,--unresolved-symbols=ignore-all", "k.o", "-o", "k", cwd=tmp_path)
    for name, kind, count in [
        ("k.o", "object", 1),
        ("k.a", "static archive", 2),
        ("k.so", "shared library", 1),
        ("k", "executable", 1),
    ]:
        file = inspect_one(gpuarch, tmp_path / name)
        assert (file["format"], counts(file)) == (kind, {("cubin", "sm_90a"): count, ("ptx", "sm_80"): count})


@pytest.mark.heavy
def test_separate_compilation_counts_link_inputs_only_before_the_link(gpuarch, tmp_path, source):
    nvcc = tools.whole_nvcc()
    samples.run(
        nvcc,
        *GENCODE,
        "-gencode=arch=compute_86,code=lto_86",
        "-Xcompiler=-fPIC",
        "-dc",
        source,
        "-o",
        "k.o",
        cwd=tmp_path,
    )
    built = {("cubin", "sm_90a"): 1, ("ptx", "sm_80"): 1, ("lto", "sm_86"): 1}
    assert counts(inspect_one(gpuarch, tmp_path / "k.o")) == built

    samples.run(nvcc, GENCODE[0], "-shared", "k.o", "-o", "k.so", cwd=tmp_path)
    library = inspect_one(gpuarch, tmp_path / "k.so")
    assert counts(library) == {("cubin", "sm_90a"): 1}
    assert [counts(section) for section in library["sections"] if section["link_input"]] == [built]


def test_ptx_from_nvcc(gpuarch, tmp_path, source):
    samples.run(tools.whole_nvcc(), "-arch=compute_90a", "-G", "-ptx", source, "-o", tmp_path / "k.ptx")
    [code] = inspect_one(gpuarch, tmp_path / "k.ptx")["code"]
    isa = re.search(r"^\.version (\S+)", (tmp_path / "k.ptx").read_text(), re.MULTILINE)[1]
    assert (code["kind"], code["arch"], code["ptx_isa"]) == ("ptx", "sm_90a", isa)


@pytest.mark.parametrize("release", ["19", "22"])
@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ("", "amdgpu"),
        ("--offload-compress", "amdgpu"),
        ("--cuda-device-only", "amdgpu"),
        ("--cuda-device-only --offload-compress", "amdgpu"),
        ("--offload-new-driver", "amdgpu"),
        ("-fgpu-rdc --no-offload-new-driver", "lto"),
        ("-fgpu-rdc --offload-new-driver", "lto"),
    ],
)
def test_hip_from_clang(gpuarch, tmp_path, release, options, kind):
    built = samples.hip(clang(release), tmp_path / "k.o", AMD, *options.split())
    assert counts(inspect_one(gpuarch, built)) == {(kind, name): 1 for name in AMD}


@pytest.mark.heavy
def test_hip_from_hipcc(gpuarch, tmp_path):
    (tmp_path / "k.hip").write_text("#include <hip/hip_runtime.h>\n" + samples.CUDA_SOURCE)
    samples.run(
        tools.program("hipcc"), *[f"--offload-arch={name}" for name in AMD], "-c", "k.hip", "-o", "k.o", cwd=tmp_path
    )
    file = inspect_one(gpuarch, tmp_path / "k.o")
    assert counts(file) == AMD_CODE
    assert file["code"][0]["features"] == {"sramecc": "on", "xnack": "off"}


@pytest.mark.heavy
def test_every_amd_processor_in_the_table_is_as_clang_numbers_it(gpuarch, tmp_path):
    table = json.loads((tools.ROOT / "lib/binary/amd_processors.json").read_text())["entries"]
    names = [entry["name"] for entry in table]
    assert {entry["name"] for entry in tools.catalog("architectures") if entry["name"].startswith("gfx")} <= set(names)
    for name in names:
        compiler = clang("19" if name in ("gfx940", "gfx941") else "23")
        target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={name}", "-mcode-object-version=6"]
        samples.run(compiler, *target, "-x", "assembler", "/dev/null", "-c", "-o", tmp_path / f"{name}.o")
    files = gpuarch("inspect", "--json", *tmp_path.glob("*.o")).json["files"]
    found = {file["path"]: file["code"][0]["arch"].split(":")[0] for file in files}
    assert found == {str(tmp_path / f"{name}.o"): name for name in names}


def test_a_bare_amd_code_object_has_its_features(gpuarch, tmp_path):
    built = samples.hip(clang("19"), tmp_path / "k.hsaco", AMD[:1], "--cuda-device-only", "--no-gpu-bundle-output")
    file = inspect_one(gpuarch, built)
    assert (file["format"], counts(file)) == ("AMD code object", {("amdgpu", AMD[0]): 1})


def test_debians_rocrand_has_what_llvms_bundler_lists(gpuarch, tmp_path):
    library = next(iter(sorted(Path("/usr/lib").glob("*/librocrand.so.1"))), None)
    if library is None:
        pytest.skip("librocrand1 is not installed")
    samples.run("objcopy", "-O", "binary", "--only-section=.hip_fatbin", library, tmp_path / "bundle")
    listed = samples.run(
        tools.program("clang-offload-bundler-19").resolve(), "--list", "--type=o", f"--input={tmp_path}/bundle"
    )
    targets = re.findall(r"gfx\S+", listed)
    assert len(targets) >= 7
    assert set(counts(inspect_one(gpuarch, library))) == {("amdgpu", name) for name in targets}


def test_fatbins_and_cubins_outside_their_section_even_without_a_section_table(gpuarch, tmp_path):
    fatbin = samples.fatbin(nvidia_tools(), tmp_path / "k.fatbin", ["sm_80"])
    cubin = samples.cubin(nvidia_tools(), tmp_path / "k.cubin", "sm_100f")
    library = samples.embed(tmp_path / "k.so", {".rodata": [fatbin, cubin], ".text": [fatbin]}, "-shared")
    file = inspect_one(gpuarch, library)
    assert counts(file) == {("cubin", "sm_80"): 2, ("cubin", "sm_100f"): 1}
    assert [section["name"] for section in file["sections"]] == [".rodata", ".text"]

    data = bytearray(library.read_bytes())
    struct.pack_into("<Q", data, 40, 0)
    library.write_bytes(data)
    assert counts(inspect_one(gpuarch, library)) == counts(file)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_zip64_members_read_as_they_do_on_disk(gpuarch, tmp_path, method):
    fatbin = samples.fatbin(nvidia_tools(), tmp_path / "k.fatbin", ["sm_80", "compute_90"])
    library = samples.embed(tmp_path / "k.so", {".nv_fatbin": [fatbin] * 500}, "-shared")
    with mock.patch.object(zipfile, "ZIP64_LIMIT", 10), mock.patch.object(zipfile, "ZIP_FILECOUNT_LIMIT", 1):
        wheel = samples.wheel(tmp_path / "k.whl", {"k/a.py": b"x = 1\n" * 9, "k/k.so": library}, method)
    assert b"PK\6\6" in wheel.read_bytes()
    member = inspect_one(gpuarch, wheel)
    assert (member["path"], member["package"]) == (f"{wheel}!/k/k.so", str(wheel))
    assert member["code"] == inspect_one(gpuarch, library)["code"]
