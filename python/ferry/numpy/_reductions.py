"""Totals and extremes over axes.

Programs call these in tight loops, so each first offers a plain call to the library as it stands.
The general way repeats a call that fails, to raise NumPy's exception.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy

from .._typing import Axes
from ._base import (
    BOOL,
    ArrayLike,
    DType,
    DTypeLike,
    all_axes,
    as_dtype,
    as_result,
    cast_to,
    convert,
    core,
    implied,
    ndarray,
    store,
)

__all__ = [
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "max",
    "min",
    "prod",
    "ptp",
    "sum",
]

Reduction: TypeAlias = Callable[..., ndarray]  # (x, axes, keepdims)
REFUSALS = (IndexError, TypeError, ValueError)


def reduced_axes(axis: Axes, x: ndarray) -> tuple[int, ...]:
    """The axes in ascending order. NumPy lets a 0-d array be reduced along its axis 0."""
    if x.ndim == 0 and axis in (0, -1):
        return ()
    return tuple(sorted(all_axes(axis, x.ndim)))


def reduced_shape(x: ndarray, axes: tuple[int, ...], keepdims: bool) -> tuple[int, ...]:
    """The shape of a reduction's result."""
    return tuple(1 if i in axes else n for i, n in enumerate(x.shape) if keepdims or i not in axes)


def count_of(x: ndarray, axes: tuple[int, ...]) -> int:
    """How many elements make each result."""
    return math.prod(x.shape[axis] for axis in axes)


def as_rows(x: ndarray, axes: tuple[int, ...]) -> ndarray:
    """`x` with the axes merged into a last one."""
    others = [axis for axis in range(x.ndim) if axis not in axes]
    shape = (*reduced_shape(x, axes, False), count_of(x, axes))
    return core.reshape(core.permute_dims(x, (*others, *axes)), shape)


def mask_of(where: ArrayLike, x: ndarray) -> ndarray:
    """A `where=`, in the shape of `x`."""
    mask = convert(where, None if hasattr(where, "dtype") else BOOL, x)
    if mask.dtype is not BOOL:
        raise TypeError(f"where must hold bools, not {mask.dtype}")
    return core.broadcast_to(mask, x.shape)


def _initial(value: ArrayLike, dtype: DType, x: ndarray) -> ndarray:
    start = convert(value, dtype, x)
    if start.ndim:
        raise ValueError(f"initial must be one number, but it has shape {start.shape}")
    return start


def total(
    reduction: Reduction,
    identity: bool,
    a: ArrayLike,
    axis: Axes,
    dtype: DTypeLike,
    out: Any,
    keepdims: bool,
    initial: ArrayLike | None,
    where: ArrayLike,
) -> ndarray:
    """A sum, whose identity is False, or a product."""
    x = convert(a)
    if dtype is not None:
        x = cast_to(x, as_dtype(dtype, x))
    elif isinstance(out, ndarray):
        x = cast_to(x, implied(numpy.promote_types(x.dtype, out.dtype), x))
    if where is not True:
        x = core.where(mask_of(where, x), x, identity)
    result = reduction(x, reduced_axes(axis, x), keepdims)
    if initial is not None:
        start = _initial(initial, result.dtype if dtype is None else x.dtype, x)
        result = (core.multiply if identity else core.add)(result, cast_to(start, result.dtype))
    return store(result if dtype is None else cast_to(result, x.dtype), out, "unsafe")


def sum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The sum of the elements. Bools and narrow integers give 64 bits."""
    if type(a) is ndarray and dtype is out is initial is None and where is True:
        try:
            return core.sum(a, axis, keepdims)
        except REFUSALS:
            pass
    return total(core.sum, False, a, axis, dtype, out, keepdims, initial, where)


def prod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The product of the elements. Bools and narrow integers give 64 bits."""
    if type(a) is ndarray and dtype is out is initial is None and where is True:
        try:
            return core.prod(a, axis, keepdims)
        except REFUSALS:
            pass
    return total(core.prod, True, a, axis, dtype, out, keepdims, initial, where)


def _complex_position(x: ndarray, axes: tuple[int, ...], keepdims: bool, least: bool) -> ndarray:
    """Complex numbers go by their real and then their imaginary parts, and a NaN wins."""
    best, worst = (core.min, math.inf) if least else (core.max, -math.inf)
    leads = core.equal(x.real, best(x.real, axes, True))
    leads &= core.equal(x.imag, best(core.where(leads, x.imag, worst), axes, True))
    ranks = core.where(core.isnan(x), 2, core.astype(leads, "int8"))
    return core.argmax(ranks, axes, keepdims)


