"""Host memory that a device transfers quickly."""

from __future__ import annotations

from collections.abc import Callable

import numpy
from numpy.typing import NDArray

from ..._transfer import empty_pinned

__all__ = ["PinnedMemoryPool", "alloc_pinned_memory", "set_pinned_memory_allocator"]


def alloc_pinned_memory(size: int) -> NDArray[numpy.uint8]:
    """Bytes that are pinned for the current device, for numpy.frombuffer."""
    return empty_pinned(size, dtype="uint8")


class PinnedMemoryPool:
    """A source of pinned memory. Each block is freed with its last array, so none is kept."""

    def __init__(self, allocator: None = None) -> None:
        if allocator is not None:
            raise NotImplementedError("PinnedMemoryPool: ferry.cupy has no other allocators")

    def malloc(self, size: int) -> NDArray[numpy.uint8]:
        """The same as alloc_pinned_memory."""
        return alloc_pinned_memory(size)

    def n_free_blocks(self) -> int:
        """How many blocks are kept."""
        return 0

    def free_all_blocks(self) -> None:
        """Has nothing to free."""


DEFAULT_POOL = PinnedMemoryPool()


def set_pinned_memory_allocator(allocator: Callable[[int], object] | None = None) -> None:
    """Takes None or a PinnedMemoryPool's malloc, which come to the same."""
    if allocator is not None and getattr(allocator, "__func__", 0) is not PinnedMemoryPool.malloc:
        raise NotImplementedError(
            "set_pinned_memory_allocator: it takes only None or a PinnedMemoryPool's malloc"
        )
