"""Which official build to install."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Sequence

from ._program import Devices, Error, Path, Targets, ask, record


class NoBuildError(Error):
    """No official build runs on the GPUs. The message says what would."""

    exit_code = 1


@dataclass(frozen=True)
class OfficialBuild:
    """`pip` is the arguments of `pip install`; for `cuda-image` and `rocm-image`, `image` is set in its place."""

    package: str
    version: str
    tag: str
    backend: str
    toolkit: str | None
    archs: list[str]
    pip: list[str]
    image: str | None
    verdict: str
    least_driver: str | None


def pick(
    *packages: str,
    on: Targets = None,
    driver: str | int | None = None,
    platform: str | None = None,
    format: str | None = None,
    or_cpu: bool = False,
    strict: bool = False,
    device: Devices = None,
    backend: str | None = None,
    snapshot: Path | Sequence[Path] | None = None,
    timeout: float | None = None,
    no_cache: bool = False,
) -> OfficialBuild:
    """The newest official build that runs on the GPUs. Give `format="tag"` if you pass on only its tag."""
    options = dict(locals(), operand=" ".join(packages))
    del options["packages"]
    answer = ask("pick", options)
    if answer["build"] is None:
        raise NoBuildError("; ".join([answer["reason"], *answer["remedies"]]))
    return record(OfficialBuild, {**answer, **answer["build"]})
