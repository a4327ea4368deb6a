"""Where a published wheel is the fault, check names the build to install."""

import pytest
from support import tools

pytestmark = pytest.mark.heavy


def advice(host, pattern, line):
    result = host.gpuarch(f"check {line}", tools.tool(pattern))
    assert result.code == 1
    return " ".join(result.out.split())


def test_a_wheel_of_another_name_is_removed_first(host):
    said = advice(host, "published/jax_cuda13_plugin-0.7.2-*.whl", "--on v100")
    assert "pip uninstall -y jax-cuda13-plugin && pip install 'jax[cuda12]==0.7.2'" in said


def test_a_windows_wheel_and_an_old_driver(host):
    said = advice(host, "windows-wheels/cupy_cuda13x-14.2.0-*.whl", "--on h100 --driver 535")
    assert "pip install 'cupy-cuda12x[ctk]==14.2.0'" in said


def test_one_command_serves_all_the_gpus_or_there_is_none(host):
    said = advice(host, "published/torchaudio-2.8.0-*.whl", "--on k80")
    assert "pip install torch==2.6.0+cu118 torchaudio==2.6.0+cu118 --index-url" in said
    assert "pip install" not in advice(host, "published/torchaudio-2.8.0-*.whl", "--on k80,b200")
