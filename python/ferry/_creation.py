"""Making arrays. Without `device` they go to the current device."""

from __future__ import annotations

from typing import Any, Literal

from . import _core, _dtypes
from ._core import Array
from ._dtypes import find_dtype
from ._exchange import asarray, place
from ._typing import DeviceLike, DTypeLike, Operand, Shape


def empty(shape: Shape, *, dtype: DTypeLike = None, device: DeviceLike = None) -> Array:
    """An array whose contents are unspecified."""
    return _core.empty(device, dtype, shape)


def zeros(shape: Shape, *, dtype: DTypeLike = None, device: DeviceLike = None) -> Array:
    """An array of zeros."""
    return _core.zeros(device, dtype, shape)


def ones(shape: Shape, *, dtype: DTypeLike = None, device: DeviceLike = None) -> Array:
    """An array of ones."""
    return _core.ones(device, dtype, shape)


def full(
    shape: Shape, fill_value: Operand, *, dtype: DTypeLike = None, device: DeviceLike = None
) -> Array:
    """An array of one value, whose own type is the default."""
    return _core.full(device, dtype, shape, fill_value)


def _like(x: Array, dtype: DTypeLike, device: DeviceLike) -> tuple[DeviceLike, DTypeLike, Shape]:
    return (
        _core.device_of(x) if device is None else device,
        x.dtype if dtype is None else dtype,
        x.shape,
    )


def empty_like(x: Array, /, *, dtype: DTypeLike = None, device: DeviceLike = None) -> Array:
    """Unspecified contents, with the shape, type and device of `x`."""
    return _core.empty(*_like(x, dtype, device))


def zeros_like(x: Array, /, *, dtype: DTypeLike = None, device: DeviceLike = None) -> Array:
    """Zeros with the shape, type and device of `x`."""
    return _core.zeros(*_like(x, dtype, device))


def ones_like(x: Array, /, *, dtype: DTypeLike = None, device: DeviceLike = None) -> Array:
    """Ones with the shape, type and device of `x`."""
    return _core.ones(*_like(x, dtype, device))


def full_like(
    x: Array, /, fill_value: Operand, *, dtype: DTypeLike = None, device: DeviceLike = None
) -> Array:
    """One value, with the shape, type and device of `x`."""
    device, dtype, shape = _like(x, dtype, device)
    return full(shape, fill_value, dtype=dtype, device=device)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
) -> Array:
    """start, start + step, ... up to but not including stop. One number is the stop."""
    if stop is None:
        start, stop = 0, start
    try:
        return _core.arange_int(device, dtype, start, stop, step)
    except TypeError:
        return _core.arange(device, dtype, start, stop, step)
    except OverflowError:
        ends: tuple[Any, ...] = (start, stop, step)
        is_whole = all(hasattr(end, "__index__") for end in ends)
        if is_whole and (dtype is None or find_dtype(dtype).kind in "iu"):
            return _wide_range(range(*ends), dtype, device)
        return _core.arange(device, dtype, start, stop, step)


def _wide_range(values: range, dtype: DTypeLike, device: DeviceLike) -> Array:
    """A range whose values may fit a type although its ends or its step do not fit int64."""
    dtype = asarray([*values[:1], *values[-1:]] or 0, dtype=dtype, device="cpu").dtype
    steps = _core.arange_int(device, _dtypes.uint64, 0, len(values), 1)
    return _core.astype(steps * (values.step % 2**64) + values.start % 2**64, dtype)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced values from start to stop, which is the last of them by default."""
    start, stop = (end.item() if hasattr(end, "item") else end for end in (start, stop))
    if not any(isinstance(end, complex) for end in (start, stop)):
        return _core.linspace(device, dtype, start, stop, num, endpoint)
    whole = find_dtype(complex if dtype is None else dtype)
    part = _dtypes.finfo(whole).dtype
    real = _core.linspace(device, part, start.real, stop.real, num, endpoint)
    imaginary = _core.linspace(device, part, start.imag, stop.imag, num, endpoint)
    return _core.astype(_core.make_complex(real, imaginary), whole)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
) -> Array:
    """Ones on diagonal `k`, zeros elsewhere."""
    return _core.eye(device, dtype, n_rows, n_rows if n_cols is None else n_cols, k)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Each vector, repeated over the grid that they span."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is 'xy' or 'ij', not {indexing!r}")
    return _core.meshgrid(arrays, indexing == "ij")


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """The values in another type. With copy=False it is `x` itself if nothing changes."""
    if copy and device is None:
        return _core.astype(x, dtype)
    return place(x, dtype, device, copy or None)


def copy(x: Array, /) -> Array:
    """The values as a contiguous array of their own."""
    return _core.copy(x)
