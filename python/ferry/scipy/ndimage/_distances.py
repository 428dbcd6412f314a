"""The Euclidean distance transform."""

from __future__ import annotations

from typing import Any

import numpy

from ... import _core, numpy as xp
from ..._core import Array
from ...numpy._base import FLOAT64, ArrayLike, DType, convert, implied, ndarray
from .._base import unsupported
from ._support import by_axis, deliver

__all__ = ["distance_transform_edt"]

_NAME = "distance_transform_edt"


def _check_output(
    name: str, output: Array | None, is_wanted: bool, shape: tuple[int, ...], dtype: DType
) -> None:
    if output is None:
        return
    if not isinstance(output, Array):
        raise TypeError(f"{_NAME}: {name} must be an array on a device")
    if not is_wanted:
        raise RuntimeError(f"{_NAME}: {name} is given, but return_{name} is false")
    if output.shape != shape or convert(output).dtype != dtype:
        raise RuntimeError(f"{_NAME}: {name} must be {dtype} and have the shape {shape}")


def _from_corner(x: ndarray, spacing: list[float]) -> ndarray:
    """SciPy measures an image that has no background from the place (-1, 0, ...)."""
    real = implied(FLOAT64, x)
    steps = numpy.ogrid[(slice(1, len(x) + 1), *map(slice, x.shape[1:]))]
    squares = [convert(numpy.square(n * s), real, x) for n, s in zip(steps, spacing, strict=True)]
    return convert(xp.sqrt(sum(squares[1:], squares[0])))


def distance_transform_edt(
    input: ArrayLike,
    sampling: Any = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Array | None = None,
    indices: Array | None = None,
) -> Any:
    """The distance from each element to the nearest that is 0, or that one's indices, or both."""
    x = convert(xp.atleast_1d(convert(input)))
    if x.ndim > 3:
        raise unsupported(_NAME, f"{x.ndim} axes; the most is 3")
    if not (return_distances or return_indices):
        raise RuntimeError(f"{_NAME}: return_distances and return_indices are both false")
    int32 = numpy.dtype("int32")
    _check_output("distances", distances, return_distances, x.shape, implied(FLOAT64, x))
    _check_output("indices", indices, return_indices, (x.ndim, *x.shape), int32)
    given = by_axis(_NAME, "sampling", 1 if sampling is None else sampling, x.ndim)
    spacing = [abs(float(each)) for each in given]
    transform = _core.distances_and_nearest if return_indices else _core.distances
    found, *nearest = map(convert, transform(x != 0, numpy.array(spacing).tobytes()))
    results = []
    if return_distances:
        results.append((xp.where(xp.isinf(found), _from_corner(x, spacing), found), distances))
    if return_indices:
        corner = convert([-1, 0, 0][: x.ndim], int32, x).reshape(-1, *[1] * x.ndim)
        results.append((xp.maximum(nearest[0], corner), indices))
    for result, output in results:
        deliver(_NAME, result, output)
    returned = tuple(result for result, output in results if output is None)
    return returned if len(returned) == 2 else returned[0] if returned else None
