"""asarray, and exchange with NumPy, PyTorch and DLPack. Neither library is imported unasked."""

from __future__ import annotations

import functools
import importlib
import sys
from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._core import Array
from ._devices import Device
from ._dtypes import DType, find_dtype
from ._typing import DeviceLike, DTypeLike

if TYPE_CHECKING:
    from numpy.typing import NDArray

DLPACK_CPU = (1, 0)
# Up to here, copying twice is quicker than wrapping NumPy's memory.
_SMALL_BYTES = 16384
_ndarray: type | None = None  # once NumPy has been seen
_BUFFER_KINDS = {"?": "b", "bhilqn": "i", "BHILQN": "u", "efd": "f"}


def _is_numpy(value: object) -> bool:
    global _ndarray
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return False
    _ndarray = numpy.ndarray
    return isinstance(value, (numpy.ndarray, numpy.generic))


def _is_torch(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


_from_numpy_dtype = functools.cache(find_dtype)


def _wrap_numpy(values: Any, copy: bool | None) -> Array:
    numpy = sys.modules["numpy"]
    dtype = _from_numpy_dtype(values.dtype)
    if not (
        isinstance(values, numpy.ndarray)
        and values.dtype.isnative
        and values.flags.aligned
        and not any(stride % dtype.itemsize for stride in values.strides)
    ):
        if copy is False:
            raise ValueError("asarray: a scalar, byte-swapped or unaligned array needs a copy")
        values = numpy.array(values, values.dtype.newbyteorder("="), order="C")
    address, read_only = values.__array_interface__["data"]
    strides = [stride // dtype.itemsize for stride in values.strides]
    return _core.wrap("cpu", dtype, values.shape, address, strides, 0, read_only, False, values)


def _wrap_torch(tensor: Any, copy: bool | None) -> Array:
    tensor = tensor.detach()
    if copy is not False:
        tensor = tensor.cpu().resolve_conj().resolve_neg()
    elif tensor.is_conj() or tensor.is_neg():
        raise ValueError("asarray: a lazily conjugated or negated tensor needs a copy")
    return from_dlpack(tensor)


def from_bytes(data: bytes, dtype: DType, shape: tuple[int, ...], device: DeviceLike) -> Array:
    """An array of row-major bytes. Pickles name this function."""
    if len(data) != _core.zeros("cpu", dtype, shape).nbytes:
        raise ValueError(f"{len(data)} bytes do not make {dtype} of shape {shape}")
    return _core.from_bytes(device, dtype, shape, data)


def _copy_buffer(source: Any) -> Array:
    try:
        view = memoryview(source)
    except TypeError:
        raise TypeError(
            "asarray takes numbers, nested lists and tuples, buffers, and the arrays of Ferry, "
            f"NumPy and PyTorch, not {type(source).__name__}"
        ) from None
    code = view.format.lstrip("@=" + ("<" if sys.byteorder == "little" else ">"))
    kind = next((kind for codes, kind in _BUFFER_KINDS.items() if code in set(codes)), None)
    for dtype in _dtypes.ALL:
        if (dtype.kind, dtype.itemsize) == (kind, view.itemsize):
            return from_bytes(view.tobytes(), dtype, view.shape or (), "cpu")
    raise TypeError(f"asarray: there is no type for a buffer of format {view.format!r}")


def _from_python(source: Any, dtype: DTypeLike, device: DeviceLike) -> Array:
    result = _core.from_lists(device, dtype, source)
    if result is not None:
        return result
    if isinstance(source, list | tuple):
        if device is None:
            device = next((item.device for item in source if isinstance(item, Array)), None)
        if dtype is None:
            dtype = _core.result_type([asarray(item, device=device) for item in source])
        return _core.stack([asarray(item, dtype=dtype, device=device) for item in source], 0)
    for number in (int, float, complex):
        if isinstance(source, number):
            return _from_python(number(source), dtype, device)  # type: ignore[arg-type]
    return _core.to(_copy_buffer(source), device, dtype)


def place(x: Array, dtype: DTypeLike, device: DeviceLike, copy: bool | None) -> Array:
    """`x` with a type and on a device, None keeping its own; `x` itself where that will do."""
    moves = device is not None and Device(device) != x.device
    if not (moves or copy or (dtype is not None and find_dtype(dtype) is not x.dtype)):
        return x
    if copy is False:
        raise ValueError(f"copy=False, but {x.dtype} on {x.device} has to be cast or moved")
    return _core.to(x, device if moves else _core.device_of(x), dtype)


def asarray(
    obj: object, /, *, dtype: DTypeLike = None, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """An array from a number, nested lists, a buffer, a NumPy array or a PyTorch tensor.

    These are copied to `device`, by default the current one. With copy=False, NumPy and PyTorch
    share their memory instead, where it lies. A Ferry array is returned as it is if possible.
    """
    if type(obj) is _ndarray and dtype is None and device is None and copy is not False:
        plain = _core.from_plain_numpy(obj)
        if plain is not None:
            return plain
    if isinstance(obj, Array):
        return place(obj, dtype, device, copy)
    if type(obj) is list and copy is not False:
        return _from_python(obj, dtype, device)
    if _is_numpy(obj):
        values = sys.modules["numpy"].asarray(obj)
        is_plain = dtype is None and copy is not False and values.dtype.isnative
        if is_plain and values.nbytes <= _SMALL_BYTES:
            own = _from_numpy_dtype(values.dtype)
            return _core.from_bytes(device, own, values.shape, values.tobytes())
        shared = _wrap_numpy(obj, copy)
    elif _is_torch(obj):
        shared = _wrap_torch(obj, copy)
    else:
        result = _from_python(obj, dtype, device)
        if copy is False:
            raise ValueError(f"asarray: copy=False, but a {type(obj).__name__} has to be copied")
        return result
    return place(shared, dtype, device, False) if copy is False else _core.to(shared, device, dtype)


def beside(x: Array, value: object) -> Array:
    """`value` on the device of `x`. A list's floats keep their precision if `x` has as much."""
    result = asarray(value, device=x.device)
    if isinstance(value, list | tuple) and x.dtype in (_dtypes.float64, _dtypes.complex128):
        wide = {"f": _dtypes.float64, "c": _dtypes.complex128}.get(result.dtype.kind)
        return result if wide is None else asarray(value, dtype=wide, device=x.device)
    return result


def convert(value: Any, where: Array | DeviceLike) -> Any:
    """For the extension: an operand or index as a plain number or an Array, or NotImplemented."""
    if _is_numpy(value) and not isinstance(value, sys.modules["numpy"].ndarray):
        is_number = value.dtype.kind in "biufc" or value.dtype.name == "bfloat16"
        return value.item() if is_number else NotImplemented
    if isinstance(value, list | tuple) or _is_numpy(value) or _is_torch(value):
        return beside(where, value) if isinstance(where, Array) else asarray(value, device=where)
    return NotImplemented


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array that shares the memory of a DLPack producer, unless it is copied or moved."""
    options: dict[str, Any] = {} if copy is None else {"copy": copy}
    if device is not None and Device(device) == "cpu" and x.__dlpack_device__() != DLPACK_CPU:
        options["dl_device"] = DLPACK_CPU
    export = x.__dlpack__
    try:
        capsule = export(max_version=(1, 0), **options)
    except TypeError:
        # A producer from before DLPack 1 takes none of these options.
        return place(_core.from_dlpack(export()), None, device, copy)
    return place(_core.from_dlpack(capsule), None, device, False if copy is False else None)


def _numpy_dtype(dtype: DType) -> Any:
    if dtype is not _dtypes.bfloat16:
        return dtype.name
    try:
        return importlib.import_module("ml_dtypes").bfloat16
    except ImportError:
        raise TypeError("NumPy has no bfloat16: install ml_dtypes, or cast to float32") from None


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


def share_with_numpy(x: Array) -> NDArray[Any]:
    """A NumPy view of an array on "cpu"."""
    import numpy

    dtype = _numpy_dtype(x.dtype)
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
    result: NDArray[Any] = numpy.empty(x.shape, _numpy_dtype(x.dtype))
    _core.read(x, result.__array_interface__["data"][0], result.nbytes)
    return result


def to_torch(x: Any, /) -> Any:
    """A PyTorch copy, in host memory, of an array on any device. A tensor is returned as it is."""
    if _is_torch(x):
        return x
    torch = importlib.import_module("torch")
    if not isinstance(x, Array):
        x = asarray(x, device="cpu")
    result = torch.empty(x.shape, dtype=getattr(torch, x.dtype.name), device="cpu")
    _core.read(x, result.data_ptr(), x.nbytes)
    return result
