"""Asks the vendors' libraries for their errors. It prints lib/doctor/log/vendor_errors.json."""

import ctypes
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support import tools

CUDA = "lib/python3*/site-packages/nvidia/cu13/lib"
# HIP comes first, as it brings a newer libstdc++ than the others would load.
APIS = {
    "hip": ("hip-6/lib/libamdhip64.so.6", "hipGetErrorName", "hipGetErrorString", "hipError"),
    "runtime": (f"nvcc-wheel/{CUDA}/libcudart.so.13", "cudaGetErrorName", "cudaGetErrorString", "cudaError"),
    "driver": ("cuda-driver/**/libcuda.so.1", "cuGetErrorName", "cuGetErrorString", "CUDA_ERROR_"),
    "nvrtc": (f"consumers/{CUDA}/libnvrtc.so.13", "nvrtcGetErrorString", None, "NVRTC_ERROR_"),
}


def ask(library, symbol, number):
    function = getattr(library, symbol)
    answer = ctypes.c_char_p()
    if symbol.startswith("cuGet"):
        function(number, ctypes.byref(answer))
        return (answer.value or b"").decode()
    function.restype = ctypes.c_char_p
    return function(number).decode()


def errors_of(api):
    path, name_symbol, text_symbol, prefix = APIS[api]
    library = ctypes.CDLL(str(tools.tool(path)))
    for number in range(1, 1100):
        name = ask(library, name_symbol, number)
        # HIP calls every number that it lacks hipErrorUnknown.
        if name.startswith(prefix) and (name != "hipErrorUnknown" or number == 999):
            text = ask(library, text_symbol, number) if text_symbol else ""
            yield {"api": api, "number": number, "name": name, "text": text.split(". ")[0], "source": [api]}


def table():
    sources = {api: f"Measured: {name} of {Path(path).name}" for api, (path, name, _, _) in APIS.items()}
    rows = ",\n".join(f"    {json.dumps(row)}" for api in APIS for row in errors_of(api))
    return f'{{\n  "sources": {json.dumps(sources)},\n  "entries": [\n{rows}\n  ]\n}}\n'


if __name__ == "__main__":
    print(table(), end="")
