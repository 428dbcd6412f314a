"""CuPy's decorators, and its questions about the installation."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

from .. import _core
from .cuda import device, memory, pinned_memory
from .cuda.device import is_available

__all__ = [
    "clear_memo",
    "fuse",
    "get_default_memory_pool",
    "get_default_pinned_memory_pool",
    "is_available",
    "memoize",
    "show_config",
]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_memos: weakref.WeakSet[Any] = weakref.WeakSet()


@overload
def fuse(function: _Function, /, *, kernel_name: str | None = None) -> _Function: ...
@overload
def fuse(*, kernel_name: str | None = None) -> Callable[[_Function], _Function]: ...
def fuse(function: Any = None, /, *, kernel_name: str | None = None) -> Any:
    """Gives the function as it is: Ferry fuses the calls of every function."""
    if function is None:
        return fuse
    if not callable(function):
        raise TypeError(f"fuse: expected a function, not {type(function).__name__}")
    return function


def memoize(for_each_device: bool = False) -> Callable[[_Function], _Function]:
    """A decorator that keeps a function's result for each set of arguments, and device if asked."""

    def decorate(function: _Function) -> _Function:
        @functools.cache
        def kept(where: str | None, /, *arguments: Any, **options: Any) -> Any:
            return function(*arguments, **options)

        @functools.wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            return kept(_core.device_name(None) if for_each_device else None, *arguments, **options)

        _memos.add(kept)
        return cast(_Function, call)

    return decorate


def clear_memo() -> None:
    """Forgets all that memoize has kept."""
    for memo in _memos:
        memo.cache_clear()


def get_default_memory_pool() -> memory.MemoryPool:
    """The pool of whichever device is current."""
    return memory.DEFAULT_POOL


def get_default_pinned_memory_pool() -> pinned_memory.PinnedMemoryPool:
    """The source of pinned host memory."""
    return pinned_memory.DEFAULT_POOL


def show_config() -> None:
    """Prints Ferry's version, and the devices with their numbers."""
    print(f"Ferry {_core.version()}")
    for number, each in enumerate(device.numbered()):
        print(f"Device {number}: {each}, {each.properties.name}, {each.properties.platform}")
