"""Choosing elements, and finding their positions."""

from __future__ import annotations

from typing import Any, overload

from ._base import BOOL, ArrayLike, cast_to, convert, core, first_array, ndarray, promote

__all__ = ["argwhere", "flatnonzero", "nonzero", "where"]

_ABSENT: Any = object()


def nonzero(a: ArrayLike) -> tuple[ndarray, ...]:
    """The positions of the elements that are not zero, in an array for each axis."""
    return tuple(core.nonzero(convert(a)))


def flatnonzero(a: ArrayLike) -> ndarray:
    """The row-major positions of the elements that are not zero."""
    return core.flatnonzero(convert(a))


def argwhere(a: ArrayLike) -> ndarray:
    """The coordinates of the elements that are not zero, in a row for each element."""
    x = convert(a)
    return core.nonzero(x).T if x.ndim else core.flatnonzero(x)[:, None][:, :0]


def _keeps_type(x: object, other: object) -> bool:
    """Whether `x` is an array whose type the library's rules and NumPy's give to the pair."""
    if type(x) is not ndarray:
        return False
    if type(other) is ndarray:
        return x.dtype is other.dtype
    return type(other) in (int, float) and x.dtype.kind in "fc"


@overload
def where(condition: ArrayLike, /) -> tuple[ndarray, ...]: ...
@overload
def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike, /) -> ndarray: ...
def where(condition: ArrayLike, x: Any = _ABSENT, y: Any = _ABSENT, /) -> Any:
    """The elements of `x` where the condition holds and of `y` elsewhere, or else nonzero."""
    if x is _ABSENT:
        return nonzero(condition)
    if y is _ABSENT:
        raise ValueError("where: give both x and y, or neither")
    if type(condition) is not ndarray:
        condition = convert(condition, None, first_array((x, y)))
    mask = cast_to(condition, BOOL)
    if not (_keeps_type(x, y) or _keeps_type(y, x)):
        # The mask brings its device, and its type is the lowest.
        x, y, _ = promote(x, y, mask)
    return core.where(mask, x, y)
