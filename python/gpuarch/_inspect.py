"""inspect."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Mapping

from ._program import Path, ask, record


@dataclass(frozen=True)
class CodeTally:
    """How much a file has of one kind and target. `kind` is cubin, ptx, lto, amdgpu or spirv."""

    kind: str
    arch: str
    count: int
    bytes: int
    ptx_isa: str | None


@dataclass(frozen=True)
class FileReport:
    """One binary. A member of an archive or image has a path such as `ops.whl!/ops/_C.so`."""

    path: str
    package: str | None
    format: str | None
    bytes: int
    code: list[CodeTally]
    toolkit: str | None
    unread: list[str]
    problem: str | None


@dataclass(frozen=True)
class InstalledPackage:
    name: str
    version: str | None
    manager: str
    files: list[str]


@dataclass(frozen=True)
class Inspection:
    """`report` is the JSON of `gpuarch inspect`, which also has each file's sections, kernels and libraries."""

    files: list[FileReport]
    installed: list[InstalledPackage]
    report: dict[str, Any]


def code_of(file: Mapping[str, Any]) -> list[CodeTally]:
    return [record(CodeTally, tally) for tally in file["code"]]


def inspect(*paths: Path) -> Inspection:
    """The GPU code in these binaries, packages, folders or images. Nothing is loaded, run or unpacked."""
    report = ask("inspect", locals())
    return Inspection(
        [record(FileReport, file, code=code_of(file)) for file in report["files"]],
        [record(InstalledPackage, each) for package in report["packages"] for each in package["installed"]],
        report,
    )
