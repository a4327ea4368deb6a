"""Snapshots and lists as people save them, and the platform that a snapshot names."""

import json

import pytest
from support.host import snapshot

ENCODINGS = ["utf-8-sig", "utf-16-le", "utf-16-be"]


def saved(content, encoding):
    return (("" if encoding == "utf-8-sig" else "\ufeff") + content.replace("\n", "\r\n")).encode(encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_snapshot_opens_whole(host, encoding):
    # Long enough that some character lies across the end of a piece, at either alignment.
    value = "\U0001f600" * 20000 + "\u00e9" + "\U0001f600" * 20000
    host.write("plain.json", snapshot("sm_89", environment={"CUDA_HOME": value}))
    whole = host.json("--from plain.json")
    content = saved(json.dumps(whole, indent=2, ensure_ascii=False), encoding)
    assert whole["environment"]["CUDA_HOME"] == value
    assert host.json("--from", host.write("machine.json", content)) == whole
    assert host.answer("arch --from -", stdin=content * 2) == "sm_89"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_list_opens_even_a_byte_at_a_time(host, encoding):
    content = saved("name\nNVIDIA GeForce RTX\u2122 4090\nA100\n", encoding)
    expected = host.answer("flags 4090 a100 --cuda 13.0")
    assert host.answer("flags - --cuda 13.0", stdin=content) == expected
    host.write("list", content)
    slowly = "(for n in 1 2 3; do dd bs=1 count=1 status=none; sleep 0.1; done; cat) < list"
    assert host.sh(f"{slowly} | gpuarch flags - --cuda 13.0").strip() == expected


def test_a_markdown_fence_and_a_spreadsheets_separator_line_are_passed_over(host):
    assert host.answer("arch --from -", stdin=f"```json\r\n{snapshot('sm_89')}\r\n```\r\n") == "sm_89"
    for content in ("```text\na100\n4090\n```\n", "sep=;\r\nname;compute_cap\r\nA100;8.0\r\nRTX 4090;8.9\r\n"):
        assert host.answer("flags - --for torch --cuda 13.0", stdin=content) == "8.0;8.9"


def test_a_snapshot_names_its_platform(host):
    assert host.without_gpus().json("probe")["platform"] in ("linux-x86_64", "linux-aarch64")


def test_pick_follows_the_snapshot(host):
    def picked(*arguments):
        return host.json("pick torch==2.7.1 --from", *arguments)["platform"]

    for name in ("windows-x86_64", "linux-x86_64", "plan9-mips"):
        host.write(name, snapshot("sm_89", platform=name))
    host.write("unsaid", snapshot("sm_89"))
    assert picked("windows-x86_64") == picked("windows-x86_64", "--from", "unsaid") == "windows-x86_64"
    assert picked("windows-x86_64", "--on", "a100") == "windows-x86_64"
    assert picked("windows-x86_64", "--platform", "linux-x86_64") == "linux-x86_64"
    assert "several platforms" in host.refusal(2, "pick torch --from windows-x86_64 --from linux-x86_64")
    assert "no official builds are known for 'plan9-mips'" in host.refusal(2, "pick torch --from plan9-mips")
    assert host.answer("arch --from plan9-mips") == "sm_89"
