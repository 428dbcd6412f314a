"""Means, variances and standard deviations. Plain calls take the short way of _reductions."""

from __future__ import annotations

from typing import Any

import numpy

from .._typing import Axes
from ._base import (
    FLOAT32,
    FLOAT64,
    ArrayLike,
    DTypeLike,
    all_axes,
    as_dtype,
    cast_to,
    convert,
    core,
    implied,
    inexact,
    ndarray,
    store,
)
from ._reductions import REFUSALS, count_of, mask_of, sum

__all__ = ["mean", "std", "var"]


def _divided(sums: ndarray, counts: ndarray | float) -> ndarray:
    """The quotients in the type of the sums, as NumPy gives them even for integers."""
    wide = core.astype(sums, FLOAT32) if sums.dtype.char == "e" else inexact(sums)
    if isinstance(counts, ndarray):
        counts = core.astype(counts, wide.real.dtype)
    return cast_to(core.divide(wide, counts), sums.dtype)


def mean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """The arithmetic mean. Bools and integers give the default float."""
    if type(a) is ndarray and dtype is out is None and where is True:
        try:
            return core.mean(inexact(a), axis, keepdims)
        except REFUSALS:
            pass
    x = convert(a)
    x = inexact(x) if dtype is None else cast_to(x, as_dtype(dtype, x))
    axes = all_axes(axis, x.ndim)
    if where is True and x.dtype.kind in "fc":
        return store(core.mean(x, axes, keepdims), out, "unsafe")
    sums = sum(x, axes, FLOAT32 if x.dtype.char == "e" else x.dtype, None, keepdims, None, where)
    counts = core.count_nonzero(mask_of(where, x), axes, keepdims)
    return store(cast_to(_divided(sums, counts), x.dtype), out, "unsafe")


def degrees_lost(ddof: float, correction: float | None) -> float:
    """One number from its two names."""
    if correction is not None and ddof != 0:
        raise ValueError("give ddof or correction, not both")
    return ddof if correction is None else correction


def spread(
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
    """A variance or its root."""
    x = convert(a)
    axes = all_axes(axis, x.ndim)
    own = x.real.dtype if x.dtype.kind in "fc" else implied(FLOAT64, x)
    wanted = own if dtype is None else as_dtype(dtype, x)
    if wanted.kind in "fc":
        x = cast_to(x, implied(numpy.promote_types(x.dtype, wanted), x))
        if where is True and centre is None and ddof < count_of(x, axes):
            result = (core.std if root else core.var)(x, axes, ddof, keepdims)
            return store(cast_to(result, wanted), out, "unsafe")
    x = core.astype(x, FLOAT32) if x.dtype.char == "e" else x
    summed = wanted if wanted.kind in "biu" else None
    if centre is None:
        centre = mean(x, axes, summed, None, True, where=where)
    deviations = x - (centre if isinstance(centre, int | float) else convert(centre, None, x))
    squares = core.multiply(deviations, core.conj(deviations)).real
    counts = core.count_nonzero(mask_of(where, x), axes, keepdims)
    sums = sum(squares, axes, summed, None, keepdims, None, where)
    result = _divided(sums, core.maximum(inexact(counts) - float(ddof), 0))
    return store(cast_to(core.sqrt(inexact(result)) if root else result, wanted), out, "unsafe")


def var(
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
    """The mean squared deviation, over the count less `ddof`."""
    is_plain = dtype is out is mean is correction is None and where is True and ddof == 0
    if is_plain and type(a) is ndarray:
        try:
            return core.var(inexact(a), axis, 0, keepdims)
        except REFUSALS:
            pass
    return spread(False, a, axis, dtype, out, degrees_lost(ddof, correction), keepdims, where, mean)


def std(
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
    """The square root of the variance."""
    is_plain = dtype is out is mean is correction is None and where is True and ddof == 0
    if is_plain and type(a) is ndarray:
        try:
            return core.std(inexact(a), axis, 0, keepdims)
        except REFUSALS:
            pass
    return spread(True, a, axis, dtype, out, degrees_lost(ddof, correction), keepdims, where, mean)
