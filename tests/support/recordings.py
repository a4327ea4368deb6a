#!/usr/bin/env python3
"""Records what a real compiler answers gpuarch, and plays that back where the compiler is not installed.

    tests/support/recordings.py GPUARCH COMPILER "What it is" > tests/probe/recordings/NAME.json

A recording holds only the questions that gpuarch asked then, so a change to the questions needs new recordings.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "probe/recordings"


def question(arguments):
    """hipcc takes its target from a variable too."""
    target = os.environ.get("HCC_AMDGPU_TARGET")
    return " ".join([*([f"HCC_AMDGPU_TARGET={target}"] if target else []), *arguments])


def shortened(output):
    """A dry run has a long job for each target, and nvcc's help has many options: one job and the targets will do."""
    if "Allowed values" in output:
        return "\n\n".join(part for part in output.split("\n\n") if part.startswith("--gpu-"))
    lines = output.split("\n")
    jobs = [line for line in lines if line.startswith(' "')]
    kept = 0 if "error: unsupported CUDA" in output else 1
    return "\n".join(line for line in lines if line not in jobs[kept:])


def anonymous(output, compiler):
    prefix = Path(compiler).parents[1]
    if prefix != Path("/usr"):
        output = output.replace(str(prefix), "/opt/toolkit")
    output = re.sub(r"(?m)^#\$ (PATH|LD_LIBRARY_PATH)=.*\n", "", output)
    output = re.sub(r"/tmp/[\w./-]+", "/tmp/file", output)
    return output.replace(str(Path.home()), "/home/user")


def relay(compiler, log, *arguments):
    done = subprocess.run([compiler, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    answer = {"status": done.returncode, "output": anonymous(shortened(done.stdout), compiler).splitlines()}
    with open(log, "a") as file:
        print(json.dumps([question(arguments), answer]), file=file)
    print(done.stdout, end="")
    return done.returncode


def record(gpuarch, compiler, about):
    compiler = shutil.which(compiler) or sys.exit(f"there is no program {compiler}")
    with tempfile.TemporaryDirectory() as folder:
        log, stand_in = Path(folder, "log"), Path(folder, kind_of(compiler))
        relaying = shlex.join([sys.executable, os.path.abspath(__file__), "--relay", compiler, str(log)])
        stand_in.write_text(f'#!/bin/sh\nexec {relaying} "$@"\n')
        stand_in.chmod(0o755)
        environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}", "GPUARCH_NO_CACHE": "1"}
        probe = [os.path.abspath(gpuarch), "probe"]
        subprocess.run(probe, env=environment, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        answers = dict(json.loads(line) for line in log.read_text().splitlines())
    print(json.dumps({"about": about, "answers": answers}, indent=1))


def kind_of(name):
    return next(kind for kind in ("hipcc", "nvcc", "clang") if kind in Path(name).name)


def replay(recording, *arguments):
    answer = json.loads(Path(recording).read_text())["answers"].get(question(arguments))
    if answer is None:
        sys.exit(f"error: not recorded: {question(arguments)}")
    print(*answer["output"], sep="\n")
    return answer["status"]


def script(name):
    """The text of a program that answers as the recorded compiler did."""
    replaying = shlex.join([sys.executable, "-IS", __file__, "--replay", str(FOLDER / f"{name}.json")])
    return f'#!/bin/sh\nexec {replaying} "$@"\n'


if __name__ == "__main__":
    if sys.argv[1:2] == ["--relay"]:
        sys.exit(relay(*sys.argv[2:]))
    if sys.argv[1:2] == ["--replay"]:
        sys.exit(replay(*sys.argv[2:]))
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    record(*sys.argv[1:])
