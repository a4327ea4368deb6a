"""Container images: their own search path, variables, requirement and driver library."""

import hashlib
import io
import json
import tarfile

import pytest

OFFICIAL = "cuda>=13.0 brand=tesla,driver>=535,driver<536 brand=nvidia,driver>=535,driver<536"


def tar(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            data = content if isinstance(content, bytes) else content.read_bytes()
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


@pytest.fixture
def image(host):
    """Writes an image of one layer, as `docker save` does."""

    def write(files, **variables):
        layer = tar(files)
        settings = {
            "architecture": "amd64",
            "os": "linux",
            "config": {"Env": [f"{name}={value}" for name, value in variables.items()]},
            "rootfs": {"type": "layers", "diff_ids": ["sha256:" + hashlib.sha256(layer).hexdigest()]},
        }
        settings_name = hashlib.sha256(json.dumps(settings).encode()).hexdigest() + ".json"
        manifest = [{"Config": settings_name, "RepoTags": ["app:1"], "Layers": ["0/layer.tar"]}]
        members = {"manifest.json": json.dumps(manifest).encode(), settings_name: json.dumps(settings).encode()}
        return host.write("image.tar", tar({**members, "0/layer.tar": layer}))

    return write


def said(host, path, options, **variables):
    answer = host.gpuarch(f"check --json {options}", path, **variables)
    [verdict] = answer.json["packages"][0]["verdicts"]
    assert answer.code == (verdict["verdict"] == "no")
    return f"{verdict['verdict']}: {verdict['reason']}"


def test_an_image_has_its_own_search_path(host, library, image):
    leaf = library("libleaf.so", "sm_80")
    files = {"app/libtop.so": library("libtop.so", "sm_90", link=[leaf]), "opt/lib/libleaf.so": leaf}
    assert said(host, image(files), "--on h100").startswith("partial")
    assert said(host, image(files, LD_LIBRARY_PATH="/opt/lib"), "--on h100").startswith("no")
    assert said(host, image({**files, "etc/ld.so.conf": b"/opt/lib\n"}), "--on h100").startswith("no")


def test_an_image_has_its_own_variables(host, library, image):
    files = {"app/libops.so": library("libops.so", "sm_90")}
    host.without_gpus().cuda("sm_90")
    assert said(host, image(files), "", CUDA_FORCE_PTX_JIT=1).startswith("native")
    assert "CUDA_FORCE_PTX_JIT" in said(host, image(files, CUDA_FORCE_PTX_JIT=1), "")


def test_the_container_runtime_refuses_an_image_whatever_it_holds(gpuarch, host, image):
    path = image({"etc/hostname": b"app"}, NVIDIA_REQUIRE_CUDA="cuda>=12.9")
    out = gpuarch("check", path, "--on", "h100", "--driver", "12.4", status=1).out
    assert "cuda>=12.9" in out and "update the driver to 575" in out
    assert said(host, path, "--on h100 --driver 12.9").startswith("no-gpu-code")
    waived = image({"etc/hostname": b"app"}, NVIDIA_REQUIRE_CUDA="cuda>=12.9", NVIDIA_DISABLE_REQUIRE="true")
    assert said(host, waived, "--on h100 --driver 12.4").startswith("no-gpu-code")


def test_a_compat_library_is_the_driver_of_a_data_center_gpu(host, library, image):
    files = {"app/libops.so": library("libops.so", "sm_80")}
    assert "built with CUDA 13" in said(host, image(files, NVIDIA_REQUIRE_CUDA=OFFICIAL), "--on a100 --driver 535")

    files["usr/local/cuda-13.0/compat/libcuda.so.580.65.06"] = library("libcuda.so.1")
    path = image(files, NVIDIA_REQUIRE_CUDA=OFFICIAL)
    on_a100 = said(host, path, "--on a100 --driver 535")
    assert on_a100.startswith("native") and "cuda-compat" in on_a100
    assert said(host, path, "--on sm_86 --driver 535").startswith("unknown")
    assert "refuses to start it" in said(host, path, "--on a100 --driver 550")
    assert "cuda-compat" not in said(host, path, "--on a100 --driver 580")
