import json

import pytest
from binary import samples
from binary.reports import nvidia_tools


@pytest.fixture
def gpuarch(host):
    """Runs the command in the test's own folder, and holds it to an exit status."""

    def run(*arguments, status=0, **variables):
        result = host.gpuarch("", *arguments, **variables)
        assert result.code == status, result
        return result

    return run


@pytest.fixture
def library(tmp_path):
    """Builds a shared library with a fatbin for each list of targets."""

    def build(name, *fatbins, link=(), **module):
        parts = [
            samples.fatbin(nvidia_tools(), tmp_path / f"{index}.part", names.split(), **module)
            for index, names in enumerate(fatbins)
        ]
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        options = ["-shared", f"-Wl,-soname,{path.name},--no-as-needed", *link]
        # What follows the sample's own source is not assembly.
        samples.embed(path, {".nv_fatbin": parts}, "-x", "none", *options)
        for part in parts:
            part.unlink()
        return path

    return build


@pytest.fixture
def machine(tmp_path):
    """Writes a snapshot with a GPU of each architecture, all one vendor's, under a driver."""

    def write(driver, *archs):
        backend = "rocm" if archs and archs[0].startswith("gfx") else "cuda"
        devices = [{"index": at, "backend": backend, "name": "GPU", "arch": arch} for at, arch in enumerate(archs)]
        drivers = [{"backend": backend, "status": "ok" if archs else "no-device", "version": driver}]
        path = tmp_path / "machines" / f"{'-'.join(archs)}-{driver}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"format": 1, "drivers": drivers, "devices": devices}))
        return path

    return write
