"""Running totals, differences, and the derivatives and integrals that are made of them."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy

from .._typing import Axes
from . import _elementwise as ufuncs
from ._base import (
    ArrayLike,
    DTypeLike,
    all_axes,
    cast_to,
    convert,
    convert_all,
    core,
    inexact,
    is_weak,
    ndarray,
    one_axis,
    promote,
    store,
)
from ._folds import UNSET
from ._products import flat
from ._ufunc import ufunc

__all__ = [
    "cumprod",
    "cumsum",
    "cumulative_prod",
    "cumulative_sum",
    "diff",
    "ediff1d",
    "gradient",
    "trapezoid",
    "unwrap",
]


def _running(
    function: ufunc, a: ArrayLike, axis: int | None, dtype: DTypeLike, out: Any
) -> ndarray:
    x = convert(a, None, out)
    return function.accumulate(flat(x) if axis is None or not x.ndim else x, axis or 0, dtype, out)


def cumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> ndarray:
    """The running sum along an axis, or over all elements."""
    return _running(ufuncs.add, a, axis, dtype, out)


def cumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> ndarray:
    """The running product along an axis, or over all elements."""
    return _running(ufuncs.multiply, a, axis, dtype, out)


def _cumulative(
    function: ufunc, a: ArrayLike, axis: int | None, dtype: DTypeLike, out: Any, initial: bool
) -> ndarray:
    x = convert(a, None, out)
    if axis is None and x.ndim > 1:
        raise ValueError(f"a running total of an array with {x.ndim} axes needs an axis")
    if not initial:
        return _running(function, x, axis, dtype, out)
    totals = _running(function, x, axis, dtype, None)
    widths = [int(each == one_axis(axis or 0, totals.ndim)) for each in range(totals.ndim)]
    padded = core.pad_constant(totals, widths, [0] * totals.ndim, bool(function.identity))
    return store(padded, out, "unsafe")


def cumulative_sum(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: Any = None,
    include_initial: bool = False,
) -> ndarray:
    """The running sum along an axis, which may begin with 0."""
    return _cumulative(ufuncs.add, x, axis, dtype, out, include_initial)


def cumulative_prod(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: Any = None,
    include_initial: bool = False,
) -> ndarray:
    """The running product along an axis, which may begin with 1."""
    return _cumulative(ufuncs.multiply, x, axis, dtype, out, include_initial)


def diff(
    a: ArrayLike, n: int = 1, axis: int = -1, prepend: Any = UNSET, append: Any = UNSET
) -> ndarray:
    """The difference of each element from the one before it, taken `n` times over."""
    x = convert(a)
    if n == 0:
        return x
    if n < 0 or x.ndim == 0:
        raise ValueError("diff: it needs an order of at least 0 and an array with an axis")
    axis = one_axis(axis, x.ndim)
    if prepend is append is UNSET:
        return core.diff(x, n, axis, None, None)
    x, *ends = promote(*convert_all(x, *(x if end is UNSET else end for end in (prepend, append))))
    before, after = (
        None if given is UNSET else end for given, end in zip((prepend, append), ends, strict=True)
    )
    return core.diff(x, n, axis, before, after)


def ediff1d(
    ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None
) -> ndarray:
    """The differences of consecutive elements, between two optional runs of values."""
    x = flat(convert(ary))
    before, after = (x[:0] if end is None else convert(end, None, x) for end in (to_begin, to_end))
    if not all(numpy.can_cast(end.dtype, x.dtype, "same_kind") for end in (before, after)):
        raise TypeError(f"ediff1d: to_begin and to_end must cast 'same_kind' to {x.dtype}")
    parts = (before, ufuncs.subtract(x[1:], x[:-1]), after)
    return core.concat([cast_to(flat(part), x.dtype) for part in parts], 0)


def _even_slopes(f: Any, step: Any, edge_order: int) -> tuple[Any, ...]:
    """The derivative along the last axis: at the first point, the inner ones and the last."""
    inner = (f[..., 2:] - f[..., :-2]) / (2.0 * step)
    if edge_order == 1:
        return (f[..., 1] - f[..., 0]) / step, inner, (f[..., -1] - f[..., -2]) / step
    first = -1.5 / step * f[..., 0] + 2.0 / step * f[..., 1] - 0.5 / step * f[..., 2]
    last = 0.5 / step * f[..., -3] - 2.0 / step * f[..., -2] + 1.5 / step * f[..., -1]
    return first, inner, last


def _uneven_slopes(f: Any, steps: Any, edge_order: int) -> tuple[Any, ...]:
    """The same from the parabola through each three points, in divided differences."""
    slopes = (f[..., 1:] - f[..., :-1]) / steps
    bends = (slopes[..., 1:] - slopes[..., :-1]) / (steps[1:] + steps[:-1])
    first, inner, last = slopes[..., 0], slopes[..., :-1] + bends * steps[:-1], slopes[..., -1]
    if edge_order == 1:
        return first, inner, last
    return first - bends[..., 0] * steps[0], inner, last + bends[..., -1] * steps[-1]


def _derivative(f: ndarray, spacing: Any, axis: int, edge_order: int) -> ndarray:
    rows = core.moveaxis(f, axis, -1)
    if rows.shape[-1] <= edge_order:
        raise ValueError(f"gradient: axis {axis} needs at least {edge_order + 1} elements")
    if is_weak(spacing) or spacing.ndim == 0:
        first, inner, last = _even_slopes(rows, spacing, edge_order)
    elif spacing.shape == rows.shape[-1:]:
        first, inner, last = _uneven_slopes(rows, diff(inexact(spacing)), edge_order)
    else:
        raise ValueError(f"gradient: coordinates of shape {spacing.shape} do not suit axis {axis}")
    parts = (first[..., None], inner, last[..., None])
    return core.concat([core.moveaxis(cast_to(part, f.dtype), -1, axis) for part in parts], axis)


def gradient(f: ArrayLike, *varargs: ArrayLike, axis: Axes = None, edge_order: int = 1) -> Any:
    """The derivative along each axis by central differences, for given steps or coordinates."""
    x = convert(f)
    axes = all_axes(axis, x.ndim)
    spacings: list[Any] = [each if is_weak(each) else convert(each, None, x) for each in varargs]
    if not spacings or (len(spacings) == 1 and getattr(spacings[0], "ndim", 0) == 0):
        spacings = (spacings or [1.0]) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"gradient: {len(spacings)} spacings do not suit {len(axes)} axes")
    if edge_order not in (1, 2):
        raise ValueError(f"gradient: edge_order is 1 or 2, not {edge_order!r}")
    if x.dtype.kind == "b":
        raise TypeError("gradient: bools cannot be subtracted")
    pairs = zip(spacings, axes, strict=True)
    slopes = tuple(_derivative(inexact(x), spacing, each, edge_order) for spacing, each in pairs)
    return slopes[0] if len(slopes) == 1 else slopes


def _ends_of_steps(x: ndarray, axis: int) -> tuple[ndarray, ndarray]:
    """Views without the last and without the first element along an axis."""
    before = (slice(None),) * one_axis(axis, x.ndim)
    return x[(*before, slice(None, -1))], x[(*before, slice(1, None))]


def trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: Any = 1.0, axis: int = -1) -> ndarray:
    """The integral along an axis by the trapezoid rule."""
    heights = convert(y, None, x if type(x) is ndarray else None)
    left, right = _ends_of_steps(heights, axis)
    if x is not None and (points := convert(x, None, heights)).ndim == 1:
        later_axes = heights.ndim - 1 - one_axis(axis, heights.ndim)
        dx = diff(points)[(..., *[None] * later_axes)]
    elif x is not None:
        dx = diff(points, axis=axis)
    return ufuncs.add.reduce(ufuncs.multiply(dx, right + left) / 2.0, axis)


def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: Any = 2 * math.pi
) -> ndarray:
    """Adds multiples of the period where neighbours differ by `discont`, or by half the period."""
    x = convert(p)
    jumps, _ = promote(diff(x, axis=operator.index(axis)), period)
    is_whole = jumps.dtype.kind in "iu"
    half = period // 2 if is_whole else period / 2
    lowest = -half
    least = (jumps - lowest) % period + lowest
    if not is_whole or period % 2 == 0:
        # A jump of just half the period keeps its sign.
        least = core.where((least == lowest) & (jumps > 0), -least, least)
    is_small = core.abs(jumps) < (period / 2 if discont is None else discont)
    shifts = core.cumulative_sum(core.where(is_small, 0, least - jumps), axis, True)
    return cast_to(x + shifts, jumps.dtype) if x.size else core.astype(x, jumps.dtype)
