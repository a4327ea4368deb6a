"""Runs gpuarch.exe under the Wine that .ci/windows has started. The tests share its System32, so they run in turn."""

import os
import shutil
from pathlib import Path

import pytest
from support import drivers, tools
from support.host import Host

BUILD = tools.ROOT / "build-windows"


class Windows(Host):
    """Its folder has spaces and several scripts in its name."""

    def __init__(self, folder):
        folder.mkdir()
        super().__init__(folder)
        self.system32 = Path(os.environ["WINEPREFIX"], "drive_c/windows/system32")
        self.program = shutil.copy(BUILD / "gpuarch.exe", self.bin)
        self.wine = tools.program("wine")
        self.search = [self.libraries]
        self.env = {name: value for name, value in os.environ.items() if name.startswith("WINE")}
        self.env |= {"PATH": "/usr/bin:/bin", "HOME": str(folder / "home"), "LANG": "C.UTF-8", "GPUARCH_NO_CACHE": "1"}

    @staticmethod
    def path(path):
        return "Z:" + str(path).replace("/", "\\")

    @staticmethod
    def shown(path):
        return f"Z:{path}"

    def cuda(self, *devices, folder=None, **settings):
        return drivers.cuda(folder or self.libraries, *devices, name="nvcuda.dll", **settings)

    def hip(self, *devices, folder=None, name="amdhip64_6.dll", **settings):
        return drivers.hip(folder or self.libraries, *devices, name=name, **settings)

    def run(self, *command, **options):
        program = self.program if command[0] == self.bin / "gpuarch" else command[0]
        search = ";".join(each if isinstance(each, str) else self.path(each) for each in self.search)
        return super().run(self.wine, program, *command[1:], WINEPATH=search, timeout=120, **options)

    def batch(self, *lines, **options):
        """Wine sets some variables itself, so those can be changed only from inside."""
        self.write("run.bat", "\r\n".join(["@echo off", *lines, ""]))
        return self.run("cmd", "/c", "run.bat", **options)

    def add_nvcc(self, root):
        folder = self.folder / root / "bin"
        folder.mkdir(parents=True)
        shutil.copy(tools.tool("windows-tools/nvidia/cu13/bin/nvcc.exe"), folder)
        return folder.parent


@pytest.fixture
def windows(tmp_path):
    if "WINEPREFIX" not in os.environ or not (BUILD / "gpuarch.exe").exists():
        pytest.skip("run these with .ci/windows test")
    host = Windows(tmp_path / "Zo\u00eb \u6771\u4eac \u0414\u043e\u043c")
    yield host
    for simulated in [*host.system32.glob("nvcuda.dll*"), *host.system32.glob("amdhip64*")]:
        simulated.unlink()
