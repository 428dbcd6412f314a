"""The calls of CUDA's runtime that mean something on every device."""

from __future__ import annotations

from typing import Any

from ... import _core
from .device import Device, capability, get_device_id, numbered

__all__ = [
    "CUDARuntimeError",
    "deviceSynchronize",
    "getDevice",
    "getDeviceCount",
    "getDeviceProperties",
    "is_hip",
    "memGetInfo",
    "setDevice",
]

CUDARuntimeError = _core.DeviceError
getDevice = get_device_id
# AMD's cards run through OpenCL.
is_hip = False


def getDeviceCount() -> int:
    """The number of GPUs, or 1 if there is none."""
    return len(numbered())


def setDevice(device: int) -> None:
    """Makes a device the calling thread's current one."""
    Device(device).use()


def deviceSynchronize() -> None:
    """Evaluates the current device's pending arrays and waits for it."""
    Device().synchronize()


def memGetInfo() -> tuple[int, int]:
    """The free and the total bytes of the current device."""
    return Device().mem_info


def getDeviceProperties(device: int) -> dict[str, Any]:
    """Those of CUDA's properties that every device has."""
    chosen = Device(device)
    properties, (major, minor) = chosen.properties, capability(chosen)
    return {
        "name": properties.name.encode(),
        "totalGlobalMem": properties.memory_bytes,
        "multiProcessorCount": properties.compute_units,
        "major": major,
        "minor": minor,
    }
