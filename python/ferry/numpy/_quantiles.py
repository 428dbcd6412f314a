"""Medians, quantiles and percentiles. `overwrite_input` is only a hint: the input is kept."""

from __future__ import annotations

import math
from typing import Any

import numpy
from numpy.typing import NDArray

from .._typing import Axes
from ._averages import weights_along
from ._base import (
    FLOAT64,
    ArrayLike,
    DType,
    all_axes,
    as_result,
    convert,
    core,
    implied,
    is_weak,
    ndarray,
    on_host,
    store,
)
from ._reductions import as_rows, count_of, reduced_shape
from ._sorting import sort

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# In the order of fy_quantile_method.
_METHODS = (
    *("linear", "lower", "higher", "nearest", "midpoint"),
    *("inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf"),
    *("hazen", "weibull", "median_unbiased", "normal_unbiased"),
)
_PICKING = ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")


def _float_type(x: ndarray) -> DType:
    return implied(FLOAT64, x) if x.dtype.kind in "biu" else x.dtype


def _complex_median(rows: ndarray, skip_nan: bool) -> ndarray:
    if rows.shape[-1] == 0:
        return core.mean(rows, -1, False)
    ordered = sort(rows)
    counts = core.count_nonzero(~core.isnan(rows), -1, True)
    middles = core.take_along_axis(
        ordered, core.concat(((counts - 1) // 2, counts // 2), -1), -1, 1
    )
    result, last = core.mean(middles, -1, False), ordered[..., -1]
    return result if skip_nan else core.where(core.isnan(last), last, result)


def _median(a: ArrayLike, axis: Axes, out: Any, keepdims: bool, skip_nan: bool) -> ndarray:
    x = convert(a)
    axes = all_axes(axis, x.ndim)
    if x.dtype.kind != "c":
        return store(core.median(x, axes, _float_type(x), keepdims, skip_nan), out, "unsafe")
    result = _complex_median(as_rows(x, axes), skip_nan)
    return store(core.reshape(result, reduced_shape(x, axes, keepdims)), out, "unsafe")


def median(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> ndarray:
    """The middle element, or the mean of the middle two."""
    return _median(a, axis, out, keepdims, False)


def nanmedian(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> ndarray:
    """The median of the elements that are not NaN."""
    return _median(a, axis, out, keepdims, True)


def _weighted(
    x: ndarray, weights: ndarray, fractions: NDArray[Any], axes: tuple[int, ...], skip_nan: bool
) -> ndarray:
    """For each fraction, the first element at which the sorted weights add up to it."""
    rows = as_rows(x, axes)
    amounts = core.astype(as_rows(core.broadcast_to(weights, x.shape), axes), implied(FLOAT64, x))
    if not (core.isfinite(amounts) & (amounts >= 0)).all():
        raise ValueError("quantile: the weights must be finite and not negative")
    if not amounts.any(-1).all():
        raise ValueError("quantile: the weights of a slice are all zero")
    if skip_nan:
        amounts = core.where(core.isnan(rows), 0, amounts)
    order = core.argsort(rows, -1, False)
    sums = core.cumulative_sum(core.take_along_axis(amounts, order, -1, 0), -1, False)
    shares = sums / sums[..., -1:]
    if fractions.dtype.kind == "f":
        shares = core.astype(shares, implied(fractions.dtype, x))
    wanted = convert(fractions.reshape(-1, *(1,) * rows.ndim), shares.dtype, x)
    ranks = core.count_nonzero((shares < wanted) | (shares == 0), -1, True)
    places = core.take_along_axis(order[None], ranks, -1, 1)
    found = core.take_along_axis(rows[None], places, -1, 0)[..., 0]
    if skip_nan or x.dtype.kind != "f":
        return found
    return core.where(core.isnan(rows).any(-1), math.nan, found)


def _quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes,
    out: Any,
    method: str,
    keepdims: bool,
    weights: ArrayLike | None,
    *,
    skip_nan: bool,
    whole: int,
) -> ndarray:
    x, given = convert(a), on_host(q)
    if "c" in (x.dtype.kind, given.dtype.kind):
        raise TypeError("quantile: complex numbers have no order")
    if method not in _METHODS:
        raise ValueError(f"quantile: the method is one of {', '.join(_METHODS)}, not {method!r}")
    if not ((given >= 0) & (given <= whole)).all():
        raise ValueError(f"{'quantile' if whole == 1 else 'percentile'}: q is from 0 to {whole}")
    if given.ndim > 2:
        raise ValueError(f"quantile: q has at most two axes, not shape {given.shape}")
    fractions = given if whole == 1 else numpy.asarray(given / whole)
    axes = all_axes(axis, x.ndim)
    if weights is not None and method != "inverted_cdf":
        raise ValueError(f"quantile: weights need the method 'inverted_cdf', not {method!r}")
    if weights is not None and count_of(x, axes):
        result = _weighted(x, weights_along(weights, x, axis), fractions, axes, skip_nan)
    else:
        if method == "linear" and fractions.dtype.kind != "f":
            method = "lower"  # at either end, where NumPy keeps the type
        dtype = None if method in _PICKING else _float_type(x)
        if dtype is not None and not is_weak(q):
            dtype = implied(numpy.result_type(x.dtype, fractions.dtype, numpy.float16), x)
        listed = fractions.astype(float).tobytes()
        result = core.quantile(x, listed, axes, _METHODS.index(method), dtype, False, skip_nan)
    shape = fractions.shape + reduced_shape(x, axes, keepdims)
    return store(as_result(core.reshape(result, shape)), out)


def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> ndarray:
    """The values below which the fractions `q` of the elements lie."""
    return _quantile(a, q, axis, out, method, keepdims, weights, skip_nan=False, whole=1)


def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> ndarray:
    """The values below which `q` percent of the elements lie."""
    return _quantile(a, q, axis, out, method, keepdims, weights, skip_nan=False, whole=100)


def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> ndarray:
    """The quantiles of the elements that are not NaN."""
    return _quantile(a, q, axis, out, method, keepdims, weights, skip_nan=True, whole=1)


def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> ndarray:
    """The percentiles of the elements that are not NaN."""
    return _quantile(a, q, axis, out, method, keepdims, weights, skip_nan=True, whole=100)
