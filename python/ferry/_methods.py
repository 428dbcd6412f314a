"""The methods of Array that need no speed, which are added to the extension's type."""

from __future__ import annotations

import itertools
import math
import operator
import os
import sys
import threading
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from . import (
    _basic,
    _core,
    _dispatch,
    _dtypes,
    _exact,
    _exchange,
    _interop,
    _operands,
    _rounding,
    _shape,
    _sort,
    _statistics,
    _xarray,
)
from ._core import Array
from ._devices import Device
from ._exchange import place
from ._options import choice
from ._typing import Axes, DeviceLike, DTypeLike

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


def device(self: Array) -> Device:
    """Where the array lives."""
    return Device(_core.device_of(self))


def to(self: Array, device: DeviceLike = None, dtype: DTypeLike = None) -> Array:
    """The values on a device and in a type. Later writes to either never change the other."""
    return place(self, dtype, device, True)


def to_device(self: Array, device: DeviceLike, /, *, stream: None = None) -> Array:
    """The array on a device; itself if it is there."""
    if stream is not None:
        raise ValueError("to_device: Ferry has no streams")
    return place(self, None, device, None)


def cpu(self: Array) -> Array:
    """The same as to("cpu")."""
    return to(self, "cpu")


def cuda(self: Array, index: int | None = None) -> Array:
    """The same as to("cuda"), or to("cuda:N")."""
    return to(self, "cuda" if index is None else f"cuda:{index}")


def mps(self: Array) -> Array:
    """The same as to("mps")."""
    return to(self, "mps")


def flatten(self: Array) -> Array:
    """A copy of the elements as a vector."""
    return _core.copy(self).reshape(-1)


def transpose(self: Array, *axes: Any) -> Array:
    """A view with the axes in the order given, or reversed."""
    return _core.permute_dims(self, axes[0] if len(axes) == 1 else axes) if axes else self.T


def tobytes(self: Array) -> bytes:
    """The elements in row-major order."""
    return _core.to_bytes(self)


def __iter__(self: Array) -> Iterator[Array]:
    return map(operator.getitem, itertools.repeat(self), range(len(self)))


def __reversed__(self: Array) -> Iterator[Array]:
    return map(self.__getitem__, reversed(range(len(self))))


def __contains__(self: Array, value: Any) -> bool:
    return bool(_basic.any(_core.equal(self, value)))


def _number(x: Array) -> Any:
    if x.size != 1:
        raise TypeError(f"an array of {x.size} elements is not a number")
    return x.item()


def __complex__(self: Array, /) -> complex:
    return complex(_number(self))


def __trunc__(self: Array, /) -> int:
    return int(self)


def __floor__(self: Array, /) -> Any:
    return math.floor(_number(self))


def __ceil__(self: Array, /) -> Any:
    return math.ceil(_number(self))


def __str__(self: Array) -> str:
    return _core.format(self)


def __repr__(self: Array) -> str:
    lines = _core.format(self).split("\n")
    values = "\n".join(line and " " * len("Array(") + line for line in lines).lstrip()
    shape = f", shape={self.shape}" if self.size == 0 or "..." in values else ""
    return f"Array({values}{shape}, dtype={self.dtype}, device={self.device.name!r})"


def __format__(self: Array, specification: str) -> str:
    if self.ndim == 0 and specification:
        return format(self.item(), specification)
    return object.__format__(self, specification)


def __reduce__(self: Array) -> tuple[Any, ...]:
    return _exchange.from_bytes, (tobytes(self), self.dtype, self.shape, self.device.name)


def __copy__(self: Array) -> Array:
    return _core.copy(self)


def __deepcopy__(self: Array, memo: object) -> Array:
    return _core.copy(self)


def __array_namespace__(self: Array, /, *, api_version: str | None = None) -> ModuleType:
    """The module ferry, or ferry.numpy for its ndarray. xarray gets one that suits it."""
    if api_version is not None:
        choice("api_version", api_version, API_VERSIONS)
    if _dispatch.is_called_by("xarray") and _dispatch.has_numpy_2():
        return _xarray.namespace(self.device)
    return sys.modules["ferry" if type(self) is Array else "ferry.numpy"]