def best_of(x: ndarray, axes: tuple[int, ...], keepdims: bool, least: bool) -> ndarray:
    """The least or the greatest elements, of any type."""
    if x.dtype.kind != "c":
        return (core.min if least else core.max)(x, axes, keepdims)
    rows = as_rows(x, axes)
    found = core.take_along_axis(rows, _complex_position(rows, (-1,), True, least), -1, 0)
    return as_result(core.reshape(found, reduced_shape(x, axes, keepdims)))


def extreme(
    best: Reduction,
    least: bool,
    a: ArrayLike,
    axis: Axes,
    out: Any,
    keepdims: bool,
    initial: ArrayLike | None,
    where: ArrayLike,
) -> ndarray:
    """A minimum or a maximum by `best`, which is like best_of."""
    x = convert(a)
    axes = reduced_axes(axis, x)
    if initial is None:
        if where is not True:
            raise ValueError(f"{'min' if least else 'max'}: where needs an initial value")
        return store(best(x, axes, keepdims, least), out, "unsafe")
    start = _initial(initial, x.dtype, x)
    if where is not True:
        x = core.where(mask_of(where, x), x, start)
    start = core.broadcast_to(start, reduced_shape(x, axes, keepdims))
    found = best(x, axes, keepdims, least) if count_of(x, axes) else start
    return store(best(core.stack((start, found), 0), (0,), False, least), out, "unsafe")


def min(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The least element, or NaN if there is one."""
    if type(a) is ndarray and out is initial is None and where is True:
        try:
            return core.min(a, axis, keepdims)
        except REFUSALS:
            pass
    return extreme(best_of, True, a, axis, out, keepdims, initial, where)


def max(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The greatest element, or NaN if there is one."""
    if type(a) is ndarray and out is initial is None and where is True:
        try:
            return core.max(a, axis, keepdims)
        except REFUSALS:
            pass
    return extreme(best_of, False, a, axis, out, keepdims, initial, where)


amin, amax = min, max


def ptp(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False) -> ndarray:
    """The greatest element less the least."""
    x = convert(a)
    return store(max(x, axis, None, keepdims) - min(x, axis, None, keepdims), out)


def position(
    reduction: Reduction, least: bool, a: ArrayLike, axis: int | None, out: Any, keepdims: bool
) -> ndarray:
    """The position of an extreme, by `reduction` if the elements are real."""
    x = convert(a)
    axes = reduced_axes(None if axis is None else operator.index(axis), x)
    if isinstance(out, ndarray) and not numpy.can_cast(out.dtype, "int64"):
        raise TypeError(f"out must hold integers for positions, not {out.dtype}")
    if x.dtype.kind == "c":
        return store(_complex_position(x, axes, keepdims, least), out, "unsafe")
    return store(reduction(x, axes, keepdims), out, "unsafe")


def argmin(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first least element or NaN."""
    if type(a) is ndarray and out is None and (axis is None or type(axis) is int):
        try:
            return core.argmin(a, axis, keepdims)
        except REFUSALS:
            pass
    return position(core.argmin, True, a, axis, out, keepdims)


def argmax(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first greatest element or NaN."""
    if type(a) is ndarray and out is None and (axis is None or type(axis) is int):
        try:
            return core.argmax(a, axis, keepdims)
        except REFUSALS:
            pass
    return position(core.argmax, False, a, axis, out, keepdims)


def any(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether some element is not zero."""
    if type(a) is ndarray and out is None and where is True:
        try:
            return core.any(a, axis, keepdims)
        except REFUSALS:
            pass
    return total(core.any, False, a, axis, BOOL, out, keepdims, None, where)


def all(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether no element is zero."""
    if type(a) is ndarray and out is None and where is True:
        try:
            return core.all(a, axis, keepdims)
        except REFUSALS:
            pass
    return total(core.all, True, a, axis, BOOL, out, keepdims, None, where)


def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> ndarray:
    """How many elements are not zero."""
    x = convert(a)
    return core.count_nonzero(x, None if axis is None else reduced_axes(axis, x), keepdims)
