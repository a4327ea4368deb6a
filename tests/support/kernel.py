"""The files that a kernel with GPUs shows, laid out as on a real H100 with driver 580."""

import os
from pathlib import Path

MODULE = "580.178.04"
# PCI id, architecture and name. The catalog lacks the last id.
PRODUCTS = {
    "h100": ("0x2330", "sm_90", "NVIDIA H100 80GB HBM3"),
    "a10": ("0x2236", "sm_86", "NVIDIA A10"),
    "3090": ("0x2204", "sm_86", "NVIDIA GeForce RTX 3090"),
    "5090": ("0x2b85", "sm_120", "NVIDIA GeForce RTX 5090"),
    "future": ("0x7fff", "sm_121", "NVIDIA Future"),
}


def write(root, name, content=""):
    path = Path(root, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    return path


def uuid(position):
    """As the simulated driver has it."""
    return f"GPU-{0x41 + position:02x}c0ffee-0123-4567-89ab-0123456789ab"


def device(product):
    """For the simulated driver."""
    return " ".join(PRODUCTS[product][1:])


def add_process_files(root):
    """Without these nothing is cached."""
    write(root, "proc/sys/kernel/random/boot_id", "boot")
    write(root, "proc/self/cgroup", "0::/")
    Path(root, "proc/self/ns").mkdir()
    Path(root, "proc/self/ns/mnt").symlink_to("mnt:[1]")


def add_nvidia_gpus(root, products, kind="Open Kernel Module"):
    write(root, "proc/driver/nvidia/version", f"NVRM version: NVIDIA UNIX {kind} for x86_64  {MODULE}  Release Build\n")
    Path(root, "sys/bus/pci/drivers/nvidia").mkdir(parents=True)
    for node in ("nvidiactl", "nvidia-uvm"):
        write(root, f"dev/{node}")
    for position, product in enumerate(products):
        address = f"0000:{0x41 + position:02x}:00.0"
        pci_id, _, name = PRODUCTS[product]
        for file, value in {"vendor": "0x10de", "device": pci_id, "class": "0x030200"}.items():
            write(root, f"sys/bus/pci/devices/{address}/{file}", value + "\n")
        Path(root, f"sys/bus/pci/devices/{address}/driver").symlink_to("../../drivers/nvidia")
        fields = {"Model": name, "GPU UUID": uuid(position), "Device Minor": position, "GPU Excluded": "No"}
        information = "".join(f"{key}: \t {value}\n" for key, value in fields.items())
        write(root, f"proc/driver/nvidia/gpus/{address}/information", information)
        write(root, f"dev/nvidia{position}")


def add_amd_node(root, number, version, bus=0, can_open=True, **further):
    fields = {
        "gfx_target_version": version,
        "simd_count": 416 if version else 0,
        "simd_per_cu": 4,
        "drm_render_minor": 127 + number,
        "location_id": bus << 8,
        "unique_id": 0xAB0 + number,
        **further,
    }
    properties = "".join(f"{key} {value}\n" for key, value in fields.items())
    write(root, f"sys/class/kfd/kfd/topology/nodes/{number}/properties", properties)
    if can_open and fields["simd_count"]:
        write(root, f"dev/dri/renderD{127 + number}")


def give_version(driver, version=MODULE):
    """Makes a simulated library's name a link to a file with the whole version, as installers do."""
    whole = driver.path.with_name(f"{driver.path.name.partition('.so')[0]}.so.{version}")
    os.replace(driver.path, whole)
    driver.path.symlink_to(whole.name)
    return driver
