"""Which package each file of an environment belongs to, and real packages of each kind."""

import json
import sys

import pytest
from binary import samples
from binary.samples import run
from package.makers import installed, tree
from support import tools


def test_what_pip_installed(gpuarch, tmp_path, libraries):
    info = "my_ops-1.0+cu130.dist-info"
    members = {"my_ops/a,b.so": libraries["sm_80"], "my_ops-1.0+cu130.data/data/lib/libk.so": libraries["sm_90"]}
    members[f"{info}/METADATA"] = b"Metadata-Version: 2.1\nName: My-Ops\nVersion: 1.0+cu130\n\nName: prose\n"
    members[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    members[f"{info}/RECORD"] = b""
    wheel = samples.wheel(tmp_path / "my_ops-1.0+cu130-py3-none-any.whl", members)
    run(sys.executable, "-m", "pip", "install", "--no-index", "--prefix", tmp_path / "env", wheel)
    tree(tmp_path / "env", {"stray.so": libraries["sm_80"]})
    for path in [wheel, "env"]:
        [(*package, files)] = installed(gpuarch("inspect", "--json", path))
        assert (package, sorted(files)) == (["pip", "My-Ops", "1.0+cu130"], ["a,b.so", "libk.so"])


def test_conda_owns_the_python_package_that_it_installed(gpuarch, tmp_path, libraries):
    record = {"name": "pytorch", "version": "2.5", "build": "0", "files": ["site/torch/_C.so"]}
    files = {"site/torch/_C.so": libraries["sm_80"], "site/torch-2.5.dist-info/RECORD": b"torch/_C.so,,\n"}
    tree(tmp_path / "env", files | {"conda-meta/pytorch-2.5-0.json": json.dumps(record).encode()})
    assert installed(gpuarch("inspect", "--json", "env")) == [("conda", "pytorch", "2.5", ["_C.so"])]
    tree(tmp_path / "env", {"conda-meta/pytorch-2.5-0.json": b"[" * 100_000})
    assert "is not valid JSON" in gpuarch("inspect", "env").err


def test_an_environment_that_micromamba_made(gpuarch):
    packages = {
        name: (manager, files)
        for manager, name, _, files in installed(gpuarch("inspect", "--json", tools.tool("cuobjdump")))
    }
    assert packages == {"cuda-cuobjdump": ("conda", ["cuobjdump"])}


@pytest.mark.heavy
def test_an_environment_with_torch(gpuarch):
    answer = gpuarch("inspect", "--json", tools.tool("consumers"))
    owned = {path for one in answer.json["packages"][0]["installed"] for path in one["files"]}
    assert [file["path"] for file in answer.json["files"] if file["code"] and file["path"] not in owned] == []
    assert any(name == "torch" and "libtorch_cuda.so" in files for _, name, _, files in installed(answer))


@pytest.mark.heavy
@pytest.mark.parametrize(("pattern", "manager"), [("published/libfaiss-*.conda", "conda"), ("published/*.deb", "dpkg")])
def test_a_published_package_reads_as_its_unpacked_files_do(gpuarch, tmp_path, pattern, manager):
    package = tools.tool(pattern)
    if manager == "dpkg":
        run("dpkg-deb", "-x", package, tmp_path / "files")
    else:
        run("sh", "-c", f"mkdir files && unzip -p {package} 'pkg-*' | tar --zstd -x -C files", cwd=tmp_path)
    answer = gpuarch("inspect", "--json", package)

    def contents(files):
        return [file | {"path": file["path"].rsplit("/", 1)[-1], "package": None} for file in files if file["code"]]

    assert contents(answer.json["files"]) == contents(gpuarch("inspect", "--json", "files").json["files"]) != []
    [(found_manager, name, version, _)] = installed(answer)
    assert found_manager == manager
    assert package.name.replace("_", "-").startswith(f"{name}-{version}")
