"""New arrays of evenly spaced values, and grids of them."""

from __future__ import annotations

import contextlib
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy

from .. import _core
from .._core import Array, to_ndarray
from .._typing import DeviceLike
from ._base import (
    FLOAT32,
    FLOAT64,
    INT64,
    ArrayLike,
    DType,
    DTypeLike,
    as_dtype,
    cast_to,
    convert,
    convert_all,
    core,
    device_of,
    first_array,
    implied,
    inexact,
    ndarray,
    one_axis,
    promote,
    wrap,
)
from ._creation import chosen_device
from ._views import broadcast_arrays

__all__ = ["arange", "fromfunction", "geomspace", "linspace", "logspace", "meshgrid"]

_REALS = (int, float)


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = None,
    dtype: DTypeLike = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> ndarray:
    """start, start + step, ... up to but not including stop. One number is the stop."""
    if stop is None:
        start, stop = 0, start
    start, step = 0 if start is None else start, 1 if step is None else step
    if like is not None:
        device = chosen_device(device, like)
    if dtype is None and type(start) is type(stop) is type(step) is int and step:
        try:
            return to_ndarray(_core.arange_int(device, INT64, start, stop, step), False)
        except OverflowError:
            pass
    if device is None:
        device = device_of(first_array((start, stop, step)))
    ends = [end.item() if hasattr(end, "item") else end for end in (start, stop, step)]
    if not all(isinstance(end, int | float | complex) for end in ends):
        raise TypeError("arange: a stop is needed, and start, stop and step are numbers")
    if dtype is None:
        dtype = implied(numpy.result_type(INT64, *map(numpy.asarray, ends)), device)
    return _progression(ends[0], _range_length(*ends), ends[2], as_dtype(dtype, device), device)


