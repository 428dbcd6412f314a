"""Creation, casts, choices, reductions and scans. The extension has the elementwise functions.

Without `device`, a new array goes to the current device. `axis=None` means every axis.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any

from . import _core, _dtypes, _exact
from ._core import Array
from ._dtypes import find_dtype, iinfo
from ._exchange import asarray, place
from ._options import only_axis
from ._typing import Axes, DeviceLike, DTypeLike, Operand, Shape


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
    ends: tuple[Any, Any, Any] = (start, stop, step)
    try:
        return _core.arange_int(device, dtype, *ends)
    except TypeError:
        return _core.arange(device, dtype, start, stop, step)
    except OverflowError:
        is_whole = builtins.all(hasattr(end, "__index__") for end in ends)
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
    if not (isinstance(start, complex) or isinstance(stop, complex)):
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


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """The values in another type. With copy=False it is `x` itself if nothing changes."""
    if copy and device is None:
        return _core.astype(x, dtype)
    return place(x, dtype, device, copy or None)


def copy(x: Array, /) -> Array:
    """The values as a contiguous array of their own."""
    return _core.copy(x)


def where(condition: Array, x1: Operand, x2: Operand, /) -> Array:
    """`x1` where the condition is non-zero, else `x2`."""
    return _core.where(condition, x1, x2)


def clip(x: Array, /, min: Operand | None = None, max: Operand | None = None) -> Array:
    """`x` held between two bounds, either of which may be None. NaN wins."""
    if x.dtype.kind in "iu":
        limits = iinfo(x)
        min, max = _exact.plain(min), _exact.plain(max)
        min = None if isinstance(min, int) and min <= limits.min else min
        max = None if isinstance(max, int) and max >= limits.max else max
    if min is None:
        result = _core.copy(x) if max is None else _core.minimum(x, max)
    else:
        result = _core.maximum(x, min) if max is None else _core.clip(x, min, max)
    keeps_type = result.dtype != x.dtype and result.dtype.kind == x.dtype.kind
    return _core.astype(result, x.dtype) if keeps_type else result


def in_type(total: Callable[..., Array], x: Array, dtype: DTypeLike, *options: object) -> Array:
    if dtype is None:
        return total(x, *options)
    return _core.astype(total(_core.astype(x, dtype), *options), dtype)


def sum(
    x: Array, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    """The sum. Without `dtype`, bools and integers give 64 bits."""
    return in_type(_core.sum, x, dtype, axis, keepdims)


def prod(
    x: Array, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    """The product. Without `dtype`, bools and integers give 64 bits."""
    return in_type(_core.prod, x, dtype, axis, keepdims)


def min(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The least element; NaN wins."""
    return _core.min(x, axis, keepdims)


def max(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest element; NaN wins."""
    return _core.max(x, axis, keepdims)


def argmin(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The position of the first least element or NaN."""
    return _core.argmin(x, axis, keepdims)


def argmax(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The position of the first greatest element or NaN."""
    return _core.argmax(x, axis, keepdims)


def any(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether any element is non-zero."""
    return _core.any(x, axis, keepdims)


def all(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether every element is non-zero."""
    return _core.all(x, axis, keepdims)


def count_nonzero(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """How many elements are non-zero."""
    return _core.count_nonzero(x, axis, keepdims)


def cumulative_sum(
    x: Array, /, axis: int | None = None, *, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """The running sums along an axis, which only a vector may leave out."""
    axis = only_axis("cumulative_sum", x, axis)
    return in_type(_core.cumulative_sum, x, dtype, axis, include_initial)


def cumulative_prod(
    x: Array, /, axis: int | None = None, *, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """The running products along an axis, which only a vector may leave out."""
    axis = only_axis("cumulative_prod", x, axis)
    return in_type(_core.cumulative_prod, x, dtype, axis, include_initial)
