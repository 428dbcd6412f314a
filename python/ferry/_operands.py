"""What becomes of an operand that is no Array and no Python number.

The extension calls these. Each gives a Python number, an Array, or NotImplemented.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from . import _core, _dtypes
from ._core import Array
from ._dtypes import DType, find_dtype
from ._exchange import LISTS, asarray, is_numpy, is_numpy_scalar, is_torch, python_number
from ._typing import DeviceLike


def _is_array_like(value: object) -> bool:
    return isinstance(value, LISTS) or hasattr(value, "__array__")


def beside(x: Array, value: object) -> Array:
    """`value` on the device of `x`. A list skips its own type where that would lose something."""
    device, kind = _core.device_of(x), x.dtype.kind
    if not isinstance(value, LISTS):
        return asarray(value, device=device)
    try:
        result = asarray(value, device=device)
    except OverflowError:
        if kind not in "fc":
            raise
        return asarray(value, dtype=x.dtype, device=device)
    own = result.dtype.kind
    if own == "i" and find_dtype(x.dtype) is _dtypes.uint64:
        with suppress(OverflowError):
            return asarray(value, dtype=x.dtype, device=device)
    elif own in "fc" and find_dtype(x.dtype) in (_dtypes.float64, _dtypes.complex128):
        wide = _dtypes.float64 if own == "f" else _dtypes.complex128
        return asarray(value, dtype=wide, device=device)
    return result


def _numpy_scalar(value: Any, device: DeviceLike) -> Any:
    """An integer keeps its type. A float is weak, as the device may lack float64."""
    if value.dtype.kind in "iu":
        return _core.full(device, _dtypes.of_numpy(value.dtype), (), int(value))
    return python_number(value)


def operand(value: Any, peer: Array | None) -> Any:
    """For a function in which it meets `peer`."""
    if is_numpy_scalar(value):
        return _numpy_scalar(value, None if peer is None else _core.device_of(peer))
    if not _is_array_like(value):
        return NotImplemented
    return asarray(value) if peer is None else beside(peer, value)


def operator_operand(value: Any, peer: Array | None) -> Any:
    """The arrays of pandas, xarray and their like keep their labels by doing the operation."""
    is_plain = isinstance(value, LISTS) or is_numpy(value) or is_torch(value)
    return operand(value, peer) if is_plain else NotImplemented


def in_place_operand(value: Any, target: Array) -> Any:
    """A list of integers must fit an integer target, as each of them would have to."""
    result = operand(value, target)
    if isinstance(value, LISTS) and result.dtype.kind in "iu" and target.dtype.kind in "iu":
        return asarray(value, dtype=target.dtype, device=_core.device_of(target))
    return result


def host_operand(value: Any, peer: Array | None) -> Any:
    """For indices and counts, which are checked on the host without waiting for a device."""
    if is_numpy_scalar(value):
        return python_number(value)
    if not _is_array_like(value):
        return NotImplemented
    result = asarray(value, device="cpu")
    is_untyped = result.size == 0 and isinstance(value, LISTS)
    return _core.astype(result, _dtypes.int64) if is_untyped else result


def values(value: Any, where: Array | DeviceLike, dtype: DType | None) -> Any:
    """For elements that are about to be stored as `dtype`."""
    device = _core.device_of(where) if isinstance(where, Array) else where
    if is_numpy_scalar(value):
        return _numpy_scalar(value, device) if dtype is None else python_number(value)
    return asarray(value, dtype=dtype, device=device) if _is_array_like(value) else NotImplemented
