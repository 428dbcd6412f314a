"""Convolution, interpolation and windows, along one axis."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy

from .. import _core
from ._base import (
    FLOAT64,
    ArrayLike,
    as_dtype,
    cast_to,
    convert_all,
    core,
    implied,
    ndarray,
    wrap,
)
from ._products import conjugated, doubled, flat, operands_of

__all__ = [
    "bartlett",
    "blackman",
    "convolve",
    "correlate",
    "hamming",
    "hanning",
    "interp",
    "kaiser",
]

_MODES = ("valid", "same", "full")
# With fewer taps, floats keep the accuracy of NumPy's sums even where transforms would be faster.
_LEAST_FOR_TRANSFORMS = 1024
# Of fy_convolve_method.
_AUTO, _DIRECT = 0, 1


def _convolved(x: ndarray, taps: ndarray, mode: str | int) -> ndarray:
    """For taps that are no more than the signal."""
    if not isinstance(mode, str | int):
        raise TypeError(f"mode must be one of {_MODES}, not {mode!r}")
    if mode not in (*_MODES, 0, 1, 2):
        raise ValueError(f"mode must be one of {_MODES}, not {mode!r}")
    # fy_convolve_mode counts from the other end.
    part = 2 - (_MODES.index(mode) if isinstance(mode, str) else mode)
    if x.dtype.kind not in "fc":
        return core.convolve(x, taps, part, _AUTO, None)
    if taps.size < _LEAST_FOR_TRANSFORMS or _core.convolve_choice(x, taps, part) == _DIRECT:
        return core.convolve(x, taps, part, _DIRECT, None)
    return cast_to(core.convolve(doubled(x), doubled(taps), part, _AUTO, None), x.dtype)


def _vectors(name: str, arrays: Sequence[ndarray]) -> Sequence[ndarray]:
    if any(x.ndim != 1 or x.size == 0 for x in arrays):
        raise ValueError(
            f"{name}: shapes {[x.shape for x in arrays]} are not vectors with elements"
        )
    return arrays


def convolve(a: ArrayLike, v: ArrayLike, mode: str | int = "full") -> ndarray:
    """The convolution of two vectors: "full", the "same" length as the longer, or "valid"."""
    x, y = _vectors("convolve", [each if each.ndim else flat(each) for each in operands_of(a, v)])
    return _convolved(x, y, mode) if x.size >= y.size else _convolved(y, x, mode)


def correlate(a: ArrayLike, v: ArrayLike, mode: str | int = "valid") -> ndarray:
    """The sums of a[n + k] * conj(v[n]) over n, with the modes of convolve."""
    x, y = _vectors("correlate", operands_of(a, v))
    if x.size >= y.size:
        return _convolved(x, conjugated(y)[::-1], mode)
    return core.copy(_convolved(conjugated(y), x[::-1], mode)[::-1])


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: ArrayLike | None = None,
    right: ArrayLike | None = None,
    period: float | None = None,
) -> ndarray:
    """The broken line through the ascending points `xp` and their values `fp`, at each `x`."""
    if period is not None and period == 0:
        raise ValueError("interp: the period is 0")
    ends = [each for each in (left, right) if each is not None and period is None]
    queries, points, values, *beyond = convert_all(x, xp, fp, *ends)
    real = implied(FLOAT64, queries)
    dtype = numpy.promote_types(real, "c8") if values.dtype.kind == "c" else real
    if any(
        each.dtype.kind == "c" for each in (queries, points, *(beyond if dtype is real else ()))
    ):
        raise TypeError("interp: only the values may be complex")
    if queries.size == points.size == values.size == 0:
        return core.astype(queries, dtype)
    first = cast_to(beyond[0], dtype) if beyond and left is not None else None
    last = cast_to(beyond[-1], dtype) if beyond and right is not None else None
    table = cast_to(points, real), cast_to(values, dtype)
    return core.interp(cast_to(queries, real), *table, first, last, float(period or 0))


def _spread(count: float) -> ndarray:
    """`count` points from -1 to 1, or one at 0."""
    steps = wrap(
        core.arange(None, as_dtype(None), 1 - count, count if count >= 1 else 1 - count, 2)
    )
    return steps / float(count - 1) if count > 1 else steps


def bartlett(M: int) -> ndarray:
    """The triangular window of `M` points."""
    return 1 - abs(_spread(float(M)))


def hanning(M: int) -> ndarray:
    """The raised cosine window of `M` points."""
    return 0.5 + 0.5 * core.cos(math.pi * _spread(float(M)))


def hamming(M: int) -> ndarray:
    """The window of `M` points that is a cosine on a pedestal."""
    return 0.54 + 0.46 * core.cos(math.pi * _spread(float(M)))


def blackman(M: int) -> ndarray:
    """The window of `M` points that is three terms of a cosine series."""
    angles = math.pi * _spread(float(M))
    return 0.42 + 0.5 * core.cos(angles) + 0.08 * core.cos(2 * angles)


def kaiser(M: int, beta: float) -> ndarray:
    """The window of `M` points from the Bessel function I0, which narrows as `beta` grows."""
    places = _spread(float(M))
    return core.i0(float(beta) * core.sqrt(1 - places * places)) / float(numpy.i0(float(beta)))
