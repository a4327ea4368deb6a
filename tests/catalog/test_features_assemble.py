"""Each instruction feature assembles on the targets that the catalog names, and on no other."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import tools

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

PROBES = tomllib.loads(Path(__file__).with_name("probes.toml").read_text())
TOOLKITS = [toolkit for toolkit in tools.catalog("toolkits") if toolkit["backend"] == "cuda"]
NVIDIA_TARGETS = [target for toolkit in TOOLKITS for target in toolkit.get("adds", [])]
AMD_TARGETS = [arch["name"] for arch in tools.catalog("architectures") if arch["name"].startswith("gfx")]

DROPPED_BY_CLANG_23 = {"gfx940", "gfx941"}
# No assembler can tell the two fp8 encodings apart, so this much is read from LLVM's source and not measured.
FNUZ_PROCESSORS = {"gfx940", "gfx941", "gfx942"}

PTX_HEAD = """\
.version {isa}
.target {target}
.address_size 64
.visible .entry probe() {{
.reg .pred p; .reg .b8 b; .reg .b16 h; .reg .b32 r; .reg .b64 d; .reg .f32 f; .reg .f64 x;
"""


def instructions(feature, language):
    return [" ".join(probe.split()) for probe in PROBES[feature].get(language, [])]


def accepted(command, source, candidates, head="", tail=""):
    """The candidate instructions that assemble.

    A process per instruction would take minutes. So they go into one file, and the lines that the assembler blames are
    removed until the rest assembles. A failure that blames no instruction fails the test.
    """
    first_line = head.count("\n") + 1
    remaining = sorted(candidates)
    while True:
        source.write_text(head + "".join(f"{line}\n" for line in remaining) + tail)
        result = subprocess.run(
            [*command, source, "-o", source.with_suffix(".o")], capture_output=True, text=True, timeout=60, check=False
        )
        if result.returncode == 0:
            return set(remaining)
        errors = re.findall(r"(?:, line |:)(\d+)(?:;|:\d+:) (?:error|fatal)", result.stderr)
        kept = [line for number, line in enumerate(remaining, first_line) if str(number) not in errors]
        assert kept != remaining, result.stderr
        remaining = kept


def assembled_features(language, command, source, head="", tail=""):
    probes = {feature: set(instructions(feature, language)) for feature in PROBES}
    good = accepted(command, source, set().union(*probes.values()), head, tail)
    return {feature for feature, alternatives in probes.items() if alternatives & good}


def claimed_features(target, feature_targets):
    return {feature for feature in PROBES if target in feature_targets[feature]}


def test_every_feature_but_a_union_has_a_probe():
    assert set(PROBES) == {feature["name"] for feature in tools.catalog("features") if "any_of" not in feature}


@pytest.mark.parametrize("target", NVIDIA_TARGETS)
def test_ptxas_assembles_exactly_the_features_of(target, toolkit_targets, feature_targets, tmp_path):
    releases = [
        toolkit
        for toolkit in TOOLKITS
        if toolkit["version"] in tools.NVCC_RELEASES and target in toolkit_targets["cuda"][toolkit["version"]]
    ]
    if not releases:
        # Kepler, which is older than every installed ptxas and than every feature.
        assert target.startswith("sm_3")
        assert not claimed_features(target, feature_targets)
        return
    # Only the newest will do: releases add instructions to targets that they already had.
    newest = releases[-1]
    ptxas = tools.nvcc(newest["version"]).with_name("ptxas")
    head = PTX_HEAD.format(isa=newest["ptx_isa"], target=target)

    found = assembled_features("ptx", [ptxas, f"-arch={target}"], tmp_path / "probe.ptx", head, "ret;\n}\n")

    assert found == claimed_features(target, feature_targets)


@pytest.mark.parametrize("target", AMD_TARGETS)
def test_clang_assembles_exactly_the_features_of(target, feature_targets, tmp_path):
    clang = tools.program("clang-19") if target in DROPPED_BY_CLANG_23 else tools.tool("clang-23/bin/clang")
    command = [clang, "--target=amdgcn-amd-amdhsa", f"-mcpu={target}", "-c"]
    encoding = "fnuz" if target in FNUZ_PROCESSORS else "ocp"

    found = assembled_features("amdgcn", command, tmp_path / "probe.s")

    found = {feature for feature in found if PROBES[feature].get("encoding", encoding) == encoding}
    assert found == claimed_features(target, feature_targets)
