"""New arrays: from values, and of one value."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy

from .. import _core, _exchange
from .._core import Array, to_ndarray
from .._devices import Device
from .._typing import DeviceLike, Shape
from ._base import (
    ArrayLike,
    DTypeLike,
    as_dtype,
    convert,
    core,
    device_of,
    implied,
    is_weak,
    ndarray,
    wrap,
)
from ._layout import Order, by_stride, copy_as, is_in_order, memory_axes, order_letter, unpermuted

__all__ = [
    "array",
    "asanyarray",
    "asarray",
    "asarray_chkfinite",
    "ascontiguousarray",
    "asfortranarray",
    "astype",
    "copy",
    "empty",
    "empty_like",
    "from_dlpack",
    "full",
    "full_like",
    "ones",
    "ones_like",
    "require",
    "zeros",
    "zeros_like",
]


def chosen_device(device: DeviceLike, like: object) -> DeviceLike:
    """Where a new array goes: to `device`, or else beside the array `like`."""
    if like is None:
        return device
    if not isinstance(like, Array):
        raise TypeError(f"like must be an array on a device, not {type(like).__name__}")
    return device_of(like) if device is None else device


def _uploaded(value: object, dtype: DTypeLike, order: str, device: DeviceLike) -> ndarray:
    if isinstance(value, numpy.ndarray) and order != "C":
        if order == "F" or value.flags.fnc:
            return wrap(convert(value.T, dtype, device).T)
        if order == "K" and not value.flags.c_contiguous:
            axes = by_stride(value.strides)
            return unpermuted(convert(value.transpose(axes), dtype, device), axes)
    x = convert(value, dtype, device)
    return copy_as(x, "F", x.dtype) if order == "F" else x


def _as_array(
    value: object, dtype: DTypeLike, order: Order, device: DeviceLike, copy: bool | None
) -> ndarray:
    letter = order_letter(order, "K")
    if isinstance(copy, str):
        raise ValueError(f"copy is True, False or None, not {copy!r}")
    never_copies = copy is not None and not copy
    if not isinstance(value, Array):
        if not never_copies:
            return _uploaded(value, dtype, letter, device)
        value = _exchange.asarray(value, device=device, copy=False)
    x = convert(value)
    if device is not None and Device(device) == x.device:
        device = None
    wanted = x.dtype if dtype is None else as_dtype(dtype, x if device is None else device)
    if not copy and wanted is x.dtype and device is None and is_in_order(x, letter):
        if not _core.is_scalar(x):
            return x
    elif never_copies:
        raise ValueError("copy=False, but the array has to be cast, moved or reordered")
    result = copy_as(x, letter, wanted, device)
    return result if result.ndim else wrap(result)


def with_leading_axes(x: ndarray, ndim: int) -> ndarray:
    """`x`, or a view with axes of length 1 in front if it has fewer than `ndim`."""
    return x if x.ndim >= ndim else core.reshape(x, (1,) * (ndim - x.ndim) + x.shape)


def without_leading_axes(x: ndarray, ndim: int) -> ndarray:
    """A value to be stored in `ndim` axes, without any further ones that have length 1."""
    extra = x.ndim - ndim
    return core.reshape(x, x.shape[extra:]) if extra > 0 and set(x.shape[:extra]) == {1} else x


def array(
    object: object,
    dtype: DTypeLike = None,
    *,
    copy: bool | None = True,
    order: Order = "K",
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int = 0,
    device: DeviceLike = None,
    like: Array | None = None,
) -> ndarray:
    """An array of the values, which is a new one by default."""
    result = _as_array(object, dtype, order, chosen_device(device, like), copy)
    if ndmax and not 0 <= max(result.ndim, ndmin) <= ndmax:
        raise ValueError(f"array: the result would have more than ndmax={ndmax} axes")
    return with_leading_axes(result, ndmin) if ndmin else result


def asarray(
    a: object,
    dtype: DTypeLike = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: Array | None = None,
) -> ndarray:
    """`a` as an array, which is `a` itself where that will do."""
    if order is None and device is None and copy is None and like is None:
        if type(a) is ndarray and a.ndim and (dtype is None or as_dtype(dtype, a) is a.dtype):
            return a
        if type(a) is list or (type(a) is numpy.ndarray and a.flags.c_contiguous):
            return convert(a, dtype)
    return _as_array(a, dtype, order, chosen_device(device, like), copy)


asanyarray = asarray


def ascontiguousarray(a: object, dtype: DTypeLike = None, *, like: Array | None = None) -> ndarray:
    """`a` in row-major order, with at least one axis."""
    return with_leading_axes(asarray(a, dtype, "C", like=like), 1)


def asfortranarray(a: object, dtype: DTypeLike = None, *, like: Array | None = None) -> ndarray:
    """`a` in column-major order, with at least one axis."""
    return with_leading_axes(asarray(a, dtype, "F", like=like), 1)


def asarray_chkfinite(a: object, dtype: DTypeLike = None, order: Order = None) -> ndarray:
    """asarray, which waits for the values and refuses NaN and infinity."""
    x = asarray(a, dtype, order)
    if x.dtype.kind in "fc" and not core.all(core.isfinite(x), None, False):
        raise ValueError("asarray_chkfinite: the array holds NaN or infinity")
    return x


_REQUIREMENTS = {
    **{letter: letter for letter in "CFAWOE"},
    **{"C_CONTIGUOUS": "C", "CONTIGUOUS": "C", "F_CONTIGUOUS": "F", "FORTRAN": "F"},
    **{"ALIGNED": "A", "WRITEABLE": "W", "OWNDATA": "O", "ENSUREARRAY": "E"},
}


def require(
    a: object,
    dtype: DTypeLike = None,
    requirements: Iterable[str] | None = None,
    *,
    like: Array | None = None,
) -> ndarray:
    """`a`, copied if it lacks one of the flags named."""
    letters = {_REQUIREMENTS[name.upper()] for name in requirements or ()}
    if letters >= {"C", "F"}:
        raise ValueError("require: an array cannot be asked for in both C and Fortran order")
    order: Order = "F" if "F" in letters else "C" if "C" in letters else "A"
    x = asarray(a, dtype, order, like=like)
    return x if all(x.flags[flag] for flag in letters - {"E"}) else x.copy(order)


def copy(a: object, order: Order = "K", subok: bool = False) -> ndarray:
    """The values as an array of their own."""
    if type(a) is ndarray and order == "K" and a.is_contiguous and a.ndim:
        return core.copy(a)
    return _as_array(a, None, order, None, True)


def astype(
    x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None
) -> ndarray:
    """The values in another type. With copy=False it is `x` itself if nothing changes."""
    if not isinstance(x, Array | numpy.ndarray | numpy.generic):
        raise TypeError(f"astype: expected an array, not {type(x).__name__}")
    return _as_array(x, float if dtype is None else dtype, "K", device, copy or None)


def from_dlpack(x: object, /, *, device: DeviceLike = None, copy: bool | None = None) -> ndarray:
    """An array over the memory of a DLPack producer, unless it is copied or moved."""
    return wrap(_exchange.from_dlpack(x, device=device, copy=copy))


def _new(
    make: Callable[..., Array],
    shape: Shape,
    dtype: DTypeLike,
    order: Order,
    device: DeviceLike,
    like: object,
) -> ndarray:
    if like is not None:
        device = chosen_device(device, like)
    result = to_ndarray(make(device, as_dtype(dtype, device), shape), False)
    if order == "C" or order_letter(order, "C", "CF") == "C":
        return result
    return wrap(make(device, result.dtype, result.shape[::-1]).T)


def empty(
    shape: Shape,
    dtype: DTypeLike = None,
    order: Order = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> ndarray:
    """An array whose contents are unspecified."""
    return _new(_core.empty, shape, dtype, order, device, like)


def zeros(
    shape: Shape,
    dtype: DTypeLike = None,
    order: Order = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> ndarray:
    """An array of zeros."""
    return _new(_core.zeros, shape, dtype, order, device, like)


def ones(
    shape: Shape,
    dtype: DTypeLike = None,
    order: Order = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> ndarray:
    """An array of ones."""
    return _new(_core.ones, shape, dtype, order, device, like)


def _filled(device: DeviceLike, dtype: DTypeLike, shape: Shape, value: Any) -> ndarray:
    """`value` cast and broadcast, in row-major order."""
    if type(value) is float or (type(value) is int and abs(value) < 2**63):
        own = as_dtype(type(value) if dtype is None else dtype, device)
        if type(value) is int or own.kind in "fc":
            return to_ndarray(_core.full(device, own, shape, value), False)
    if isinstance(value, Array):
        x = asarray(value, dtype, device=device)
    elif is_weak(value) or isinstance(value, bool | numpy.generic):
        host = numpy.full((), value, None if dtype is None else as_dtype(dtype, device))
        own = as_dtype(implied(host.dtype, device) if dtype is None else dtype, device)
        return wrap(_core.full(device, own, shape, host.item()))
    else:
        x = convert(value, dtype, device)
    shape = _core.broadcast_shapes(shape, ())
    return wrap(_core.full(device_of(x), x.dtype, shape, without_leading_axes(x, len(shape))))


def full(
    shape: Shape,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: Order = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> ndarray:
    """An array of one value, or of an array broadcast, whose own type is the default."""
    result = _filled(chosen_device(device, like), dtype, shape, fill_value)
    return result if order == "C" else new_in_order(result, order)


def new_in_order(new: ndarray, order: Order) -> ndarray:
    """A new row-major array, or its values in Fortran's order if that is asked for."""
    return new if order_letter(order, "C", "CF") == "C" else copy_as(new, "F", new.dtype)


