"""Counting into bins. The host lays out equal bins, from the extremes that the device finds."""

from __future__ import annotations

import builtins
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy

from ._base import (
    FLOAT64,
    INT64,
    ArrayLike,
    cast_to,
    convert,
    convert_all,
    core,
    first_array,
    implied,
    inexact,
    ndarray,
    on_host,
    promote,
)
from ._quantiles import percentile

__all__ = ["bincount", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]

_Range: TypeAlias = "Sequence[Any] | ndarray | None"


def bincount(x: ArrayLike, /, weights: ArrayLike | None = None, minlength: int = 0) -> ndarray:
    """How often each number from 0 up occurs, or the sum of its weights."""
    is_empty_list = isinstance(x, list | tuple) and not x
    numbers = convert(x, INT64 if is_empty_list else None, first_array((weights,)))
    if numbers.ndim != 1:
        raise ValueError(f"bincount: x must have one axis, not shape {numbers.shape}")
    amounts = None if weights is None else convert(weights, None, numbers)
    if amounts is not None:
        if amounts.dtype.kind == "c":
            raise TypeError("bincount: the weights must be real")
        # NumPy gives integers when there is nothing to weigh.
        amounts = cast_to(amounts, implied(FLOAT64, numbers) if numbers.size else INT64)
    return core.bincount(numbers, amounts, operator.index(minlength))


def _extent(x: ndarray) -> float:
    return float(x.max().item() - x.min().item())


def _interquartile_width(x: ndarray, ends: Any) -> float:
    lower, upper = percentile(x, [25, 75]).tolist()
    return float(2 * (upper - lower) * x.size ** (-1 / 3))


def _automatic_width(x: ndarray, ends: Any) -> float:
    robust = max(_interquartile_width(x, ends), _WIDTHS["sqrt"](x, ends) / 2)
    return min(robust, _WIDTHS["sturges"](x, ends))


def _skewed_width(x: ndarray, ends: Any) -> float:
    n, spread = x.size, float(x.std())
    if n <= 2 or spread == 0:
        return 0
    skewness = float((((x - x.mean()) / spread) ** 3).mean())
    usual = math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return _extent(x) / (1 + math.log2(n) + math.log2(1 + abs(skewness) / usual))


def _cross_validated_width(x: ndarray, ends: Any) -> float:
    def risk(bins: int) -> float:
        shares = histogram(x, bins, ends)[0] / x.size
        return (2 - (x.size + 1) * float((shares * shares).sum())) * bins

    extent = _extent(x)
    return extent and extent / min(range(1, max(100, math.isqrt(x.size)) + 1), key=risk)


# Each takes at least one element, and the ends of the bins.
_WIDTHS: dict[str, Callable[[ndarray, Any], float]] = {
    "auto": _automatic_width,
    "doane": _skewed_width,
    "fd": _interquartile_width,
    "rice": lambda x, ends: _extent(x) / (2 * x.size ** (1 / 3)),
    "scott": lambda x, ends: (24 * math.sqrt(math.pi) / x.size) ** (1 / 3) * float(x.std()),
    "sqrt": lambda x, ends: _extent(x) / math.sqrt(x.size),
    "stone": _cross_validated_width,
    "sturges": lambda x, ends: _extent(x) / (math.log2(x.size) + 1),
}


def _ends(x: ndarray, given: _Range) -> tuple[Any, Any]:
    """The outer edges as host numbers, of the types from which NumPy would compute the rest."""
    if given is not None:
        low, high = (on_host(end)[()] if isinstance(end, ndarray) else end for end in given)
    else:
        low, high = on_host(core.stack((x.min(), x.max()), 0)) if x.size else (0, 1)
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise ValueError(f"histogram: the range from {low} to {high} descends or is not finite")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _estimated_bins(name: str, x: ndarray, ends: tuple[Any, Any], is_cut: bool) -> int:
    if name not in _WIDTHS:
        raise ValueError(f"histogram: the estimator is one of {', '.join(_WIDTHS)}, not {name!r}")
    if is_cut:
        x = x[(x >= ends[0]) & (x <= ends[1])]
    width = _WIDTHS[name](x, ends) if x.size else 0
    if width and x.dtype.kind in "iu":
        width = max(width, 1)
    return math.ceil((float(ends[1]) - float(ends[0])) / width) if width else 1


def _is_count(bins: object) -> bool:
    return not isinstance(bins, list | tuple | range) and getattr(bins, "ndim", 0) == 0


def _given_edges(bins: Any, x: ndarray) -> ndarray:
    edges = convert(bins, None, x)
    if edges.ndim != 1 or (edges[1:] < edges[:-1]).any():
        raise ValueError("histogram: the edges must be a vector that does not descend")
    return edges


