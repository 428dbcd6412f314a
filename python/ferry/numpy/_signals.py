"""Convolution, interpolation and windows, along one axis."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy

from .. import _core
from ._base import (
    FLOAT64,
    INT64,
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
# From this many taps, and as many results, three transforms cost less than the sums.
_LEAST_FOR_TRANSFORMS = 1024
# The side of the square blocks in which integers are multiplied.
_BLOCK = 128


def _is_finite(x: ndarray) -> bool:
    return bool(core.all(core.isfinite(x), None, False))


def _by_convolution(x: ndarray, taps: ndarray, margin: int) -> ndarray:
    def of(first: ndarray, second: ndarray) -> ndarray:
        return core.conv1d(
            first[None], second[None, None], None, (), (margin,), (), 1, False, False
        )[0]

    if x.dtype.kind != "c":
        return of(x, taps)
    real = of(x.real, taps.real) - of(x.imag, taps.imag)
    return core.make_complex(real, of(x.real, taps.imag) + of(x.imag, taps.real))


def _by_transforms(x: ndarray, taps: ndarray) -> ndarray:
    points = min(odd << ((x.size - 1) // odd).bit_length() for odd in (1, 3, 5, 9, 15))
    forward, back = (core.fft, core.ifft) if x.dtype.kind == "c" else (core.rfft, core.irfft)
    first, second = (forward(doubled(each), points, 0, 0) for each in (x, taps[::-1]))
    return core.astype(back(first * second, points, 0, 0)[taps.size - 1 : x.size], x.dtype)


def _by_products(x: ndarray, taps: ndarray) -> ndarray:
    """Exact: the signal is cut into rows, which meet blocks of the taps' Toeplitz matrix."""
    side, count = min(taps.size, _BLOCK), x.size - taps.size + 1
    rows, blocks = -(-count // side), 1 - (1 - taps.size) // side
    table = core.pad_constant(x, (0,), ((rows + blocks - 1) * side - x.size,), 0)
    table = core.reshape(table, (-1, side))
    padded = core.pad_constant(taps, (side,), (blocks * side - taps.size,), 0)
    steps = wrap(core.arange_int(_core.device_of(x), INT64, 0, side, 1))
    total = None
    for block in range(blocks):
        places = steps[:, None] - steps + (block + 1) * side
        product = table[block : block + rows] @ padded[places]
        total = product if total is None else total + product
    return core.reshape(total, (-1,))[:count]


def _tap_by_tap(x: ndarray, taps: ndarray) -> ndarray:
    """The full correlation without padding, whose zeros would turn an infinite tap into NaN."""
    total = wrap(core.zeros(_core.device_of(x), x.dtype, (x.size + taps.size - 1,)))
    for start, tap in enumerate(taps[::-1]):
        total[start : start + x.size] += x * tap
    return total


def _correlated(x: ndarray, taps: ndarray, mode: str | int) -> ndarray:
    """result[k] = sum(x[k + j] * taps[j]), for taps that are no more than the signal."""
    if not isinstance(mode, str | int):
        raise TypeError(f"mode must be one of {_MODES}, not {mode!r}")
    if mode not in (*_MODES, 0, 1, 2):
        raise ValueError(f"mode must be one of {_MODES}, not {mode!r}")
    reach = taps.size - 1
    margins = ((0, 0), (taps.size // 2, reach // 2), (reach, reach))
    before, after = margins[_MODES.index(mode) if isinstance(mode, str) else mode]
    padded = core.pad_constant(x, (before,), (after,), 0) if before else x
    if x.dtype.kind not in "fc":
        return _by_products(padded, taps)
    if before and not _is_finite(taps):
        return _tap_by_tap(x, taps)[reach - before : x.size + after]
    # A transform would spread one NaN over the whole result.
    long = min(taps.size, padded.size - reach) >= _LEAST_FOR_TRANSFORMS
    if long and _is_finite(result := _by_transforms(padded, taps)):
        return result
    return _by_convolution(x, taps, before)[: padded.size - reach]


def _vectors(name: str, arrays: Sequence[ndarray]) -> Sequence[ndarray]:
    if any(x.ndim != 1 or x.size == 0 for x in arrays):
        raise ValueError(
            f"{name}: shapes {[x.shape for x in arrays]} are not vectors with elements"
        )
    return arrays


def convolve(a: ArrayLike, v: ArrayLike, mode: str | int = "full") -> ndarray:
    """The convolution of two vectors: "full", the "same" length as the longer, or "valid"."""
    x, y = _vectors("convolve", [each if each.ndim else flat(each) for each in operands_of(a, v)])
    return _correlated(x, y[::-1], mode) if x.size >= y.size else _correlated(y, x[::-1], mode)


def correlate(a: ArrayLike, v: ArrayLike, mode: str | int = "valid") -> ndarray:
    """The sums of a[n + k] * conj(v[n]) over n, with the modes of convolve."""
    x, y = _vectors("correlate", operands_of(a, v))
    if x.size >= y.size:
        return _correlated(x, conjugated(y), mode)
    return core.copy(_correlated(conjugated(y), x, mode)[::-1])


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
