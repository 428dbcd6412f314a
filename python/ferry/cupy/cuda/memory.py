"""Memory pools. Ferry has one for each device, and a MemoryPool stands for the current one's."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from ... import _core, _runtime
from .device import Device, numbered
from .stream import Stream, checked_stream

__all__ = ["MemoryPool", "OutOfMemoryError", "get_allocator", "set_allocator"]

OutOfMemoryError = MemoryError


def _settled() -> _runtime.MemoryStats:
    """The figures once the arrays that are held have their memory, as they would in CuPy."""
    _core.eval_all(None)
    return _runtime.memory_stats()


class MemoryPool:
    """The blocks of the current device that are in use, and those that are kept for reuse."""

    def __init__(self, allocator: None = None) -> None:
        if allocator is not None:
            raise NotImplementedError("MemoryPool: ferry.cupy does not support other allocators")

    def malloc(self, size: int) -> NoReturn:
        """Stands for the pool in set_allocator. Not every device has pointers to give."""
        raise NotImplementedError("malloc: ferry.cupy has no pointers to memory; make an array")

    def used_bytes(self) -> int:
        """What arrays take."""
        return _settled().used

    def free_bytes(self) -> int:
        """What is kept for reuse."""
        stats = _settled()
        return stats.reserved - stats.used

    def total_bytes(self) -> int:
        """The sum of both."""
        return _settled().reserved

    def free_all_blocks(self, stream: Stream | None = None) -> None:
        """Gives what is kept for reuse back to the driver. Streams share their blocks."""
        device = checked_stream("free_all_blocks", stream)._device()
        # A pending array keeps its operands.
        _core.eval_all(device)
        _runtime.empty_cache(device)

    def set_limit(self, size: int | None = None, fraction: float | None = None) -> None:
        """The most that the pool may hold, in bytes or as a share of the device's. 0 lifts it."""
        if (size is None) == (fraction is None):
            raise ValueError("set_limit: give either size or fraction")
        if fraction is not None:
            if not 0 <= fraction <= 1:
                raise ValueError(f"set_limit: the fraction {fraction} is not between 0 and 1")
            size = int(fraction * _runtime.memory_stats().total)
        if size is not None and size < 0:
            raise ValueError(f"set_limit: the size {size} is negative")
        _runtime.set_memory_limit(size)

    def get_limit(self) -> int:
        """The limit in bytes, or 0."""
        return _runtime.memory_stats().limit


DEFAULT_POOL = MemoryPool()
_allocator: Callable[[int], object] | None = DEFAULT_POOL.malloc


def set_allocator(allocator: Callable[[int], object] | None = None) -> None:
    """With a pool's malloc, freed blocks are kept for reuse, as at first; with None, never."""
    global _allocator
    if allocator is not None and getattr(allocator, "__func__", None) is not MemoryPool.malloc:
        raise NotImplementedError("set_allocator: it takes only None or a MemoryPool's malloc")
    for device in {Device(), *numbered()}:
        _runtime.set_memory_caching(allocator is not None, device)
    _allocator = allocator


def get_allocator() -> Callable[[int], object] | None:
    """What set_allocator was last given."""
    return _allocator
