"""Records what a released gpuarch answers: `python3 tests/released/record.py PROGRAM >> tests/released/answers.jsonl`.

No command here asks a driver or a compiler, so the answers are the same on any machine.
"""

import json
import random
import shlex
import subprocess
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "machine/fixtures"
SNAPSHOTS = ["format-1-simulated.json", "format-1-real-h100.json"]
TARGETS = (
    "h100|a100 h100|v100 t4|b200|b300 b200|thor|orin|8.0+PTX|compute_80|10.0f|12.0f 9.0a|ampere|blackwell|all-major|"
    "mi300x|mi300a|gfx90a:xnack-|gfx11-generic|rdna3|gfx1100 gfx1101|h100 mi300x|sm_150|GTX 1080|8.8|8,6|RTX 6000|"
    "-gencode=arch=compute_90a,code=sm_90a|NVIDIA A100-SXM4-80GB"
)
TOOLS = "nvcc nvrtc clang hipcc cmake torch tvm tilelang tvm-ffi triton xla kokkos nvhpc"
OPTIONS = "||--ptx|--minimal|--strict|--variant family|--variant specific|--has fp8|--has tcgen05 --minimal"
RELEASES = "--cuda 11.8 --rocm 5.7|--cuda 12.4 --rocm 6.2|--cuda 12.9 --rocm 6.4|--cuda 13.0 --rocm 7.0"


def commands():
    dice = random.Random(1)

    def one(choices, separator="|"):
        return dice.choice(choices.split(separator))

    for number in range(400):
        form = "--json" if number % 10 == 0 else ""
        yield f"flags {one(TARGETS)} --for {one(TOOLS, ' ')} {one(OPTIONS)} {one(RELEASES)} {form}"
    for target in TARGETS.split("|"):
        yield f"arch {target} --cuda 12.9 --format {one('name|number|dotted')}"
        yield f"env {target} {one(RELEASES)} --shell {one('sh|fish|github|dotenv')}"
        yield f"matrix {target} --cuda 12.4,13.0 --rocm 7.0 {one(OPTIONS)}"
        machine = f"--from {SNAPSHOTS[1]}" if target == "all-major" else ""  # Else the installed nvcc decides.
        yield f"info {target} {machine} --has {one('fp8|bf16|wgmma')} --json"
    for snapshot in SNAPSHOTS:
        for command in ("probe --json", "arch --each --json", "backend", "doctor --json", "doctor --on v100 --json"):
            yield f"{command} --from {snapshot}"


def answer(program, command):
    done = subprocess.run(
        [program, *shlex.split(command)], capture_output=True, text=True, cwd=FIXTURES, env={"PATH": "/nowhere"}
    )
    return done.returncode, done.stdout


if __name__ == "__main__":
    for each in dict.fromkeys(" ".join(line.split()) for line in commands()):
        print(json.dumps([each, *answer(Path(sys.argv[1]).resolve(), each)]))
