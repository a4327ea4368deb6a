"""matrix."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Sequence

from ._program import Devices, Names, Path, Target, Targets, ask, record


@dataclass(frozen=True)
class MatrixRow:
    """One job. `cmake` and `torch` are None where the tool cannot say the targets."""

    name: str
    backend: str
    toolkit: str
    release: str | None
    tag: str
    image: str | None
    archs: list[str]
    flags: str
    cmake: str | None
    torch: str | None
    skipped: list[str]


def matrix(
    *targets: Target,
    cuda: Names = None,
    rocm: Names = None,
    per_arch: bool = False,
    variant: str | None = None,
    ptx: bool = False,
    strict: bool = False,
    minimal: bool = False,
    has: Names = None,
    driver: str | None = None,
    device: Devices = None,
    backend: str | None = None,
    fallback: Targets = None,
    snapshot: Path | Sequence[Path] | None = None,
    timeout: float | None = None,
    no_cache: bool = False,
) -> list[MatrixRow]:
    """A row for each CUDA and ROCm release."""
    rows = ask("matrix", locals())["include"]
    return [record(MatrixRow, row, archs=row["archs"].split(), skipped=row["skipped"].split()) for row in rows]
