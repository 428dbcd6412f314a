"""Host memory for a device, and reads and writes that do not wait."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._core import Array
from ._typing import DeviceLike, DTypeLike, Shape

if TYPE_CHECKING:
    from numpy.typing import NDArray


class _HostMemory:
    """The base of a NumPy array, which frees the memory with it."""

    def __init__(self, device: DeviceLike, nbytes: int, unified: bool) -> None:
        self.handle, address = _core.host_allocate(device, nbytes, unified)
        self.__array_interface__ = {
            "version": 3,
            "shape": (nbytes,),
            "typestr": "|u1",
            "data": (address, False),
        }


def _empty(shape: Shape, dtype: DTypeLike, device: DeviceLike, unified: bool) -> NDArray[Any]:
    import numpy

    model = _core.zeros("cpu", dtype, shape)  # which checks both, and takes no memory
    memory = numpy.asarray(_HostMemory(device, model.nbytes, unified))
    result: NDArray[Any] = memory.view(_dtypes.for_numpy(model.dtype)).reshape(model.shape)
    return result


def empty_pinned(
    shape: Shape, *, dtype: DTypeLike = None, device: DeviceLike = None
) -> NDArray[Any]:
    """A NumPy array that read_async and write_async can use without waiting for the device."""
    return _empty(shape, dtype, device, False)


def empty_unified(
    shape: Shape, *, dtype: DTypeLike = None, device: DeviceLike = None
) -> NDArray[Any]:
    """A NumPy array that `asarray(a, device=device, copy=False)` can share with the device.

    NumPy may touch it until a call uses the shared array, and again after synchronize.
    """
    return _empty(shape, dtype, device, True)


class Transfer:
    """What read_async or write_async has started. Deleting it neither waits nor stops that."""

    def __init__(self, handle: _core._Transfer) -> None:
        self._handle = handle

    def done(self) -> bool:
        """Whether the NumPy array is free for use again."""
        return _core.transfer_poll(self._handle)

    def wait(self) -> None:
        """Waits until it is done."""
        _core.transfer_wait(self._handle)


def _address(operation: str, x: Array, host: NDArray[Any]) -> int:
    import numpy

    if not isinstance(x, Array) or not isinstance(host, numpy.ndarray):
        raise TypeError(f"{operation}: it takes a Ferry array and then a NumPy array")
    if host.dtype != _dtypes.for_numpy(x.dtype):
        raise TypeError(f"{operation}: the types {x.dtype.name} and {host.dtype} differ")
    if host.shape != x.shape:
        raise ValueError(f"{operation}: the shapes {x.shape} and {host.shape} differ")
    if not host.flags.c_contiguous:
        raise ValueError(f"{operation}: the NumPy array is not contiguous in row-major order")
    address: int = host.__array_interface__["data"][0]
    return address


def read_async(x: Array, out: NDArray[Any], /) -> Transfer:
    """Starts to copy the present values of `x` into `out`, beside the device's kernels.

    Unless `out` lies in an array of empty_pinned for that device, the copy is done on return.
    """
    address = _address("read_async", x, out)
    if not out.flags.writeable:
        raise ValueError("read_async: the NumPy array is read-only")
    return Transfer(_core.read_async(x, address, out.nbytes))


def write_async(x: Array, source: NDArray[Any], /) -> Transfer:
    """Starts to copy `source` into `x`, which may be used at once, beside the device's kernels.

    Unless `source` lies in an array of empty_pinned for that device, the copy is done on return.
    """
    return Transfer(_core.write_async(x, _address("write_async", x, source), source.nbytes))
