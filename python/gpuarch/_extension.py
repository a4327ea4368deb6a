"""The compiler arguments of one torch extension."""

from __future__ import annotations

import os
import shlex
import sys

from ._program import Names, Targets, ask

# The compiler, and the variables in which torch looks for its toolkit before it tries PATH.
_COMPILERS = {"cuda": ("nvcc", "CUDA_HOME", "CUDA_PATH"), "rocm": ("hipcc", "ROCM_HOME", "ROCM_PATH")}


def _backend_of_imported_torch() -> str | None:
    version = getattr(sys.modules.get("torch"), "version", None)
    return "rocm" if getattr(version, "hip", None) else "cuda" if getattr(version, "cuda", None) else None


def _compiler_of_torch(backend: str) -> str | None:
    name, *homes = _COMPILERS[backend]
    paths = [os.path.join(os.environ[home], "bin", name) for home in homes if os.environ.get(home)]
    return paths[0] if paths and os.path.exists(paths[0]) else None


def compile_args(
    *,
    supports: Targets = None,
    needs: Names = None,
    buildable: bool = False,
    ptx: bool = False,
    minimal: bool = False,
    fallback: Targets = None,
    backend: str | None = None,
) -> list[str] | None:
    """The arguments for `extra_compile_args["nvcc"]`, or None if the extension should be skipped.

    The GPUs are those of torch's variable, else this machine's; with neither, it raises NoGpuError. The vendor is that
    of the imported torch, else that of those GPUs.
    """
    options = {**locals(), "inherit": "torch"}
    if backend is None:
        backend = _backend_of_imported_torch()
    if backend is None:
        backend = ask("flags", {"inherit": "torch", "fallback": fallback, "buildable": True})["backend"]
    compiler = _compiler_of_torch(backend) if backend in _COMPILERS else None
    flags = ask("flags", {**options, "backend": backend, "compiler": compiler})["flags"]
    return None if flags is None else shlex.split(flags)
