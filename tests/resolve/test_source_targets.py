"""One source file's share of the wanted GPUs."""

import pytest


def flags(host, wanted, options):
    release = "" if "--cuda" in options else "--cuda 13.0"
    result = host.gpuarch(f"flags --json {release} --rocm 7.0 {options}", wanted)
    answer = result.json
    assert result.code == (0 if answer["code"] else 1) and (answer["flags"] is None) == (result.code == 1)
    built = " ".join(each["arch"] + ("+" if each["kind"] == "ptx" else "") for each in answer["code"])
    return built.replace("sm_", ""), " ".join(each["arch"] for each in answer["skipped"]), answer["warnings"]


# In the third column, a plus is PTX.
QUIET = [
    ("8.0 8.9 9.0", "--supports '7.5;8.0;8.6;9.0;9.0a'", "80 86 90a", ""),
    ("t4 a100 h100", "--supports 9.0a", "90a", "sm_75 sm_80"),
    ("h100", "--supports 9.0", "90", ""),
    ("a100", "--supports 9.0a", "", "sm_80"),
    ("10.0 10.3 12.0", "--supports 10.0f,10.3a", "100f 103a", "sm_120"),
    ("10.0f", "--supports 10.3a", "103a", "sm_100"),
    ("10.0f", "--supports 8.0+", "100f", ""),
    ("8.6 9.0", "--supports 8.0+PTX", "80 80+", ""),
    ("8.6", "--supports 8.0+PTX", "80", ""),
    ("t4 a100 h100", "--supports 8.0+", "80 90a", "sm_75"),
    ("7.5 8.6 9.0", "--supports '>= 8.0'", "86 90", "sm_75"),
    ("7.5 8.9 9.0", "--supports '8.0 .. 8.9'", "89", "sm_75 sm_90"),
    ("8.6 9.0", "--supports ampere+ --supports 9.0a", "86 90a", ""),
    ("b200", "--supports 10.0f,10.0 --cuda 12.8", "100", ""),
    ("thor", "--supports 11.0a --cuda 12.9", "101a", ""),
    ("8.9+PTX", "--supports 8.0", "80 80+", ""),
    ("9.0+PTX", "--supports 9.0a,8.0+", "90+ 90a", ""),
    ("8.0 9.0", "--supports 8.0,9.0a --ptx", "80 80+ 90a", ""),
    ("8.0 8.6 10.0 10.3", "--supports 8.0,8.6,10.0a,10.3a,10.0f --minimal", "80 100f", ""),
    ("8.0 9.0 10.0", "--needs wgmma", "90a", "sm_80 sm_100"),
    ("b200 h100", "--needs tcgen05", "100f", "sm_90"),
    ("a100 l4 h100", "--needs fp8", "89 90", "sm_80"),
    ("9.0", "--needs wgmma --supports 9.0", "", "sm_90"),
    ("mi250x mi300x gfx1100", "--supports gfx942,gfx11-generic", "gfx942 gfx11-generic", "gfx90a"),
    ("mi100 mi250x gfx1100", "--supports gfx90a..gfx950", "gfx90a", "gfx908 gfx1100"),
    ("mi250x", "--supports gfx90a:xnack+,gfx90a:xnack-", "gfx90a:xnack- gfx90a:xnack+", ""),
    ("gfx90a:xnack+", "--supports gfx90a", "gfx90a:xnack+", ""),
    ("mi250x mi300x", "--needs fp8", "gfx942", "gfx90a"),
]

WARNED = [
    ("9.0+PTX", "--supports 9.0a", "90a", "", "PTX"),
    ("9.0+PTX", "--needs wgmma", "90a", "", "PTX"),
    ("h100", "--needs wgmma --ptx", "90a", "", "--ptx"),
    ("mi300x", "--supports 8.0+", "", "gfx942", "no AMD target"),
    ("b200", "--supports 10.0a --cuda 12.4", "", "sm_100", "cannot compile"),
    ("b200", "--supports 10.0+ --cuda 12.4", "", "sm_100", "cannot compile"),
    ("orin", "--supports 8.0", "", "sm_87", "does not promise"),
    ("7.0 8.0 12.0", "--buildable", "80 120", "sm_70", "12.9"),
    ("7.0 8.0 12.0+PTX", "--buildable --cuda 12.4", "70 80", "sm_120", "its PTX"),
    ("mi300x gfx1310", "--buildable", "gfx942", "gfx1310", "gfx1310"),
    ("a100", "--has wgmma", "80", "", "none of the GPUs has wgmma"),
]


@pytest.mark.parametrize(("wanted", "options", "built", "skipped"), QUIET)
def test_each_gpu_gets_the_best_that_the_source_supports(host, wanted, options, built, skipped):
    assert flags(host, wanted, options) == (built, skipped, [])


@pytest.mark.parametrize(("wanted", "options", "built", "skipped", "warning"), WARNED)
def test_what_is_lost_is_a_warning(host, wanted, options, built, skipped, warning):
    *answer, warnings = flags(host, wanted, options)
    assert answer == [built, skipped] and len(warnings) == 1 and warning in warnings[0]


def test_nothing_left_is_a_no_and_nothing_buildable_is_a_failure(host):
    for command in ("flags", "env", "env --for torch"):
        result = host.gpuarch(f"{command} a100 --needs wgmma --cuda 13.0 --explain")
        assert (result.code, result.out) == (1, "") and "it lacks wgmma" in result.err
    assert host.gpuarch("env a100 --needs wgmma --cuda 13.0 --json").json["skipped"][0]["arch"] == "sm_80"
    host.refusal(5, "flags 7.0 --buildable --supports 9.0a --cuda 13.0")
    host.refusal(5, "flags 7.0 --supports 7.0+ --cuda 13.0")


def test_a_tool_without_f_targets_gets_the_chips_own(host):
    assert host.json("env b300 a100 --for torch --supports 10.0f --cuda 13.0")["variables"] == {
        "TORCH_CUDA_ARCH_LIST": "10.3a"
    }


@pytest.mark.parametrize("supports", ["9.0a+", "9.0..8.0", "8.0..gfx942", "8.0..", "all", ";", ">8.0", "h1000"])
def test_a_list_that_says_nothing_clear_is_refused(host, supports):
    assert "--supports" in host.refusal(2, "flags h100 --supports", supports)


def test_a_syntax_of_ones_own(host):
    def printed(*arguments):
        return host.answer("flags --cuda 13.0 --rocm 7.0", *arguments)

    fields = "{name} {number} {dotted} {major} {minor} {suffix}"
    assert printed("h100", "--template", fields) == "sm_90a 90a 9.0a 9 0 a"
    assert printed("mi250x", "--template", fields) == "gfx90a 90a 9.0.10 9 0 a"
    assert printed("a100 b200", "--template", '{"cc": {major}{minor}}', "--join", ",") == '{"cc": 80},{"cc": 100}'
    assert printed("a100 9.0+PTX", "--for", "torch", "--join", " ") == "8.0 9.0+PTX"
    assert host.answer("arch a100 h100 --format number --join ';'") == "80;90"
    assert "PTX" in host.gpuarch("flags 9.0+PTX --cuda 13.0 --template {name}").err
    assert "{dotted}" in host.refusal(2, "flags h100 --template {arch}")
    assert "no field" in host.refusal(2, "flags h100 --template sm")
