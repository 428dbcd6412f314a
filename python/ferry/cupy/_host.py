"""Arrays on their way to and from the host, and code that serves NumPy's arrays too."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any, Literal

import numpy
from numpy.typing import NDArray

from .. import _core, _interop, numpy as shared
from .._core import Array
from .._transfer import read_async
from ..numpy._base import DTypeLike, ndarray
from .cuda import Device, Stream
from .cuda.stream import checked_stream

__all__ = ["array", "asanyarray", "asarray", "asnumpy", "fromDlpack", "get_array_module"]

Order = Literal["C", "F", "A", "K"]


def _check_match(operation: str, x: Array, host: NDArray[Any]) -> None:
    if not isinstance(host, numpy.ndarray):
        raise TypeError(f"{operation}: expected a NumPy array, not {type(host).__name__}")
    if host.dtype != x.dtype:
        raise TypeError(f"{operation}: the types {x.dtype} and {host.dtype} differ")
    if host.shape != x.shape:
        raise ValueError(f"{operation}: the shapes {x.shape} and {host.shape} differ")


def get(
    self: Array,
    stream: Stream | None = None,
    order: Order = "C",
    out: NDArray[Any] | None = None,
    blocking: bool = True,
) -> NDArray[Any]:
    """The values in a new NumPy array, or in `out`. They are there on return, blocking or not."""
    if stream is not None:
        checked_stream("get", stream)
    if out is not None:
        _check_match("get", self, out)
        if out.flags.c_contiguous:
            read_async(self, out).wait()
        else:
            out[...] = _interop.to_numpy(self)
        return out
    if order.upper() not in ("C", "F", "A"):
        raise ValueError(f"get: the order {order!r} is not C, F or A")
    is_transposed = order.upper() == "A" and self.T.is_contiguous
    if self.ndim > 1 and (order.upper() == "F" or is_transposed):
        return _interop.to_numpy(self.T).T
    return _interop.to_numpy(self)


def set(self: Array, arr: NDArray[Any], stream: Stream | None = None) -> None:
    """Copies a NumPy array of the same shape and type into this one."""
    checked_stream("set", stream)
    _check_match("set", self, arr)
    self[...] = arr


def asnumpy(
    a: Any,
    stream: Stream | None = None,
    order: Order = "C",
    out: NDArray[Any] | None = None,
    *,
    blocking: bool = True,
) -> NDArray[Any]:
    """The values of any array, or of anything that NumPy takes for one, in a NumPy array."""
    if isinstance(a, Array):
        return get(a, stream, order, out, blocking)
    if out is None:
        return numpy.asarray(a, order=order)
    out[...] = a
    return out


def get_array_module(*args: object) -> ModuleType:
    """ferry.cupy if any argument is an array on a device, and otherwise numpy."""
    return sys.modules["ferry.cupy"] if any(isinstance(x, Array) for x in args) else numpy


def _fetched(value: object, copy: bool | None) -> Any:
    """CuPy brings an array from another of its numbered devices to the current one."""
    if not isinstance(value, Array) or _core.device_name(None) == (home := device(value)).name:
        return value
    if home.id < 0 or Device().id < 0:
        return value
    if copy is False:
        raise ValueError(f"copy=False, but the array has to be moved from {home} to {Device()}")
    return value.to(Device())


def array(
    obj: object,
    dtype: DTypeLike = None,
    copy: bool | None = True,
    order: Order = "K",
    subok: bool = False,
    ndmin: int = 0,
    *,
    blocking: bool = False,
    **options: Any,
) -> ndarray:
    """An array of the values, on the current device."""
    source = _fetched(obj, copy)
    return shared.array(source, dtype, copy=copy, order=order, subok=subok, ndmin=ndmin, **options)


def asarray(
    a: object,
    dtype: DTypeLike = None,
    order: Order | None = None,
    *,
    copy: bool | None = None,
    blocking: bool = False,
    **options: Any,
) -> ndarray:
    """The same, which is `a` itself where that will do. A host array may be reused at once."""
    return shared.asarray(_fetched(a, copy), dtype, order, copy=copy, **options)


asanyarray = asarray


def fromDlpack(dltensor: Any) -> ndarray:
    """An array over the memory of a DLPack capsule."""
    return _core.to_ndarray(_core.from_dlpack(dltensor), False)


def toDlpack(self: Array) -> Any:
    """A capsule of DLPack's form from before version 1."""
    return _interop.__dlpack__(self)


def device(self: Array) -> Device:
    """Where the array lives."""
    return Device(_core.device_of(self))


def install() -> None:
    """Gives ndarray what CuPy's has beyond NumPy's."""
    members = {"get": get, "set": set, "toDlpack": toDlpack, "device": property(device)}
    for name, value in members.items():
        setattr(ndarray, name, value)
