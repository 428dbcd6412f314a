"""Power series, with the lowest power first."""

from __future__ import annotations

import operator

from .._base import ArrayLike, convert, convert_all, core, inexact, is_weak, ndarray
from .._polynomials import companion_with, powers_of
from .._products import flat
from .polyutils import as_series

__all__ = ["polycompanion", "polyval", "polyvalfromroots", "polyvander"]


def _series_at(x: ArrayLike, c: ArrayLike, tensor: bool) -> tuple[ArrayLike, ndarray]:
    """With `tensor`, each series along the first axis meets every point."""
    points, series = convert_all(x, c)
    series = inexact(series if series.ndim else flat(series))
    if tensor:
        series = core.reshape(series, series.shape + (1,) * points.ndim)
    return x if is_weak(x) else points, series


def polyval(x: ArrayLike, c: ArrayLike, tensor: bool = True) -> ndarray:
    """The values at `x` of the series whose coefficients lie along the first axis of `c`."""
    points, series = _series_at(x, c, tensor)
    total = series[-1] + points * 0  # type: ignore[operator]
    for coefficient in series[-2::-1]:
        total = total * points + coefficient
    return total


def polyvalfromroots(x: ArrayLike, r: ArrayLike, tensor: bool = True) -> ndarray:
    """The values at `x` of the monic polynomials whose roots lie along the first axis of `r`."""
    points, zeros = _series_at(x, r, tensor)
    differences = points - zeros
    if not tensor and getattr(points, "ndim", 0) >= zeros.ndim:
        raise ValueError("polyvalfromroots: without tensor, x needs fewer axes than r")
    return core.prod(differences, 0, False)


def polyvander(x: ArrayLike, deg: int) -> ndarray:
    """The powers from 0 to `deg` of each element, along a new last axis."""
    if operator.index(deg) < 0:
        raise ValueError(f"polyvander: the degree {deg} is negative")
    points = inexact(convert(x))
    return core.stack(powers_of(points if points.ndim else flat(points), deg), -1)


def polycompanion(c: ArrayLike) -> ndarray:
    """A matrix whose eigenvalues are the roots of the series."""
    (series,) = as_series([c])
    if series.size < 2:
        raise ValueError("polycompanion: a constant has no companion matrix")
    column = 0 - series[:-1] / series[-1]
    matrix = companion_with(column)
    matrix[:, -1] = column
    return matrix