def _like(
    make: Callable[..., Array],
    a: object,
    dtype: DTypeLike,
    order: Order,
    shape: Shape | None,
    device: DeviceLike,
) -> ndarray:
    x = a if type(a) is ndarray else convert(a, None, device)
    device = _core.device_of(x) if device is None else device
    wanted = x.dtype if dtype is None else as_dtype(dtype, device)
    result = to_ndarray(make(device, wanted, x.shape if shape is None else shape), False)
    if order == "K" and x.is_contiguous:
        return result
    letter = order_letter(order, "K")
    axes = memory_axes(x, letter)
    if result.ndim != x.ndim:
        is_fortran = letter == "F" or (letter == "A" and axes is not None)
        axes = range(result.ndim)[::-1] if is_fortran else None
    if axes is None:
        return result
    return unpermuted(wrap(make(device, wanted, [result.shape[axis] for axis in axes])), axes)


def empty_like(
    prototype: ArrayLike,
    dtype: DTypeLike = None,
    order: Order = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """Unspecified contents, with the shape, type, order and device of an array."""
    return _like(_core.empty, prototype, dtype, order, shape, device)


def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: Order = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """Zeros with the shape, type, order and device of `a`."""
    return _like(_core.zeros, a, dtype, order, shape, device)


def ones_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: Order = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """Ones with the shape, type, order and device of `a`."""
    return _like(_core.ones, a, dtype, order, shape, device)


def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: Order = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """One value, with the shape, type, order and device of `a`."""
    if is_weak(fill_value):
        return _like(functools.partial(_filled, value=fill_value), a, dtype, order, shape, device)
    result = zeros_like(a, dtype, order, shape=shape, device=device)
    result[...] = _filled(device_of(result), result.dtype, result.shape, fill_value)
    return result
