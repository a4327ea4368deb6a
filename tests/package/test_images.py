"""Container images, made by umoci and converted by skopeo."""

import hashlib
import json
import shutil

import pytest
from binary.samples import run
from package.makers import code_by_path, image, installed, skopeo_copy, tree, umoci

REQUIRE = "cuda>=12.4 brand=tesla,driver>=470,driver<471"
SITE = "usr/lib/python3/site-packages"
FOUND = {"opt/kept.so": "sm_80", "opt/replaced.so": "sm_90", f"{SITE}/ops/_C.so": "sm_90", "usr/lib/libk.so": "sm_80"}


@pytest.fixture(scope="module")
def layout(tmp_path_factory, libraries):
    old, new = libraries["sm_80"], libraries["sm_90"]

    def base(root):
        names = ["opt/kept.so", "opt/replaced.so", "opt/removed.so", "opt/now-text.so", "gone/a/k.so", "opaque/k.so"]
        tree(root, dict.fromkeys([*names, "usr/lib/libk.so"], old) | {"lib": "usr/lib"})
        tree(root, {"etc/ld.so.conf": b"include /etc/ld.so.conf.d/*.conf\n/last # why\n"})
        tree(root, {"etc/ld.so.conf.d/cuda.conf": b"/usr/local/cuda/lib64\n", "etc/ld.so.conf.d/no.bak": b"/no\n"})
        tree(root, {"var/lib/dpkg/info/libk:amd64.list": b"/.\n/lib\n/lib/libk.so\n"})

    def top(root):
        (root / "opt/removed.so").unlink()
        shutil.rmtree(root / "gone")
        tree(root, {"opt/replaced.so": new, "opt/now-text.so": b"INPUT(kept.so)\n", f"{SITE}/ops/_C.so": new})
        tree(root, {f"{SITE}/ops-1.0.dist-info/RECORD": b"ops/_C.so,sha256=x,1\r\n"})
        tree(root, {"var/lib/dpkg/status": b"Package: a\nVersion: 1\n\nPackage: libk\nVersion: 2.0-1\n"})

    folder = tmp_path_factory.mktemp("image")
    name = image(folder / "layout", "v1", base, top)
    umoci("insert", "--rootless", "--opaque", "--image", name, tree(folder / "new", {"notes": b"x"}), "/opaque")
    umoci("config", "--image", name, f"--config.env=NVIDIA_REQUIRE_CUDA={REQUIRE}", "--architecture=amd64")
    return folder / "layout"


def converted(layout, path, form):
    source = f"oci:{layout}:v1"
    if form == "OCI layout":
        shutil.copytree(layout, path)
    elif form == "zstd layers":
        skopeo_copy(source, f"oci:{path}:v1", "--dest-compress-format=zstd")
    elif form == "OCI archive":
        skopeo_copy(source, f"oci-archive:{path}")
    else:
        skopeo_copy(source, f"docker-archive:{path}:ops:v1")
    if form == "docker save | gzip":
        run("sh", "-c", f"gzip {path} && mv {path}.gz {path}")


@pytest.mark.parametrize("form", ["OCI layout", "zstd layers", "OCI archive", "docker save", "docker save | gzip"])
def test_an_image_is_what_a_container_would_see(gpuarch, tmp_path, layout, form):
    converted(layout, tmp_path / "ops", form)
    answer = gpuarch("inspect", "--json", "ops")
    assert (code_by_path(answer), answer.err) == (FOUND, "")
    assert installed(answer) == [("dpkg", "libk", "2.0-1", ["libk.so"]), ("pip", "ops", "1.0", ["_C.so"])]
    [package] = answer.json["packages"]
    assert package["image"] == {
        "platform": "linux/amd64",
        "environment": {"NVIDIA_REQUIRE_CUDA": REQUIRE},
        "library_folders": ["/usr/local/cuda/lib64", "/last"],
    }
    assert code_by_path(gpuarch("inspect", "--json", "ops!/lib/libk.so")) == {"usr/lib/libk.so": "sm_80"}


@pytest.mark.parametrize("form", ["OCI layout", "docker save"])
def test_an_image_in_a_folder_has_its_whiteouts_applied_too(gpuarch, tmp_path, layout, form):
    (tmp_path / "dist").mkdir()
    converted(layout, tmp_path / "dist/ops", form)
    assert code_by_path(gpuarch("inspect", "--json", "dist")) == FOUND


def test_a_layer_that_is_missing_or_cut_is_a_problem(gpuarch, tmp_path, layout):
    skopeo_copy(f"oci:{layout}:v1", f"oci:{tmp_path}/ops:v1")
    layer = max(
        (path for path in tmp_path.glob("ops/blobs/*/*") if path.read_bytes()[0] == 0x1F),
        key=lambda path: path.stat().st_size,
    )
    layer.write_bytes(layer.read_bytes()[:-20])
    assert "in this layer, compressed data is truncated" in gpuarch("inspect", "ops").err
    layer.unlink()
    assert "this layer is missing" in gpuarch("inspect", "ops").err
    for blob in tmp_path.glob("ops/blobs/*/*"):
        blob.unlink()
    assert "manifest is missing" in gpuarch("inspect", "ops").err


def test_each_platform_or_tag_is_an_image_of_its_own(gpuarch, tmp_path, libraries):
    layout = tmp_path / "ops"
    for tag, target in [("old", "sm_80"), ("new", "sm_90")]:
        image(layout, tag, lambda root, target=target: tree(root, {"k.so": libraries[target]}))
    assert code_by_path(gpuarch("inspect", "--json", "ops/")) == {"old!/k.so": "sm_80", "new!/k.so": "sm_90"}

    umoci("config", "--image", f"{layout}:old", "--architecture=amd64")
    umoci("config", "--image", f"{layout}:new", "--architecture=arm64")
    # As buildx writes it: an index of indexes, which also lists a platform that was not saved.
    index = json.loads((layout / "index.json").read_text())
    index["manifests"].append({"digest": "sha256:" + "0" * 64})
    inner = json.dumps(index).encode()
    digest = hashlib.sha256(inner).hexdigest()
    outer = json.dumps({"manifests": [{"digest": f"sha256:{digest}"}]}).encode()
    tree(layout, {f"blobs/sha256/{digest}": inner, "index.json": outer})
    found = {"linux-amd64!/k.so": "sm_80", "linux-arm64!/k.so": "sm_90"}
    assert code_by_path(gpuarch("inspect", "--json", "ops")) == found
    assert code_by_path(gpuarch("inspect", "--json", "ops!/linux-arm64")) == {"linux-arm64!/k.so": "sm_90"}
    assert "it is in none of ops!/linux-amd64, ops!/linux-arm64" in gpuarch("inspect", "ops!/k.so", status=2).err
