"""New arrays."""

from __future__ import annotations

from ._base import DTypeLike, convert, core, ndarray

__all__ = ["array", "asarray"]


def asarray(a: object, dtype: DTypeLike = None) -> ndarray:
    """`a` as an array, which is `a` itself where that will do."""
    return convert(a, dtype)


def array(object: object, dtype: DTypeLike = None) -> ndarray:
    """A new array of the values."""
    result = convert(object, dtype)
    return core.copy(result) if result is object else result
