"""Sorting and partitioning. Every sort is stable, whatever its `kind`."""

from __future__ import annotations

import numpy

from ._base import ArrayLike, convert, core, ndarray, one_axis

__all__ = ["argsort", "sort"]


def _along(a: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    x = convert(a)
    return (core.reshape(x, -1), 0) if axis is None else (x, one_axis(axis, x.ndim))


def _check_hints(kind: str | None, order: object, stable: bool | None) -> None:
    if order is not None:
        raise ValueError("order names fields, which an array of numbers does not have")
    if kind is not None:
        numpy.empty(0).sort(kind=kind, stable=stable)  # type: ignore[arg-type]


def _complex_order(x: ndarray, axis: int) -> ndarray:
    lateness = 2 * core.astype(core.isnan(x.real), "int8") + core.isnan(x.imag)
    positions = core.argsort(x.imag, axis, False)
    for key in (x.real, lateness):
        moves = core.argsort(core.take_along_axis(key, positions, axis, 0), axis, False)
        positions = core.take_along_axis(positions, moves, axis, 0)
    return positions


def sort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> ndarray:
    """A copy in ascending order along an axis, with NaN last."""
    _check_hints(kind, order, stable)
    x, axis = _along(a, axis)
    if x.dtype.kind == "c":
        return core.take_along_axis(x, _complex_order(x, axis), axis, 0)
    return core.sort(x, axis, False)


def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> ndarray:
    """The positions from which sort takes its elements."""
    _check_hints(kind, order, stable)
    x = convert(a)
    x, axis = _along(x if x.ndim else core.reshape(x, 1), axis)
    return _complex_order(x, axis) if x.dtype.kind == "c" else core.argsort(x, axis, False)


def sort_in_place(
    a: ndarray,
    axis: int = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> None:
    """Sorts the array itself along an axis."""
    a[...] = sort(a, one_axis(axis, a.ndim), kind, order, stable=stable)
