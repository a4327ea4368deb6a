"""A machine for one test: its own variables, home, cache, /sys and drivers, and the built gpuarch on PATH."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass

import pytest

from support import drivers, tools


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Host:
    def __init__(self, folder):
        self.folder = folder
        self.libraries = folder / "libraries"
        self.sysroot = folder / "sysroot"
        self.bin = folder / "bin"
        for path in (self.libraries, self.sysroot, self.bin, folder / "home"):
            path.mkdir()
        (self.bin / "gpuarch").symlink_to(tools.BUILD / "gpuarch")
        self.env = {
            "PATH": f"{self.bin}:/usr/local/cuda/bin:/usr/bin:/bin",
            "HOME": str(folder / "home"),
            "LD_LIBRARY_PATH": str(self.libraries),
            "GPUARCH_SYSROOT": str(self.sysroot),
            "GPUARCH_NO_CACHE": "1",
            # The simulated drivers' crashes are meant, and must reach the parent as signals.
            "ASAN_OPTIONS": "handle_segv=0",
        }
        if "QEMU_LD_PREFIX" in os.environ:
            self.env["QEMU_LD_PREFIX"] = os.environ["QEMU_LD_PREFIX"]
        self.prefix = []

    def cuda(self, *devices, **settings):
        return drivers.cuda(self.libraries, *devices, **settings)

    def hip(self, *devices, **settings):
        return drivers.hip(self.libraries, *devices, **settings)

    def without_gpus(self):
        """Drivers that find nothing, so that a test means the same on a machine that has a GPU."""
        self.cuda()
        self.hip()
        return self

    def use_real_machine(self):
        del self.env["GPUARCH_SYSROOT"]
        self.env["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", "")
        return self

    def use_nvcc(self, release=None):
        """Puts a release's nvcc first on PATH; without one, a whole toolkit that can compile."""
        nvcc = tools.nvcc(release) if release else tools.whole_nvcc()
        self.env["PATH"] = f"{nvcc.parent}:{self.env['PATH']}"
        return nvcc

    def activate(self, venv):
        folder = tools.tool(venv)
        self.env.update(
            VIRTUAL_ENV=str(folder),
            PATH=f"{folder}/bin:{self.env['PATH']}",
            CUDA_HOME=str(tools.whole_nvcc().parents[1]),
        )

    def run_under(self, *prefix):
        """Puts a wrapper before this host's commands, or skips the test where that is not allowed."""
        if subprocess.run([*prefix, "true"], capture_output=True).returncode:
            pytest.skip(f"{prefix[0]} is not allowed here")
        self.prefix = list(prefix)

    def uninstall(self, *patterns):
        """Makes system files and folders vanish for this host's commands, in a mount namespace."""
        self.run_under("unshare", "-rm")
        steps = ["set -e"]
        for number, pattern in enumerate(patterns):
            layer = self.folder / f"layer{number}"
            layer.mkdir()
            parent = os.path.dirname(pattern)
            if pattern.endswith("/"):
                steps.append(f"if [ -d {parent} ]; then mount -t tmpfs none {parent}; fi")
                continue
            steps.append(f"mount -t tmpfs none {layer}; mkdir {layer}/upper {layer}/work")
            steps.append(
                f"mount -t overlay none -o lowerdir={parent},upperdir={layer}/upper,workdir={layer}/work {parent}"
            )
            steps.append(f"rm -f {pattern}")
        self.prefix += ["sh", "-c", "\n".join([*steps, 'exec "$@"']), "sh"]

    def write(self, name, content, program=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if program:
            path.chmod(0o755)
        return path

    def run(self, *command, stdin=b"", timeout=600, **variables):
        done = subprocess.run(
            [*self.prefix, *map(str, command)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env={**self.env, **{name: str(value) for name, value in variables.items()}},
            cwd=self.folder,
            capture_output=True,
            timeout=timeout,
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))

    def sh(self, script, **options):
        """Runs a script that must succeed, and gives its output."""
        result = self.run("bash", "-c", script, **options)
        assert result.code == 0, f"{script}\n{result.out}\n{result.err}"
        return result.out

    def gpuarch(self, line, *arguments, **options):
        """`line` is split as a shell would; further arguments are passed as they are."""
        result = self.run(self.bin / "gpuarch", *shlex.split(line), *arguments, **options)
        assert result.code in range(6), result.err
        assert result.code < 2 or (result.out == "" and "gpuarch: error: " in result.err), result
        return result

    def answer(self, line, *arguments, **options):
        result = self.gpuarch(line, *arguments, **options)
        assert result.code == 0, result.err
        return result.out.rstrip("\n")

    def json(self, line, *arguments, **options):
        return json.loads(self.answer(line, *arguments, "--json", **options))

    def refusal(self, code, line, *arguments, **options):
        result = self.gpuarch(line, *arguments, **options)
        assert result.code == code, result
        return result.err


def powershell(host, script, **variables):
    """The output of a script that must succeed in the real PowerShell."""
    command = [tools.tool("powershell/bin/pwsh"), "-NoProfile", "-NonInteractive", "-File"]
    path = host.write("script.ps1", f"$ErrorActionPreference = 'Stop'\n{script}\n")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": 1, "POWERSHELL_UPDATECHECK": "Off", "LANG": "C.UTF-8"}
    result = host.run(*command, path, **quiet, **variables)
    assert result.code == 0, result
    return result.out


def snapshot(*archs, driver="13.0", **fields):
    """A small snapshot with a device of each architecture."""
    backends = ["cuda" if arch.startswith("sm_") else "rocm" for arch in archs]
    versions = {"cuda": driver, "rocm": "6.4"}
    return json.dumps(
        {
            "format": 1,
            "drivers": [
                {"backend": name, "status": "ok", "version": versions[name], "library": "/lib/driver.so"}
                for name in sorted(set(backends))
            ],
            "devices": [{"index": index, "backend": backends[index], "arch": arch} for index, arch in enumerate(archs)],
            **fields,
        }
    )
