"""Devices by number: the GPUs of every maker, or the default device where there is none."""

from __future__ import annotations

import functools
import operator
from typing import Any

from ... import _core, _devices, _runtime
from ..._typing import DeviceLike

__all__ = ["Device", "get_device_id", "is_available"]


@functools.cache
def _gpus(is_cpu_forced: bool) -> list[_devices.Device]:
    """What "gpu:N" counts. Asking for that name would open the device."""
    named = {
        name: each for each in _devices.devices() for name in each.properties.selectors.split()
    }
    return [named[name] for name in map("gpu:{}".format, range(len(named))) if name in named]


def numbered() -> list[_devices.Device]:
    """The devices in the order of their numbers."""
    return _gpus(_core.is_cpu_forced()) or [_devices.default_device()]


def _with_number(number: int) -> _devices.Device:
    known = numbered()
    if not 0 <= number < len(known):
        names = ", ".join(f"{index} is {each}" for index, each in enumerate(known))
        raise _core.DeviceError(f"Device: there is no device {number}; {names}")
    return known[number]


class Device(_devices.Device):
    """A ferry.Device that has a number. Without an argument, it is the current one."""

    __slots__ = ()

    def __init__(self, device: DeviceLike = None) -> None:
        is_number = hasattr(device, "__index__")
        super().__init__(_with_number(operator.index(device)) if is_number else device)  # type: ignore[arg-type]

    @property
    def id(self) -> int:
        """Its number, or -1 for a device that has none, as "cpu" beside a GPU."""
        known = numbered()
        return known.index(self) if self in known else -1

    @property
    def mem_info(self) -> tuple[int, int]:
        """The free and the total bytes. If the driver cannot say, only Ferry's count as taken."""
        _core.eval_all(self)
        stats = _runtime.memory_stats(self)
        return stats.total - stats.reserved if stats.free is None else stats.free, stats.total

    @property
    def compute_capability(self) -> str:
        """Such as "75" for an NVIDIA card, and "00" for any other device."""
        return "{}{}".format(*capability(self))

    @property
    def attributes(self) -> dict[str, int]:
        """Those of CUDA's attributes that every device has."""
        major, minor = capability(self)
        return {
            "ComputeCapabilityMajor": major,
            "ComputeCapabilityMinor": minor,
            "MultiProcessorCount": self.properties.compute_units,
        }

    def __int__(self) -> int:
        return self.id

    def __lt__(self, other: Device) -> bool:
        return self.id < other.id

    def __reduce__(self) -> tuple[Any, ...]:
        return Device, (self.name,)


def capability(device: _devices.Device) -> tuple[int, int]:
    """The version of CUDA's features that a device has."""
    is_nvidia = any(name.startswith("cuda:") for name in device.properties.selectors.split())
    return _core.compute_capability(device) if is_nvidia else (0, 0)


def get_device_id() -> int:
    """The number of the current device."""
    return Device().id


def is_available() -> bool:
    """Whether device 0 opens. It need not be a GPU."""
    try:
        _core.device_get(Device(0).name)
    except _core.DeviceError:
        return False
    return True
