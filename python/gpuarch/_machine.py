"""probe, arch and backend."""

from __future__ import annotations

from typing import Any

from ._program import Devices, Path, Target, Targets, ask


def probe(*, snapshot: Path | None = None, timeout: float | None = None, sysroot: Path | None = None) -> dict[str, Any]:
    """The snapshot: drivers, devices, compilers and variables."""
    return dict(ask("probe", locals()))


def arch(
    *targets: Target,
    each: bool = False,
    variant: str | None = None,
    compiler: Path | None = None,
    cuda: str | None = None,
    rocm: str | None = None,
    device: Devices = None,
    backend: str | None = None,
    fallback: Targets = None,
    snapshot: Path | None = None,
    timeout: float | None = None,
    no_cache: bool = False,
) -> list[str]:
    """Each distinct architecture, in the order of the devices: `["sm_90"]`."""
    return [entry["arch"] for entry in ask("arch", locals())["archs"]]


def backend(
    *,
    device: Devices = None,
    fallback: Targets = None,
    snapshot: Path | None = None,
    timeout: float | None = None,
    no_cache: bool = False,
) -> str:
    """`"cuda"`, `"rocm"` or `"cpu"`."""
    return str(ask("backend", locals())["backend"])
