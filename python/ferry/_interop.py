"""How NumPy, PyTorch and DLPack's consumers get and use an Array. None is imported unasked."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from . import _core, _dtypes, _mpi
from ._core import Array
from ._exchange import DLPACK_CPU, asarray, is_torch

if TYPE_CHECKING:
    from numpy.typing import NDArray


class _PinnedMemory:
    """The base of a NumPy array, which keeps a Ferry array's memory alive and in place."""

    def __init__(self, x: Array) -> None:
        self.pin, address, offset, read_only = _core.pin(x)
        self.__array_interface__ = {
            "version": 3,
            "shape": x.shape,
            "typestr": f"|V{x.dtype.itemsize}",
            "strides": tuple(stride * x.dtype.itemsize for stride in x.element_strides),
            "data": (address + offset, read_only),
        }


def _share_with_numpy(x: Array) -> NDArray[Any]:
    """A NumPy view of an array on "cpu"."""
    import numpy

    dtype = _dtypes.for_numpy(x.dtype)
    if x.size == 0:
        return numpy.empty(x.shape, dtype)
    shared: NDArray[Any] = numpy.asarray(_PinnedMemory(x)).view(dtype)
    _core.synchronize(_core.device_of(x))
    return shared


def to_numpy(x: Any, /) -> NDArray[Any]:
    """A NumPy copy of an array on any device. A NumPy array is returned as it is."""
    import numpy

    if isinstance(x, numpy.ndarray):
        return x
    if not isinstance(x, Array):
        x = asarray(x, device="cpu")
    result: NDArray[Any] = numpy.empty(x.shape, _dtypes.for_numpy(x.dtype))
    _core.read(x, result.__array_interface__["data"][0], result.nbytes)
    return result


def to_torch(x: Any, /) -> Any:
    """A PyTorch copy, in host memory, of an array on any device. A tensor is returned as it is."""
    if is_torch(x):
        return x
    torch = importlib.import_module("torch")
    if not isinstance(x, Array):
        x = asarray(x, device="cpu")
    result = torch.empty(x.shape, dtype=getattr(torch, x.dtype.name), device="cpu")
    _core.read(x, result.data_ptr(), x.nbytes)
    return result


def __array__(self: Array, dtype: Any = None, copy: bool | None = None) -> Any:
    """For numpy.asarray, which shares the memory of an array on "cpu" and copies any other."""
    shares = self.device == "cpu" and not copy
    result = _share_with_numpy(self) if shares else to_numpy(self)
    converted = result if dtype is None else result.astype(dtype, copy=False)
    if copy is False and not (shares and converted is result):
        raise ValueError(f"copy=False, but {self.dtype} on {self.device} has to be cast or moved")
    return converted


def __torch_function__(
    function: Any, types: Any, arguments: Any = (), options: dict[str, Any] | None = None
) -> Any:
    """PyTorch computes `t += x` and `t[x]`, and leaves `t + x` to Ferry."""
    name = function.__name__
    is_update = name.startswith("__i") or (name.endswith("_") and not name.endswith("__"))
    if isinstance(arguments[0], Array) or not (is_update or name.endswith("etitem__")):
        return NotImplemented

    def as_tensor(x: Any) -> Any:
        if isinstance(x, tuple | list):
            return type(x)(map(as_tensor, x))
        return to_torch(x).to(arguments[0].device) if isinstance(x, Array) else x

    options = {key: as_tensor(value) for key, value in (options or {}).items()}
    return function(*map(as_tensor, arguments), **options)


def __dlpack_device__(self: Array, /) -> tuple[int, int]:
    """DLPack's type and id for the device."""
    api, index, *_ = _core.device_native(_core.device_of(self))
    return api, index


def _is_reversed(x: Array) -> bool:
    if x.is_contiguous or x.size == 0:
        return False
    return any(n > 1 and stride < 0 for n, stride in zip(x.shape, x.element_strides, strict=True))


def __dlpack__(
    self: Array,
    /,
    *,
    stream: Any = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A DLPack capsule. The export waits for the device, which suits any stream.

    Some consumers abort on a negative stride, or write to read-only memory. Such a view is exported
    as a copy, which is marked read-only because a write to it would not reach the array.
    """
    if dl_device is not None and tuple(dl_device) != __dlpack_device__(self):
        if tuple(dl_device) != DLPACK_CPU or copy is False:
            raise BufferError(f"an array on {self.device} cannot be shared with {dl_device}")
        self, copy = self.cpu(), True
    stands_in = not copy and (_is_reversed(self) or _core.pin(self)[-1])
    if stands_in and copy is False:
        kind = "reversed" if _is_reversed(self) else "read-only or broadcast"
        raise BufferError(f"copy=False, but a {kind} view is exported only as a copy")
    _mpi.prepare(self, __dlpack_device__(self)[0], stream, copy)
    if max_version is not None and max_version[0] >= 1:
        return _core.to_dlpack(self, copy or stands_in, stands_in)
    return _core.to_dlpack_legacy(self, copy or stands_in)