def _edges(x: ndarray, bins: Any, given: _Range, has_weights: bool) -> ndarray:
    if not _is_count(bins):
        return _given_edges(bins, x)
    ends = _ends(x, given)
    if isinstance(bins, str):
        if has_weights:
            raise TypeError("histogram: no estimator of the bins takes weights")
        bins = _estimated_bins(bins, x, ends, given is not None)
    no_elements = numpy.empty(0, x.dtype)
    return convert(numpy.histogram_bin_edges(no_elements, operator.index(bins), ends), None, x)


def _samples(a: ArrayLike, weights: ArrayLike | None, bins: object) -> tuple[ndarray, Any]:
    x = convert(a, None, first_array((weights, bins)))
    if x.dtype.kind == "c":
        raise TypeError("histogram: complex numbers have no order")
    amounts = None if weights is None else convert(weights, None, x)
    if amounts is not None and amounts.shape != x.shape:
        raise ValueError(f"histogram: the weights have shape {amounts.shape}, not {x.shape}")
    # NumPy lays out no edges for these two.
    return convert(x, {"bool": "uint8", "bfloat16": "float32"}.get(x.dtype.name)), amounts


def _bin_numbers(x: ndarray, edges: ndarray) -> ndarray:
    """From 1, with 0 for what lies below the edges and their count for NaN and what lies above."""
    return core.searchsorted(edges[:-1], x, None, True) + ~(x <= edges[-1])


def histogram_bin_edges(
    a: ArrayLike, bins: ArrayLike | str = 10, range: _Range = None, weights: ArrayLike | None = None
) -> ndarray:
    """The edges that histogram would use."""
    return _edges(_samples(a, weights, bins)[0], bins, range, weights is not None)


def histogram(
    a: ArrayLike,
    bins: ArrayLike | str = 10,
    range: _Range = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[ndarray, ndarray]:
    """The count or weight in each bin, and the edges. `bins` is a count, edges or an estimator."""
    x, amounts = _samples(a, weights, bins)
    edges = _edges(x, bins, range, weights is not None)
    if amounts is None:
        counts = core.histogram_by_edges(x, edges)
    else:
        sums = core.bincount(_bin_numbers(x, edges), amounts, edges.size + 1)
        counts = core.astype(sums[1:-1], amounts.dtype)
    if density:
        counts = counts / convert(edges[1:] - edges[:-1], float) / counts.sum()
    return counts, edges


def _axis_edges(x: ndarray, bins: Any, given: _Range) -> ndarray:
    if not _is_count(bins):
        return _given_edges(bins, x)
    if operator.index(bins) < 1:
        raise ValueError(f"histogram: an axis needs at least one bin, not {bins}")
    return convert(numpy.linspace(*_ends(x, given), operator.index(bins) + 1), None, x)


def _coordinates(sample: ArrayLike) -> list[ndarray]:
    if isinstance(sample, list | tuple) and not all(map(_is_count, sample)):
        columns = promote(*sample)
    else:
        points = convert(sample)
        columns = list(points.T) if points.ndim == 2 else [points]
    if not columns or any(x.ndim != 1 or x.shape != columns[0].shape for x in columns):
        raise ValueError("histogramdd: the coordinates must be vectors of one length")
    return columns


def histogramdd(
    sample: ArrayLike,
    bins: Any = 10,
    range: _Range = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[ndarray, list[ndarray]]:
    """The same for points, which are the rows of an array or a list of their coordinates."""
    columns = _coordinates(sample)
    rank = len(columns)
    bins = [bins] * rank if _is_count(bins) else bins
    ranges = [None] * rank if range is None else range
    if len(bins) != rank or len(ranges) != rank:
        raise ValueError(f"histogramdd: bins and range must have an entry for each of {rank} axes")
    edges = list(map(_axis_edges, columns, bins, ranges))
    shape = [each.size + 1 for each in edges]
    if math.prod(shape) >= 2**63:
        raise ValueError("histogramdd: no array has so many bins")
    cells = _bin_numbers(columns[0], edges[0])
    for axis in builtins.range(1, rank):
        cells = cells * shape[axis] + _bin_numbers(columns[axis], edges[axis])
    counts = inexact(bincount(cells, weights, math.prod(shape)))
    counts = core.copy(core.reshape(counts, shape)[(slice(1, -1),) * rank])
    if density:
        counts = counts / counts.sum()
        for axis, each in enumerate(edges):
            counts = counts / core.reshape(each[1:] - each[:-1], [-1] + [1] * (rank - 1 - axis))
    return counts, edges


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: _Range = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[ndarray, ndarray, ndarray]:
    """The same for points in a plane, with the edges along `x` and along `y`."""
    if not _is_count(bins) and len(bins) != 2:
        bins = [bins, bins]
    counts, edges = histogramdd(convert_all(x, y), bins, range, density, weights)
    return counts, edges[0], edges[1]
