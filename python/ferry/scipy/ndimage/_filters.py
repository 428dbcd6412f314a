"""Linear filters: correlation and smoothing."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Sequence
from typing import Any

import numpy

from ..._core import Array
from ..._typing import Axes
from ...numpy._base import (
    ArrayLike,
    DType,
    all_axes,
    convert,
    convert_all,
    core,
    ndarray,
    one_axis,
)
from ._linear import (
    Filter,
    Reals,
    Step,
    by_lists,
    by_parts,
    doubles,
    each_axis,
    separable,
    sparing,
)
from ._support import ByAxis, Modes, Output, along, borders, by_axis, check_origin, spanned

__all__ = [
    "convolve",
    "convolve1d",
    "correlate",
    "correlate1d",
    "gaussian_filter",
    "gaussian_filter1d",
    "uniform_filter",
    "uniform_filter1d",
]

# A Gaussian that is no wider leaves its axis alone.
_NARROWEST = 1e-15


def _densely(function: str, weights: ndarray, border: int, origins: Sequence[int]) -> Filter:
    """`weights` has an axis for each of the image's."""
    if weights.ndim == 0:
        on_vector = _densely(function, weights[None], border, [0])
        return lambda x, constant, dtype: on_vector(x[None], constant, dtype).reshape(())
    axes = spanned([axis for axis, size in enumerate(weights.shape) if size > 1], weights.ndim)
    window = weights.reshape([weights.shape[axis] for axis in axes])
    origin = [origins[axis] for axis in axes]

    def apply(x: ndarray, constant: float, dtype: DType) -> ndarray:
        return along(
            function,
            x,
            axes,
            lambda y, last: core.correlate(y, window, [border], constant, origin, last, dtype),
        )

    return sparing(apply, dict(enumerate(weights.shape)))


def _real_weights(weights: Any, flips: bool) -> list[Any]:
    """The real parts, and any imaginary ones, which a correlation negates."""
    if weights.dtype.kind != "c":
        return [weights]
    return [weights.real, weights.imag if flips else -weights.imag]


def _flipped(origin: int, size: int) -> int:
    return size % 2 - 1 - origin


def _correlate(
    function: str,
    input: ArrayLike,
    weights: ArrayLike,
    output: Output,
    mode: str,
    cval: complex,
    origin: ByAxis,
    axes: Axes,
) -> ndarray:
    x, window = convert_all(input, weights)
    flips = function.startswith("convolve")
    chosen = all_axes(axes, x.ndim)
    if window.ndim != len(chosen) or window.size == 0:
        raise RuntimeError(
            f"{function}: weights of shape {window.shape} make no window over {len(chosen)} axes"
        )
    if not isinstance(mode, str):
        raise RuntimeError(f"{function}: one mode must serve all the axes, not {mode!r}")
    # As in SciPy, the order of `axes` is that of the origins only, and only if it leaves some out.
    given = by_axis(function, "origin", origin, len(chosen))
    placed = dict(zip(chosen if len(chosen) < x.ndim else range(x.ndim), given, strict=True))
    sizes = dict(zip(sorted(chosen), window.shape, strict=True))
    window = window.reshape([sizes.get(axis, 1) for axis in range(x.ndim)])
    origins = [check_origin(function, placed.get(a, 0), n) for a, n in enumerate(window.shape)]
    if flips:
        window = window[(slice(None, None, -1),) * x.ndim]
        origins = list(map(_flipped, origins, window.shape))
    (border,) = borders(function, mode, 1)
    filters = [_densely(function, part, border, origins) for part in _real_weights(window, flips)]
    return by_parts(function, x, output, cval, *filters)


