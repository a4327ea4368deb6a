"""What a real H100 with driver 580.178.04 did, held against gpuarch and against the simulated driver."""

import pytest
from support import tools

SNAPSHOT = tools.ROOT / "tests/machine/fixtures/format-1-real-h100.json"
UUID = "GPU-41c0ffee-0123-4567-89ab-0123456789ab"


def test_its_snapshot_gives_the_answers_that_ran_there(host):
    host.use_nvcc("13.0")
    assert host.answer("arch --from", SNAPSHOT) == "sm_90"
    assert host.answer("backend --from", SNAPSHOT) == "cuda"
    flags = host.gpuarch("flags --from", SNAPSHOT)
    assert (flags.out, flags.err) == ("-gencode=arch=compute_90a,code=sm_90a\n", "")
    findings = host.json("doctor --from", SNAPSHOT)["findings"]
    assert [each for each in findings if each["severity"] in {"error", "warning"}] == []


@pytest.mark.parametrize("value", ["0", " 0", "0,", "0,1", UUID, UUID[:10]])
def test_lists_that_showed_the_gpu(host, value):
    host.without_gpus().cuda("sm_90")
    assert host.answer("arch --each", CUDA_VISIBLE_DEVICES=value) == "sm_90"


@pytest.mark.parametrize("value", ["", "-1", "1", "1,0", "all", "none", '"0"', UUID.replace("41", "42")])
def test_lists_that_hid_it(host, value):
    host.without_gpus().cuda("sm_90")
    assert "CUDA_VISIBLE_DEVICES" in host.refusal(3, "arch", CUDA_VISIBLE_DEVICES=value)


def test_a_gpu_listed_twice_failed_the_driver(host):
    host.without_gpus().cuda("sm_90")
    assert "CUDA_ERROR_INVALID_DEVICE (101)" in host.refusal(4, "arch", CUDA_VISIBLE_DEVICES="0,0")
