"""What people and scripts see: bars and progress on a terminal, and JSON that follows its schema."""

import json
import os
import pty
import subprocess

import jsonschema
import pytest
from binary import samples
from binary.reports import nvidia_tools
from support import tools


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    command = [tools.BUILD / "gpuarch", *arguments]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env={"TERM": "xterm", "NO_COLOR": "1"}):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, pytest.raises(OSError, match="Input/output"):
            while piece := terminal.read(4096):
                shown += piece
    return shown.decode()


def test_a_terminal_gets_a_bar_for_each_share_and_a_pipe_does_not(gpuarch, tmp_path):
    parts = [samples.ptx(tmp_path / f"{name}.ptx", name) for name in ["sm_80", "sm_90"]]
    samples.run("ar", "qc", tmp_path / "k.a", parts[0], parts[0], parts[0], parts[1])
    shown = on_terminal("inspect", tmp_path / "k.a")
    assert f"75% {'█' * 22}▌" in shown
    assert f"25% {'█' * 7}▌" in shown
    assert gpuarch("inspect", "k.a").out.splitlines()[2].split()[:5] == ["ptx", "compute_80", "(ISA", "8.8)", "3"]
    assert "█" not in gpuarch("inspect", "k.a").out


@pytest.mark.heavy
def test_long_work_shows_progress_and_erases_it():
    progress, answer = on_terminal("inspect", tools.tool("wheels/torch-*.whl")).split("\r\x1b[K")
    assert "gpuarch: reading" in progress
    assert "libtorch_cuda.so" in answer


def test_json_follows_the_schemas(gpuarch, tmp_path):
    members = {
        "k.fatbin": samples.fatbin(nvidia_tools(), tmp_path / "k.fatbin", ["sm_80", "compute_90"]),
        "k.o": samples.hip(tools.program("clang-19"), tmp_path / "k.o", ["gfx90a:xnack+"]),
        "cut.so": b"\x7fELF",
    }
    samples.wheel(tmp_path / "k.whl", members)
    for command, status in [(["inspect"], 0), (["check", "--on", "8.0,gfx942"], 1)]:
        schema = json.loads((tools.ROOT / f"docs/schemas/{command[0]}.schema.json").read_text())
        answer = gpuarch(*command, "--json", "k.whl", "k.o", status=status).json
        assert len(answer["files"]) == 4
        jsonschema.validate(answer, schema)


def test_the_summary_adds_up_every_file_by_target(gpuarch, tmp_path):
    (tmp_path / "ops").mkdir()
    for name, target, isa in [
        ("a", "sm_80", "8.0"),
        ("b", "sm_80", "8.4"),
        ("c", "sm_80", "8.8"),
        ("d", "sm_90", "8.8"),
    ]:
        size = samples.ptx(tmp_path / f"ops/{name}.ptx", target, isa).stat().st_size
    assert [line.split() for line in gpuarch("inspect", "--summary", "ops").out.splitlines()] == [
        ["KIND", "TARGET", "COUNT", "SIZE", "SHARE"],
        ["ptx", "compute_80", "3", str(3 * size), "B", "75%"],
        ["ptx", "compute_90", "1", str(size), "B", "25%"],
    ]
    assert f"25% {'█' * 7}▌" in on_terminal("inspect", "--summary", tmp_path / "ops")
    assert [line["share"] for line in gpuarch("inspect", "--json", "ops").json["summary"]] == [0.75, 0.25]
    (tmp_path / "none").mkdir()
    assert gpuarch("inspect", "--summary", "none").out == "no GPU code found\n"
    (tmp_path / "none/cut.so").write_bytes(b"\x7fELF")
    assert "in what could be read" in gpuarch("inspect", "--summary", "none").out
