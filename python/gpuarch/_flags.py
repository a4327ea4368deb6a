"""flags and env."""

from __future__ import annotations

from typing import Sequence

from ._program import Devices, Names, Path, Target, Targets, ask


def flags(
    *targets: Target,
    tool: str | None = None,
    template: str | None = None,
    join: str | None = None,
    supports: Targets = None,
    needs: Names = None,
    buildable: bool = False,
    inherit: bool | Names = False,
    compiler: Path | None = None,
    cuda: str | None = None,
    rocm: str | None = None,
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
) -> str:
    """What to compile for, on one line in the tool's syntax. Never empty: see NothingToBuildError."""
    return str(ask("flags", locals(), no_is_error=True)["flags"])


def env(
    *targets: Target,
    tool: Names = None,
    supports: Targets = None,
    needs: Names = None,
    buildable: bool = False,
    inherit: bool | Names = False,
    compiler: Path | None = None,
    cuda: str | None = None,
    rocm: str | None = None,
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
) -> dict[str, str]:
    """The tools' variables, for `os.environ.update`."""
    return dict(ask("env", locals(), no_is_error=True)["variables"])
