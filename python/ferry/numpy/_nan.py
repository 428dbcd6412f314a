"""Reductions and running totals that skip NaN."""

from __future__ import annotations

import math
from typing import Any

import numpy

from .._typing import Axes
from . import _moments
from ._base import (
    ArrayLike,
    DTypeLike,
    all_axes,
    as_dtype,
    cast_to,
    convert,
    core,
    implied,
    ndarray,
    store,
)
from ._reductions import best_of, extreme, mask_of, position, reduced_axes, total

__all__ = [
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanprod",
    "nanstd",
    "nansum",
    "nanvar",
]


def _replaced(a: ArrayLike, stand_in: complex) -> ndarray:
    x = convert(a)
    return core.where(core.isnan(x), stand_in, x) if x.dtype.kind in "fc" else x


def nansum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The sum of the elements that are not NaN."""
    x = a if dtype is None else _replaced(a, 0)  # a cast could hide them
    return total(core.nansum, False, x, axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The product of the elements that are not NaN."""
    x = a if dtype is None else _replaced(a, 1)
    return total(core.nanprod, True, x, axis, dtype, out, keepdims, initial, where)


def nancumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> ndarray:
    """The running sum, to which NaN adds nothing."""
    return _replaced(a, 0).cumsum(axis, dtype, out)


def nancumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> ndarray:
    """The running product, in which NaN counts as 1."""
    return _replaced(a, 1).cumprod(axis, dtype, out)


def _losing(x: ndarray, least: bool) -> ndarray:
    """Complex numbers in which NaN has become what loses to every other."""
    worst = math.inf if least else -math.inf
    return _replaced(x, complex(worst, worst))


def _best_number(x: ndarray, axes: tuple[int, ...], keepdims: bool, least: bool) -> ndarray:
    if x.dtype.kind != "c":
        return (core.nanmin if least else core.nanmax)(x, axes, keepdims)
    best = best_of(_losing(x, least), axes, keepdims, least)
    return core.where(core.all(core.isnan(x), axes, keepdims), math.nan, best)


def nanmin(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The least element, which is NaN only if all are."""
    return extreme(_best_number, True, a, axis, out, keepdims, initial, where)


def nanmax(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> ndarray:
    """The greatest element, which is NaN only if all are."""
    return extreme(_best_number, False, a, axis, out, keepdims, initial, where)


def _position(least: bool, a: ArrayLike, axis: int | None, out: Any, keepdims: bool) -> ndarray:
    def checked(x: ndarray, axes: tuple[int, ...], keepdims: bool) -> ndarray:
        found = (core.nanargmin if least else core.nanargmax)(x, axes, keepdims)
        if x.dtype.kind == "f" and core.any(found < 0, None, False):
            raise refusal
        return found

    refusal = ValueError(f"nanarg{'min' if least else 'max'}: every element of a slice is NaN")
    x = convert(a)
    if x.dtype.kind == "c":
        if core.all(core.isnan(x), reduced_axes(axis, x), False).any():
            raise refusal
        x = _losing(x, least)
    return position(checked, least, x, axis, out, keepdims)


def nanargmin(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first least element. It waits to refuse a slice of NaN alone."""
    return _position(True, a, axis, out, keepdims)


def nanargmax(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first greatest element. It waits to refuse a slice of NaN alone."""
    return _position(False, a, axis, out, keepdims)


def _for_moment(x: ndarray, dtype: DTypeLike, out: Any, where: ArrayLike) -> ndarray:
    """`x` in a type that holds `dtype` too, and with NaN for what `where` leaves out."""
    wanted = x.dtype if dtype is None else as_dtype(dtype, x)
    if wanted.kind not in "fc" or (isinstance(out, ndarray) and out.dtype.kind not in "fc"):
        raise TypeError("a result that may be NaN needs a float or complex dtype and out")
    x = cast_to(x, implied(numpy.promote_types(x.dtype, wanted), x))
    return x if where is True else core.where(mask_of(where, x), x, math.nan)


def _delivered(result: ndarray, dtype: DTypeLike, out: Any) -> ndarray:
    return store(convert(result, dtype), out, "unsafe")


def nanmean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """The mean of the elements that are not NaN."""
    x = convert(a)
    if x.dtype.kind not in "fc":
        return _moments.mean(x, axis, dtype, out, keepdims, where=where)
    x = _for_moment(x, dtype, out, where)
    return _delivered(core.nanmean(x, reduced_axes(axis, x), keepdims), dtype, out)


def _spread(
    root: bool,
    a: ArrayLike,
    axis: Axes,
    dtype: DTypeLike,
    out: Any,
    ddof: float,
    keepdims: bool,
    where: ArrayLike,
    centre: ArrayLike | None,
) -> ndarray:
    x = convert(a)
    if x.dtype.kind not in "fc":
        return _moments.spread(root, x, axis, dtype, out, ddof, keepdims, where, centre)
    x = _for_moment(x, dtype, out, where)
    if centre is None:
        result = (core.nanstd if root else core.nanvar)(x, reduced_axes(axis, x), ddof, keepdims)
    else:
        numbers = ~core.isnan(x)
        result = _moments.spread(root, x, axis, None, None, ddof, keepdims, numbers, centre)
        counts = core.count_nonzero(numbers, all_axes(axis, x.ndim), keepdims)
        result = core.where(counts > ddof, result, math.nan)
    return _delivered(result, dtype, out)


def nanvar(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float | None = None,
) -> ndarray:
    """The variance of the elements that are not NaN."""
    lost = _moments.degrees_lost(ddof, correction)
    return _spread(False, a, axis, dtype, out, lost, keepdims, where, mean)


def nanstd(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike | None = None,
    correction: float | None = None,
) -> ndarray:
    """The standard deviation of the elements that are not NaN."""
    lost = _moments.degrees_lost(ddof, correction)
    return _spread(True, a, axis, dtype, out, lost, keepdims, where, mean)
