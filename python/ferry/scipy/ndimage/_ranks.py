"""Minimum, maximum, median and rank filters."""

from __future__ import annotations

import operator
from collections.abc import Callable

from ..._typing import Axes
from ...numpy._base import ArrayLike, core, ndarray
from ._footprints import box, extreme, run, window_of
from ._support import ByAxis, Modes, Output, check_origin, deliver, real_image, result_type

__all__ = [
    "maximum_filter",
    "maximum_filter1d",
    "median_filter",
    "minimum_filter",
    "minimum_filter1d",
    "percentile_filter",
    "rank_filter",
]


def _extreme(
    function: str,
    input: ArrayLike,
    size: ByAxis | None,
    footprint: ArrayLike | None,
    output: Output,
    mode: Modes,
    cval: float,
    origin: ByAxis,
    axes: Axes,
) -> ndarray:
    x = real_image(function, input)
    window = window_of(function, x, size, footprint, None, origin, mode, axes)
    return extreme(function, function, x, window, cval, output)


def _extreme_1d(
    function: str,
    input: ArrayLike,
    size: int,
    axis: int,
    output: Output,
    mode: str,
    cval: float,
    origin: int,
) -> ndarray:
    x = real_image(function, input)
    if operator.index(size) < 1:
        raise RuntimeError(f"{function}: the size must be positive, not {size}")
    check_origin(function, origin, size)
    window = box(function, x, size, origin, mode, operator.index(axis))
    return extreme(function, function.removesuffix("1d"), x, window, cval, output)


def _ranked(
    function: str,
    rank_among: Callable[[int], int],
    input: ArrayLike,
    size: ByAxis | None,
    footprint: ArrayLike | None,
    output: Output,
    mode: Modes,
    cval: float,
    origin: ByAxis,
    axes: Axes,
) -> ndarray:
    x = real_image(function, input)
    window = window_of(function, x, size, footprint, None, origin, mode, axes, ranks=True)
    taps = window.taps()
    rank = rank_among(taps)
    if min(window.sides) < 1 or not -taps <= rank < taps:
        raise RuntimeError(f"{function}: a window of {window.sides} has no rank {rank}")
    dtype = result_type(function, x, output)
    result = run(function, core.rank_filter, x, window, window.spatial_axes(), cval, dtype, rank)
    return deliver(function, result, output)


def minimum_filter(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The least value in each window, or NaN if it holds one."""
    return _extreme("minimum_filter", input, size, footprint, output, mode, cval, origin, axes)


def minimum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> ndarray:
    """The least of `size` neighbours along one axis."""
    return _extreme_1d("minimum_filter1d", input, size, axis, output, mode, cval, origin)


def maximum_filter(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The greatest value in each window, or NaN if it holds one."""
    return _extreme("maximum_filter", input, size, footprint, output, mode, cval, origin, axes)


def maximum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> ndarray:
    """The greatest of `size` neighbours along one axis."""
    return _extreme_1d("maximum_filter1d", input, size, axis, output, mode, cval, origin)


def rank_filter(
    input: ArrayLike,
    rank: int,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """Element `rank` of each window's values in ascending order, where NaN comes last."""
    return _ranked(
        "rank_filter",
        lambda _: operator.index(rank),
        input,
        size,
        footprint,
        output,
        mode,
        cval,
        origin,
        axes,
    )


def median_filter(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The middle value of each window; of two, the greater."""
    return _ranked(
        "median_filter",
        lambda taps: taps // 2,
        input,
        size,
        footprint,
        output,
        mode,
        cval,
        origin,
        axes,
    )


def percentile_filter(
    input: ArrayLike,
    percentile: float,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The value that lies this many hundredths of the way through each sorted window."""
    if not -100 <= percentile <= 100:
        raise RuntimeError(f"percentile_filter: {percentile} is not from -100 to 100")
    share = percentile + 100.0 if percentile < 0 else float(percentile)

    def rank_among(taps: int) -> int:
        return min(int(taps * share / 100), taps - 1)

    return _ranked(
        "percentile_filter", rank_among, input, size, footprint, output, mode, cval, origin, axes
    )
