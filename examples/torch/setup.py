import os

import gpuarch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

KERNELS = {
    "general": gpuarch.compile_args(buildable=True),
    "wgmma": gpuarch.compile_args(buildable=True, needs="wgmma"),
    "blackwell": gpuarch.compile_args(buildable=True, supports="10.0f 10.0a"),
}

setup(
    name="kernels",
    ext_modules=[
        CUDAExtension(
            f"kernels_{name}",
            ["op.cpp", os.path.abspath(f"../kernels/{name}.cu")],
            extra_compile_args={"cxx": [f"-DKERNEL={name}"], "nvcc": arguments},
        )
        for name, arguments in KERNELS.items()
        if arguments is not None
    ],
    cmdclass={"build_ext": BuildExtension},
)