def _range_length(start: Any, stop: Any, step: Any) -> int:
    if all(isinstance(end, int) for end in (start, stop, step)):
        return max(-((start - stop) // step), 0)
    ratio = (stop - start) / step
    parts = (ratio.real, ratio.imag) if isinstance(ratio, complex) else (ratio,)
    if not all(map(math.isfinite, parts)):
        raise ValueError(f"arange: there is no length for {start}:{stop}:{step}")
    if ratio == 0 and stop != start:
        return int(math.copysign(1, ratio) > 0)
    return max(min(map(math.ceil, parts)), 0)


def _progression(start: Any, count: int, step: Any, dtype: DType, device: DeviceLike) -> ndarray:
    """As in NumPy, the step is the difference of the first two values once they have the type."""
    if count >= 2**63:
        raise ValueError(f"arange: {count} elements are too many")
    first_two = numpy.array([start, start + step][:count], dtype)
    if count <= 2:
        return convert(first_two, dtype, device)
    if dtype.kind == "b":
        raise TypeError("arange: a range of bools has at most two elements")
    first, second = first_two.tolist()
    if dtype.kind in "iu" or (isinstance(start + step, int) and second - first == step):
        with contextlib.suppress(OverflowError, ValueError):
            whole = int(first.real), int(first.real) + count * int((second - first).real)
            return wrap(_core.arange_int(device, dtype, *whole, int((second - first).real)))
    if dtype.kind in "iu":
        steps = wrap(_core.arange_int(device, "uint64", 0, count, 1))
        return cast_to(steps * ((second - first) % 2**64) + first % 2**64, dtype)
    steps = wrap(_core.arange_int(device, numpy.promote_types(dtype, FLOAT32), 0, count, 1))
    return cast_to(steps * (second - first) + first, dtype)


def _sample_count(num: int) -> int:
    if operator.index(num) < 0:
        raise ValueError(f"the number of samples cannot be {num}")
    return operator.index(num)


def _positions(count: int, ends: ndarray) -> ndarray:
    """0, 1, ... along a new first axis."""
    positions = wrap(_core.arange_int(device_of(ends), INT64, 0, count, 1))
    return core.reshape(positions, (count,) + (1,) * ends.ndim)


def _ends(start: object, stop: object, where: Array | DeviceLike) -> list[ndarray]:
    if where is not None and first_array((start, stop)) is None:
        dtype = numpy.result_type(
            *(x if numpy.isscalar(x) else numpy.array(x) for x in (start, stop))
        )
        start = convert(start, implied(dtype, where), where)
    return list(core.broadcast_arrays([inexact(end) for end in promote(start, stop)]))


def _spaced(start: ndarray, stop: ndarray, count: int, endpoint: bool) -> tuple[ndarray, ndarray]:
    """The samples along a new first axis, and their step."""
    positions, span = _positions(count, start), stop - start
    steps, gaps = cast_to(positions, span.dtype), count - 1 if endpoint else count
    if gaps <= 0:
        return steps * span + start, span * math.nan
    step = span / gaps
    # A step that underflows to 0 would lose the span.
    samples = core.where(step == 0, steps / gaps * span, steps * step) + start
    return core.where(positions == gaps, stop, samples), step


def _finished(samples: ndarray, dtype: DTypeLike, axis: int) -> ndarray:
    if axis != 0:
        samples = core.moveaxis(samples, 0, one_axis(axis, samples.ndim))
    return convert(samples, dtype)


def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Any:
    """`num` evenly spaced values from start to stop, and with `retstep` their step too."""
    count = _sample_count(num)
    span = stop - start if isinstance(start, _REALS) and isinstance(stop, _REALS) else math.nan
    if math.isfinite(span) and not retstep:
        samples = wrap(
            core.linspace(device, implied(FLOAT64, device), start, stop, count, endpoint)
        )
    else:
        first, last = _ends(start, stop, device)
        samples, step = _spaced(first, last, count, endpoint)
    if dtype is not None and as_dtype(dtype, samples).kind in "iu":
        samples = core.floor(samples)
    samples = _finished(samples, dtype, axis)
    return (samples, step) if retstep else samples


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: ArrayLike = 10.0,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> ndarray:
    """`base` to the power of `num` evenly spaced values from start to stop."""
    first, last = _ends(start, stop, first_array([base]))
    if not isinstance(base, int | float):
        first, last, base = core.broadcast_arrays([first, last, convert(base, None, first)])
    exponents, _ = _spaced(first, last, _sample_count(num), endpoint)
    return _finished(base**exponents, dtype, axis)


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> ndarray:
    """`num` values from start to stop in a constant ratio. It waits to check the two ends."""
    first, last = promote(*convert_all(start, stop))
    first, last = _ends(first, last, None)
    working = implied(numpy.promote_types(first.dtype, as_dtype(dtype, first)), first)
    first, last = cast_to(first, working), cast_to(last, working)
    if core.any((first == 0) | (last == 0), None, False):
        raise ValueError("geomspace: a geometric sequence cannot include zero")
    count, sign = _sample_count(num), core.sign(first)
    exponents, _ = _spaced(core.log10(first / sign), core.log10(last / sign), count, endpoint)
    positions, samples = _positions(count, first), 10.0**exponents * sign
    if endpoint:
        samples = core.where(positions == count - 1, last, samples)
    return _finished(core.where(positions == 0, first, samples), dtype, axis)


def meshgrid(
    *xi: ArrayLike, copy: bool = True, sparse: bool = False, indexing: Literal["xy", "ij"] = "xy"
) -> tuple[ndarray, ...]:
    """Each vector, repeated over the grid that they span, or with `sparse` shaped to broadcast."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(xi)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    grids = [
        core.reshape(x, [-1 if axis == own else 1 for axis in range(len(xi))])
        for x, own in zip(convert_all(*xi), axes, strict=True)
    ]
    if not sparse:
        grids = list(broadcast_arrays(*grids))
    return tuple(map(core.copy, grids) if copy else grids)


def fromfunction(
    function: Callable[..., Any],
    shape: Sequence[int],
    *,
    dtype: DTypeLike = float,
    like: Array | None = None,
    **kwargs: Any,
) -> Any:
    """What `function` gives for the coordinates of every element, one array for each axis."""
    vectors = (arange(length, dtype=as_dtype(dtype, like), like=like) for length in shape)
    return function(*meshgrid(*vectors, indexing="ij"), **kwargs)
