import pytest
from binary import samples
from binary.conftest import gpuarch
from binary.reports import nvidia_tools

__all__ = ["gpuarch", "libraries"]


@pytest.fixture(scope="session")
def libraries(tmp_path_factory):
    """The bytes of a shared library for each of two GPUs."""
    folder = tmp_path_factory.mktemp("libraries")

    def library(target):
        fatbin = samples.fatbin(nvidia_tools(), folder / f"{target}.fatbin", [target])
        return samples.embed(folder / f"{target}.so", {".nv_fatbin": [fatbin]}, "-shared").read_bytes()

    return {target: library(target) for target in ["sm_80", "sm_90"]}
