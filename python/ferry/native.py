"""Raw handles, as integers, for code that has its own OpenCL or CUDA: see docs/interop.md.

Nothing can check an address, so a wrong one crashes the interpreter.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from . import _core
from ._core import Array
from ._devices import Device
from ._typing import DeviceLike, DTypeLike

__all__ = ["Handles", "Pin", "device_from_opencl", "handles", "pin", "wrap"]


class Handles(NamedTuple):
    """DLPack's type and id for a device, and its driver's handles; 0 where there is none."""

    api: int
    id: int
    device: int
    context: int
    queue: int


class Pin(NamedTuple):
    """Where an array's elements are, for as long as `owner` is kept."""

    owner: object
    memory: int
    byte_offset: int
    read_only: bool


def handles(device: DeviceLike = None) -> Handles:
    """The context and the in-order queue or stream that Ferry uses on a device."""
    return Handles(*_core.device_native(device))


def device_from_opencl(context: int, queue: int) -> Device:
    """A device that works in the application's cl_context, on its cl_command_queue."""
    return Device(_core.device_from_opencl(context, queue))


def pin(x: Array, /) -> Pin:
    """Evaluates an array, without waiting, and keeps its memory in place."""
    return Pin(*_core.pin(x))


def wrap(
    memory: int,
    dtype: DTypeLike,
    shape: Sequence[int],
    *,
    device: DeviceLike,
    owner: object,
    element_strides: Sequence[int] = (),
    byte_offset: int = 0,
    read_only: bool = False,
    immutable: bool = False,
) -> Array:
    """An array over a host pointer, a CUDA pointer or a cl_mem, which keeps `owner` alive.

    `immutable` promises that nobody writes the memory, which lets calls that read it fuse.
    """
    if len(element_strides) not in (0, len(shape)):
        raise ValueError(f"wrap: strides {element_strides} do not suit the shape {shape}")
    return _core.wrap(
        device, dtype, shape, memory, element_strides, byte_offset, read_only, immutable, owner
    )
