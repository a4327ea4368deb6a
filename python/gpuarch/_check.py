"""check."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ._program import Devices, Path, Targets, ask


@dataclass(frozen=True)
class CheckResult:
    """True if the code runs. `report` is the JSON of `gpuarch check`."""

    ok: bool
    report: dict[str, Any]

    def __bool__(self) -> bool:
        return self.ok


def check(
    *paths: Path,
    on: Targets = None,
    strict: bool = False,
    device: Devices = None,
    snapshot: Path | None = None,
    timeout: float | None = None,
) -> CheckResult:
    """Whether the GPU code in these files, wheels or folders runs on the GPUs."""
    report = ask("check", locals())
    return CheckResult(report["ok"], report)