def _into(out: Array, result: Array) -> Array:
    out[...] = result
    return out


# The reductions as methods take what numpy.sum(x) and its relatives pass on.
def _total_method(total: Callable[..., Array]) -> Callable[..., Array]:
    def method(
        self: Array,
        axis: Axes = None,
        *,
        dtype: DTypeLike = None,
        keepdims: bool = False,
        out: Array | None = None,
    ) -> Array:
        result = _basic.in_type(total, self, dtype, axis, keepdims)
        return result if out is None else _into(out, result)

    return method


def _spread_method(spread: Callable[..., Array]) -> Callable[..., Array]:
    def method(
        self: Array,
        axis: Axes = None,
        *,
        correction: float = 0.0,
        ddof: float | None = None,
        dtype: None = None,
        keepdims: bool = False,
        out: Array | None = None,
    ) -> Array:
        if dtype is not None:
            raise TypeError(f"{spread.__name__}: dtype can only be None")
        result = spread(self, axis, correction if ddof is None else ddof, keepdims)
        return result if out is None else _into(out, result)

    return method


def _choice_method(choose: Callable[..., Array]) -> Callable[..., Array]:
    def method(
        self: Array,
        axis: Axes = None,
        *,
        dtype: None = None,
        keepdims: bool = False,
        out: Array | None = None,
    ) -> Array:
        if dtype is not None:
            raise TypeError(f"{choose.__name__}: dtype can only be None")
        result = choose(self, axis, keepdims)
        return result if out is None else _into(out, result)

    return method


def _reduction_methods() -> Iterator[Callable[..., Array]]:
    for make, functions in (
        (_total_method, (_basic.sum, _basic.prod, _statistics.mean)),
        (_spread_method, (_statistics.var, _statistics.std)),
        (
            _choice_method,
            (_basic.min, _basic.max, _basic.argmin, _basic.argmax, _basic.any, _basic.all),
        ),
    ):
        for function in functions:
            name = function.__name__
            method = make(getattr(_core, name))
            method.__name__, method.__qualname__ = name, f"Array.{name}"
            method.__doc__ = function.__doc__
            yield method


def install() -> None:
    """Completes the extension's Array, and tells the extension about the package."""
    _core.set_hooks(
        _dtypes.ALL,
        _dtypes.find_dtype,
        _operands.operand,
        _operands.operator_operand,
        _operands.in_place_operand,
        _operands.host_operand,
        _operands.values,
        _exact.compare,
    )
    _core.set_main_thread(threading.main_thread().ident or 0)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: _core.set_main_thread(threading.get_ident()))
    methods: list[Any] = [
        *(to, to_device, cpu, cuda, mps, flatten, transpose, tobytes),
        *(__iter__, __reversed__, __contains__, __complex__, __str__, __repr__, __format__),
        *(__reduce__, __copy__, __deepcopy__),
        *(_rounding.__round__, __trunc__, __floor__, __ceil__),
        *(__array_namespace__, _interop.__array__),
        *(_dispatch._apply_ufunc, _dispatch.__array_function__),
        *(_interop.__dlpack_device__, _interop.__dlpack__),
        *(_basic.astype, _basic.copy, _basic.clip, _shape.squeeze, _sort.argsort),
        *_reduction_methods(),
    ]
    attributes = {method.__name__: method for method in methods} | {
        "device": property(device),
        "__numpy_dtype__": property(lambda self: _dtypes.find_dtype(self.dtype).__numpy_dtype__),
        "get": _interop.to_numpy,
        "__torch_function__": staticmethod(_interop.__torch_function__),
        # The operators of SciPy's matrices and others give way to an operand of higher priority.
        "__array_priority__": 1000.0,
    }
    for name, value in attributes.items():
        setattr(Array, name, value)
