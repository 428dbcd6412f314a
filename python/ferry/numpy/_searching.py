"""Choosing elements, and finding their positions."""

from __future__ import annotations

from typing import Any, overload

from ._base import (
    BOOL,
    INT64,
    ArrayLike,
    as_result,
    cast_to,
    convert,
    convert_all,
    core,
    first_array,
    ndarray,
    promote,
)
from ._sorting import argsort

__all__ = ["argwhere", "digitize", "flatnonzero", "nonzero", "searchsorted", "where"]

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


def _merged_places(ordered: ndarray, values: ndarray, right: bool) -> ndarray:
    """searchsorted for any type: a stable sort of both puts each value beside its equals."""
    flat = core.reshape(values, -1)
    order = argsort(core.concat((ordered, flat) if right else (flat, ordered), 0))
    is_listed = order < ordered.size if right else order >= flat.size
    places = core.cumulative_sum(is_listed, 0, False)[argsort(order)]
    found = places[ordered.size :] if right else places[: flat.size]
    return as_result(core.reshape(found, values.shape))


def searchsorted(
    a: ArrayLike, v: ArrayLike, side: str = "left", sorter: ArrayLike | None = None
) -> ndarray:
    """The position at which each of `v` would go into the sorted vector `a`."""
    if side not in ("left", "right"):
        raise ValueError(f"searchsorted: the side is 'left' or 'right', not {side!r}")
    ordered, values = convert_all(a, v)
    if ordered.ndim != 1:
        raise ValueError(f"searchsorted: a must have one axis, not shape {ordered.shape}")
    if sorter is not None:
        order = convert(sorter, None, ordered)
        if order.dtype.kind not in "iu":
            raise TypeError(f"searchsorted: the sorter must hold integers, not {order.dtype}")
        if order.shape != ordered.shape or ((order < 0) | (order >= order.size)).any():
            raise ValueError("searchsorted: the sorter must list the positions of a")
        ordered = core.take(ordered, cast_to(order, INT64), 0, 1)
    if "c" in (ordered.dtype.kind, values.dtype.kind):
        ordered, values = promote(ordered, values)
        return _merged_places(ordered, values, side == "right")
    return core.searchsorted(ordered, values, None, side == "right")


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> ndarray:
    """The number of each element's bin, among edges that ascend or descend."""
    values, edges = convert_all(x, bins)
    if "c" in (values.dtype.kind, edges.dtype.kind):
        raise TypeError("digitize: complex numbers have no order")
    if edges.ndim != 1:
        raise ValueError(f"digitize: the bins must have one axis, not shape {edges.shape}")
    # NaN is the greatest, so edges that begin with it descend.
    if not ((edges[1:] < edges[:-1]) | core.isnan(edges[:1])).any():
        return core.searchsorted(edges, values, None, not right)
    if (edges[1:] > edges[:-1]).any():
        raise ValueError("digitize: the bins neither ascend nor descend")
    return edges.size - core.searchsorted(edges[::-1], values, None, not right)