def correlate(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The sum of each pixel's window times the weights, of which up to three axes exceed 1."""
    return _correlate("correlate", input, weights, output, mode, cval, origin, axes)


def convolve(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """`correlate` with the weights turned round."""
    return _correlate("convolve", input, weights, output, mode, cval, origin, axes)


def _correlate1d(
    function: str,
    input: ArrayLike,
    weights: ArrayLike,
    axis: int,
    output: Output,
    mode: str,
    cval: complex,
    origin: int,
) -> ndarray:
    if isinstance(weights, Array):
        return _correlate(function, input, weights, output, mode, cval, origin, axis)
    x, line = convert(input), numpy.asarray(weights)
    flips = function == "convolve1d"
    if line.ndim != 1 or line.size == 0:
        raise RuntimeError(f"{function}: weights of shape {line.shape} are no list of weights")
    check_origin(function, origin, line.size)
    if flips:
        line, origin = line[::-1], _flipped(origin, line.size)
    axis, (border,) = one_axis(axis, x.ndim), borders(function, mode, 1)
    steps = [Step(axis, part, border, origin, line.size) for part in _real_weights(line, flips)]
    return by_parts(function, x, output, cval, *(by_lists(function, [step]) for step in steps))


def correlate1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> ndarray:
    """The sum of each pixel's neighbours along one axis times the weights."""
    return _correlate1d("correlate1d", input, weights, axis, output, mode, cval, origin)


def convolve1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> ndarray:
    """`correlate1d` with the weights turned round."""
    return _correlate1d("convolve1d", input, weights, axis, output, mode, cval, origin)


def gaussian_steps(
    function: str,
    axes: Sequence[int],
    sigma: Reals,
    order: ByAxis,
    mode: Modes,
    truncate: float = 4.0,
    radius: Any = None,
) -> list[Step]:
    """Their values are a sigma, an order and a radius."""
    steps = []
    lists = {"sigma": sigma, "order": order, "radius": radius}
    for axis, border, width, derivative, reach in each_axis(function, axes, mode, **lists):
        if float(width) > _NARROWEST:
            reach = int(truncate * float(width) + 0.5) if reach is None else reach
            if not isinstance(reach, numbers.Integral) or int(reach) < 0:
                raise ValueError(f"{function}: the radius {reach} is negative or no integer")
            steps.append(Step(axis, (float(width), derivative, reach), border, 0, int(reach)))
    return steps


def _gaussian(x: ndarray, values: Sequence[Any], *shared: Any) -> ndarray:
    sigmas, orders, radii = zip(*values, strict=True)
    return core.gaussian_filter(x, doubles(sigmas), orders, radii, *shared)


def gaussian_filter(
    input: ArrayLike,
    sigma: Reals,
    order: ByAxis = 0,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Sequence[int | None] | None = None,
    axes: Axes = None,
) -> ndarray:
    """Smooths by a Gaussian, or takes its derivatives of the given orders."""
    function, x = "gaussian_filter", convert(input)
    steps = gaussian_steps(function, all_axes(axes, x.ndim), sigma, order, mode, truncate, radius)
    return by_parts(function, x, output, cval, separable(function, steps, _gaussian, (0, 0, 0)))


def gaussian_filter1d(
    input: ArrayLike,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> ndarray:
    """`gaussian_filter` along one axis."""
    if not 0 < float(sigma) < math.inf:
        raise ValueError(f"gaussian_filter1d: sigma is {sigma}, but must be positive and finite")
    return gaussian_filter(
        input, sigma, order, output, mode, cval, truncate, radius=radius, axes=axis
    )


def uniform_filter(
    input: ArrayLike,
    size: ByAxis = 3,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The mean of each pixel's window."""
    function, x = "uniform_filter", convert(input)
    lists = each_axis(function, all_axes(axes, x.ndim), mode, size=size, origin=origin)
    steps = [
        Step(axis, int(length), border, check_origin(function, shift, int(length)), int(length))
        for axis, border, length, shift in lists
        if length > 1
    ]
    return by_parts(function, x, output, cval, separable(function, steps, core.uniform_filter, 1))


def uniform_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> ndarray:
    """`uniform_filter` along one axis."""
    if operator.index(size) < 1:
        raise RuntimeError(f"uniform_filter1d: size is {size}, but must be at least 1")
    check_origin("uniform_filter1d", origin, size)
    return uniform_filter(input, size, output, mode, cval, origin, axes=axis)
