"""Small programs from the real nvcc, each with a way of going wrong that a single fatbin does not show.

The ordinary tests judge them for a named GPU; those in tests/gpu run them on the GPU that is there.
"""

from dataclasses import dataclass, field

from binary import samples
from support import tools

KERNEL = """
__global__ void NAME_kernel(int* out) { *out += 1; }
int NAME(int* out) {
  NAME_kernel<<<1, 1>>>(out);
  const cudaError_t launched = cudaGetLastError();
  return launched != cudaSuccess ? launched : cudaDeviceSynchronize();
}
"""
MAIN = """
#include <cstdio>
int other(int*);
int main() {
  int* out = nullptr;
  if (const cudaError_t error = cudaMalloc(&out, sizeof(int))) return std::printf("own %d other %d", error, error), 1;
  const int own_error = own(out);
  std::printf("own %d other %d", own_error, other(out));
}
"""


@dataclass
class Case:
    program: str
    verdict: str
    names: str = ""
    """What the reason must name."""
    variables: dict = field(default_factory=dict)


CASES = {
    "machine code": Case("machine_code", "native"),
    "PTX": Case("ptx", "jit"),
    "a library for the GPU": Case("good_library", "native"),
    "a library for another GPU": Case("stale_library", "no", "libother.so"),
    "a stale object": Case("stale_object", "partial", "other_kernel"),
    "separate compilation with older PTX": Case("relocatable", "jit"),
    "separate compilation with older PTX alone": Case("relocatable_ptx", "jit"),
    "separate compilation with older machine code": Case("relocatable_machine_code", "no"),
    "link-time optimisation with older PTX": Case("optimised", "jit"),
    "machine code, PTX forced": Case("machine_code", "no", "CUDA_FORCE_PTX_JIT", {"CUDA_FORCE_PTX_JIT": "1"}),
    "PTX, PTX forced": Case("ptx", "jit", "", {"CUDA_FORCE_PTX_JIT": "1"}),
    "PTX, PTX disabled": Case("ptx", "no", "CUDA_DISABLE_PTX_JIT", {"CUDA_DISABLE_PTX_JIT": "1"}),
    "machine code, PTX disabled": Case("machine_code", "native", "", {"CUDA_DISABLE_PTX_JIT": "1"}),
}


def with_link_time_optimiser(nvcc, folder):
    """nvlink looks for libnvvm in nvvm/lib64, where NVIDIA's wheels do not put it. These links have it there."""
    home = nvcc.resolve().parents[1]
    if (home / "nvvm/lib64/libnvvm.so").exists():
        return nvcc
    for part in ["", "bin", "nvvm"]:
        (folder / part).mkdir(parents=True)
        for entry in (home / part).iterdir():
            if entry.name not in ("bin", "nvvm") or part:
                (folder / part / entry.name).symlink_to(entry)
    (folder / "nvvm/lib64").mkdir()
    (folder / "nvvm/lib64/libnvvm.so").symlink_to(next(home.glob("lib*/libnvvm.so*")))
    return folder / "bin/nvcc"


class Programs:
    """Builds each program once, for the GPU `own`, such as `90`. `other` is one whose machine code it cannot run."""

    def __init__(self, nvcc, folder, own, other):
        self.nvcc, self.folder, self.own, self.other = nvcc, folder, own, other
        (folder / "main.cu").write_text(KERNEL.replace("NAME", "own") + MAIN)
        (folder / "other.cu").write_text(KERNEL.replace("NAME", "other"))

    def __getitem__(self, name):
        if not (self.folder / name).exists():
            getattr(self, name)(self.folder / name)
        return self.folder / name

    def build(self, *arguments, nvcc=None):
        libraries = self.nvcc.resolve().parents[1] / "lib"
        samples.run(nvcc or self.nvcc, f"-L{libraries}", *arguments, cwd=self.folder)

    def object(self, source, number, kind="sm", *options):
        path = self.folder / f"{source}-{kind}{number}{''.join(options)}.o"
        if not path.exists():
            code = f"-gencode=arch=compute_{number},code={kind}_{number}"
            self.build(code, "-Xcompiler=-fPIC", *options, "-c", f"{source}.cu", "-o", path)
        return path

    def link(self, path, *inputs):
        self.build("--no-device-link", *inputs, "-o", path)

    def machine_code(self, path):
        self.link(path, self.object("main", self.own), self.object("other", self.own))

    def ptx(self, path):
        self.link(path, self.object("main", self.own, "compute"), self.object("other", self.own, "compute"))

    def stale_object(self, path):
        self.link(path, self.object("main", self.own), self.object("other", self.other))

    def with_library(self, path, number):
        (self.folder / number).mkdir()
        self.link(f"{number}/libother.so", "-shared", self.object("other", number))
        # nvcc hands its arguments to a shell, which would expand $ORIGIN.
        (self.folder / "run-path").write_text(f"-Wl,-rpath,$ORIGIN/{number}")
        self.link(path, self.object("main", self.own), f"-L{number}", "-lother", "-Xcompiler=@run-path")

    def good_library(self, path):
        self.with_library(path, self.own)

    def stale_library(self, path):
        self.with_library(path, self.other)

    def relocatable(self, path):
        self.build("-rdc=true", f"-arch=sm_{self.other}", "main.cu", "other.cu", "-o", path)

    def separately(self, path, kind):
        code = f"-gencode=arch=compute_{self.other},code={kind}_{self.other}"
        self.build("-rdc=true", code, "main.cu", "other.cu", "-o", path)

    def relocatable_ptx(self, path):
        self.separately(path, "compute")

    def relocatable_machine_code(self, path):
        self.separately(path, "sm")

    def optimised(self, path):
        nvcc = with_link_time_optimiser(self.nvcc, self.folder / "toolkit")
        self.build("-dlto", f"-arch=sm_{self.other}", "main.cu", "other.cu", "-o", path, nvcc=nvcc)

    def two_ptx(self, name, older_isa, own_isa):
        """A fatbin with PTX for both GPUs, each of a version of its own."""
        images = []
        for number, isa in [(self.other, older_isa), (self.own, own_isa)]:
            module = samples.ptx(self.folder / f"{name}-{number}.ptx", f"sm_{number}", isa)
            images.append(f"--image3=kind=ptx,sm={number},file={module}")
        samples.run(self.nvcc.resolve().parent / "fatbinary", "-64", f"--create={self.folder / name}", *images)
        return self.folder / name

    def module_loader(self, *driver):
        """A program that says for each fatbin what the driver makes of it."""
        self.build("-x", "c++", "-c", tools.ROOT / "tests/gpu/load_module.cu", "-o", "load_module.o")
        samples.run("c++", "load_module.o", *driver, "-o", "load_module", cwd=self.folder)
        return self.folder / "load_module"
