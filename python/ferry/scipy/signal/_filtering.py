"""Filters along an axis, trends, the analytic signal and medians."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy

from ... import _core
from ..._core import Array
from ...numpy._base import (
    INT64,
    ArrayLike,
    cast_to,
    convert,
    convert_all,
    core,
    implied,
    inexact,
    ndarray,
    on_host,
    one_axis,
    wrap,
)
from ...numpy._padding import pad
from .. import ndimage
from .._base import place_of, unsupported

__all__ = [
    "detrend",
    "filtfilt",
    "hilbert",
    "lfilter",
    "lfilter_zi",
    "medfilt",
    "medfilt2d",
    "sosfilt",
    "sosfilt_zi",
    "sosfiltfilt",
]


def _in_common(*values: Any) -> list[ndarray]:
    """On the device of the first array, as floats of one precision. Reals stay real."""
    arrays = convert_all(*values)
    dtype = numpy.result_type(*(x.dtype for x in arrays))
    dtype = implied(dtype if dtype.kind in "fc" else numpy.dtype(float), arrays[0])
    real = numpy.finfo(dtype).dtype
    return [cast_to(x, implied(dtype if x.dtype.kind == "c" else real, x)) for x in arrays]


def _vector(x: ndarray) -> ndarray:
    return x if x.ndim else x[None]


def _check_leading(function: str, a: ArrayLike) -> None:
    """Coefficients on a device are not read, as that would wait for it."""
    if not isinstance(a, Array) and (on_host(a).ravel()[:1] == 0).any():
        raise ValueError(f"{function}: a[0] must not be 0")


def _sections(function: str, given: ArrayLike, sos: ndarray) -> ndarray:
    rows = sos[None] if sos.ndim == 1 else sos
    if rows.ndim != 2 or rows.shape[1] != 6:
        raise ValueError(f"{function}: sos has shape {sos.shape}, but must be rows of 6")
    if not isinstance(given, Array) and (on_host(given)[..., 3] != 1).any():
        raise ValueError(f"{function}: sos[:, 3] must be all ones")
    return rows


def _filtered(
    function: str, coefficients: list[ndarray], x: ndarray, axis: int, states: list[ndarray]
) -> Any:
    rank = x.ndim + (function == "sosfilt")
    if states and states[0].ndim != rank:
        raise ValueError(f"{function}: zi has shape {states[0].shape}, but needs {rank} axes")
    initial = states[0] if states else None
    y, final = getattr(core, function)(*coefficients, x, one_axis(axis, x.ndim), initial)
    # Only the other axes of lfilter's state broadcast.
    exact = range(rank) if function == "sosfilt" else [axis]
    if states and any(states[0].shape[each] != final.shape[each] for each in exact):
        raise ValueError(f"{function}: zi has shape {states[0].shape}, not {final.shape}")
    return (y, final) if states else y


def lfilter(
    b: ArrayLike, a: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike | None = None
) -> Any:
    """`x` through the filter b / a along an axis. With a state `zi`, the final one as well."""
    _check_leading("lfilter", a)
    signal, above, below, *states = _in_common(x, b, a, *([] if zi is None else [zi]))
    return _filtered("lfilter", [_vector(above), _vector(below)], signal, axis, states)


def sosfilt(sos: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike | None = None) -> Any:
    """`x` through a cascade of second-order sections. With a state `zi`, the final one as well."""
    signal, rows, *states = _in_common(x, sos, *([] if zi is None else [zi]))
    return _filtered("sosfilt", [_sections("sosfilt", sos, rows)], signal, axis, states)


def _steady(b: ndarray, a: ndarray) -> tuple[ndarray, ndarray]:
    """The states and the outputs of filters, along the last axis, whose input has always been 1."""
    gain = b.sum(-1, keepdims=True) / a.sum(-1, keepdims=True)
    terms = (b - gain * a) / a[..., :1]
    return core.copy(terms[..., :0:-1].cumsum(-1)[..., ::-1]), gain


def lfilter_zi(b: ArrayLike, a: ArrayLike) -> ndarray:
    """The state of lfilter after an endless input of ones."""
    if not isinstance(a, Array):
        a = numpy.trim_zeros(numpy.atleast_1d(on_host(a)), "f")
        if numpy.sum(a) == 0:
            raise numpy.linalg.LinAlgError("lfilter_zi: a sums to 0, so no state is steady")
    above, below = map(_vector, _in_common(b, a))
    if above.ndim != 1 or below.ndim != 1:
        raise ValueError(f"lfilter_zi: shapes {above.shape} and {below.shape} are not vectors")
    count = max(above.size, below.size)
    return _steady(pad(above, (0, count - above.size)), pad(below, (0, count - below.size)))[0]


def sosfilt_zi(sos: ArrayLike) -> ndarray:
    """The state of sosfilt after an endless input of ones."""
    rows = inexact(convert(sos))
    rows = _sections("sosfilt_zi", rows, rows)
    states, gains = _steady(rows[:, :3], rows[:, 3:])
    return states * pad(gains[:-1].cumprod(0), ((1, 0), (0, 0)), constant_values=1)


def extended(x: ndarray, kind: str, count: int, axis: int) -> ndarray:
    """`x` with more samples at both ends: "even", "odd", "constant" or "zeros"."""
    widths = [(count, count) if each == axis else (0, 0) for each in range(x.ndim)]
    if kind != "odd":
        return pad(x, widths, {"even": "reflect", "constant": "edge", "zeros": "constant"}[kind])
    head = 2 * _cut(x, axis, 0, 1) - _cut(x, axis, count, 0, -1)
    tail = 2 * _cut(x, axis, -1, None) - _cut(x, axis, -2, -2 - count, -1)
    return core.concat([head, x, tail], axis)


def _cut(x: ndarray, axis: int, *bounds: int | None) -> ndarray:
    return x[(*[slice(None)] * axis, slice(*bounds))]


def _both_ways(
    function: str,
    run: Callable[[ndarray, ndarray], tuple[ndarray, ndarray]],
    steady: ndarray,
    x: ndarray,
    axis: int,
    padtype: str | None,
    padlen: int,
) -> ndarray:
    """`run(x, state)` forwards and backwards, each from the steady state of its first sample."""
    place_of(function, "padtype", padtype, ("odd", "even", "constant", None))
    axis, edge = one_axis(axis, x.ndim), 0 if padtype is None else operator.index(padlen)
    if not 0 <= edge < x.shape[axis]:
        raise ValueError(f"{function}: padlen is {edge}, but x has {x.shape[axis]} samples")
    lengths = [steady.shape[-1] if each == axis else 1 for each in range(x.ndim)]
    steady = steady.reshape(*steady.shape[:-1], *lengths)
    y = extended(x, padtype, edge, axis) if padtype and edge else x
    for _ in range(2):
        y = core.flip(run(y, steady * _cut(y, axis, 0, 1))[0], axis)
    return _cut(y, axis, edge, edge + x.shape[axis])


def filtfilt(
    b: ArrayLike,
    a: ArrayLike,
    x: ArrayLike,
    axis: int = -1,
    padtype: str | None = "odd",
    padlen: int | None = None,
    method: str = "pad",
    irlen: int | None = None,
) -> ndarray:
    """lfilter forwards and then backwards, which shifts no phase."""
    if place_of("filtfilt", "method", method, ("pad", "gust")) or irlen is not None:
        raise unsupported("filtfilt", "Gustafsson's method")
    _check_leading("filtfilt", a)
    signal, above, below = _in_common(x, b, a)
    steady = lfilter_zi(above, below if isinstance(a, Array) else a)
    steady = cast_to(steady, numpy.promote_types(above.dtype, below.dtype))

    def run(y: ndarray, state: ndarray) -> Any:
        return lfilter(above, below, y, axis, state)

    edge = 3 * max(above.size, below.size) if padlen is None else padlen
    return _both_ways("filtfilt", run, steady, signal, axis, padtype, edge)


def sosfiltfilt(
    sos: ArrayLike,
    x: ArrayLike,
    axis: int = -1,
    padtype: str | None = "odd",
    padlen: int | None = None,
) -> ndarray:
    """sosfilt forwards and then backwards. The default `padlen` has to read the sections."""
    signal, rows = _in_common(x, sos)
    rows = _sections("sosfiltfilt", sos, rows)
    if padlen is None:
        absent = (on_host(sos).reshape(-1, 6)[:, 2::3] == 0).sum(0).min() if padtype else 0
        padlen = 3 * (2 * len(rows) + 1 - int(absent))

    def run(y: ndarray, state: ndarray) -> Any:
        return sosfilt(rows, y, axis, state)

    return _both_ways("sosfiltfilt", run, sosfilt_zi(rows), signal, axis, padtype, padlen)


def _without_line(x: ndarray, axis: int) -> ndarray:
    count = x.shape[axis]
    centred = x - x.mean(axis, keepdims=True)
    if count < 2:
        return centred
    steps = wrap(_core.arange_int(_core.device_of(x), INT64, 1 - count, count, 2))
    # Of norm 1, and orthogonal to a constant.
    ramp: ndarray = steps.astype(x.real.dtype) * (count * (count * count - 1) / 3) ** -0.5
    ramp = ramp.reshape(-1, *[1] * (x.ndim - 1 - axis))
    return centred - ramp * (centred * ramp).sum(axis, keepdims=True)


def detrend(
    data: ArrayLike,
    axis: int = -1,
    type: str = "linear",
    bp: ArrayLike = 0,
    overwrite_data: bool = False,
) -> ndarray:
    """`data` less its mean, or less the best line between each two breakpoints, as a new array."""
    x = inexact(convert(data))
    axis = one_axis(axis, x.ndim)
    if place_of("detrend", "type", type, ("linear", "l", "constant", "c")) > 1:
        return x - x.mean(axis, keepdims=True)
    x = x.astype(float) if x.dtype == "f2" else x
    ends = sorted({0, x.shape[axis], *on_host(bp).ravel().tolist()})
    if ends[0] < 0 or ends[-1] > x.shape[axis]:
        raise ValueError(f"detrend: the breakpoints must lie between 0 and {x.shape[axis]}")
    pieces = [_without_line(_cut(x, axis, *span), axis) for span in itertools.pairwise(ends)]
    return pieces[0] if len(pieces) == 1 else core.concat(pieces or [x], axis)


def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> ndarray:
    """The analytic signal: `x`, cut or padded to `N` samples, plus i times its quadrature."""
    signal = inexact(convert(x))
    axis = one_axis(axis, signal.ndim)
    count = signal.shape[axis] if N is None else operator.index(N)
    if signal.dtype.kind == "c" or count < 1:
        raise ValueError(f"hilbert: it needs real samples, not {count} of {signal.dtype}")
    half = core.rfft(signal, count, axis, 0)
    inside = _cut(half, axis, 1, (count + 1) // 2)
    inside *= 2
    return core.ifft(half, count, axis, 0)


def _medians(function: str, x: ndarray, kernel_size: ArrayLike | None) -> ndarray:
    sizes = on_host(3 if kernel_size is None else kernel_size)
    if x.dtype.kind not in "iuf":
        raise ValueError(f"{function}: it does not take {x.dtype}")
    if (sizes % 2 != 1).any():
        raise ValueError(f"{function}: the sizes {sizes} must be odd")
    return ndimage.median_filter(x, sizes.tolist(), mode="constant")


def medfilt(volume: ArrayLike, kernel_size: ArrayLike | None = None) -> ndarray:
    """The median of each window of odd sizes, with zeros outside."""
    return _medians("medfilt", _vector(convert(volume)), kernel_size)


def medfilt2d(input: ArrayLike, kernel_size: ArrayLike = 3) -> ndarray:
    """medfilt of a matrix."""
    x = convert(input)
    if x.ndim != 2:
        raise ValueError(f"medfilt2d: shape {x.shape} must have two axes")
    return _medians("medfilt2d", x, kernel_size)
