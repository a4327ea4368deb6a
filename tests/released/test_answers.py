"""What a release answered, this one answers too. Each difference is a wrong answer that was corrected."""

import json
from pathlib import Path

from released.record import answer
from support import tools

FOLDER = Path(__file__).parent


def holds(recorded, now):
    """JSON may gain fields, and its prose may change."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        prose = {"warnings", "message", "evidence", "reason"}
        return all(key in now and (key in prose or holds(value, now[key])) for key, value in recorded.items())
    if isinstance(recorded, list) and isinstance(now, list):
        return len(recorded) == len(now) and all(map(holds, recorded, now))
    return recorded == now


def parsed(command, output):
    return json.loads(output) if output and ("--json" in command or command.startswith("matrix")) else output


def test_released_answers_stand_unless_they_were_wrong():
    differing = []
    for line in (FOLDER / "answers.jsonl").read_text().splitlines():
        command, code, output = json.loads(line)
        now_code, now = answer(tools.BUILD / "gpuarch", command)
        if now_code != code or not holds(parsed(command, output), parsed(command, now)):
            differing.append(command)
    corrected = json.loads((FOLDER / "corrected.json").read_text())
    assert sorted(differing) == sorted(command for commands in corrected.values() for command in commands)
