"""Compilers of generations that cannot all be installed at once, played back from recordings of the real ones."""

import pytest
from support import recordings

# The recording, its version, its default, a target that it builds, and one that it does not.
RECORDED = [
    ("hipcc-5.2-debian-12", "5.2.21153", "gfx803", "gfx1030", "gfx1100"),
    ("hipcc-5.7-debian-13", "5.7.31921", "gfx906", "gfx942", "gfx1201"),
    ("hipcc-7.0-debian-testing", "6.4.43484", "gfx906", "gfx1201", "gfx940"),
    ("clang-17-debian-13", "17.0.6", "sm_35", "gfx1100", "gfx1201"),
    ("clang-21-debian-testing", "21.1.8", "sm_52", "gfx950", "gfx940"),
    ("nvcc-12.0", "12.0.76", "sm_52", "sm_90a", "sm_100a"),
    ("nvcc-13.2", "13.2.51", "sm_75", "sm_121f", "sm_70"),
]
each_recording = pytest.mark.parametrize(
    ("name", "version", "default", "built", "refused"), RECORDED, ids=[row[0] for row in RECORDED]
)


def install(host, name, path=None):
    return host.write(path or f"bin/{recordings.kind_of(name)}", recordings.script(name), program=True)


def test_every_recording_is_played():
    assert {path.stem for path in recordings.FOLDER.iterdir()} == {row[0] for row in RECORDED}


@each_recording
def test_the_answers_are_read(host, name, version, default, built, refused):
    path = install(host, name)
    found = next(entry for entry in host.without_gpus().json("probe")["compilers"] if entry["path"] == str(path))
    assert (found["error"], found["targets_error"]) == (None, None)
    assert (found["version"], found["default_arch"]) == (version, default)
    tool = found["kind"]
    assert built in host.answer(f"flags {built} --for {tool} --strict --compiler", path)
    assert refused in host.refusal(5, f"flags {refused} --for {tool} --strict --compiler", path)


@pytest.mark.parametrize("name", [row[0] for row in RECORDED if row[0].startswith("hipcc")])
def test_each_hipcc_gets_flags_without_a_warning(host, name):
    install(host, name)
    result = host.gpuarch("flags mi250x")
    assert (result.code, result.out, result.err) == (0, "--offload-arch=gfx90a\n", "")
