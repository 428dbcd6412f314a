"""asarray, and exchange with NumPy, PyTorch and DLPack. Neither library is imported unasked."""

from __future__ import annotations

import array
import importlib
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _core, _dtypes
from ._core import Array
from ._devices import Device
from ._dtypes import DType, find_dtype
from ._typing import DeviceLike, DTypeLike

if TYPE_CHECKING:
    from numpy.typing import NDArray

DLPACK_CPU = (1, 0)
_DLPACK_CUDA_TYPES = (2, 13)  # device memory and managed memory
LISTS = (list, tuple, range)
_BUFFERS_AND_TEXT = (array.array, bytearray, bytes, memoryview, str)
_PLAIN = {list, tuple, bool, int, float, complex}
_NUMBERS = {"b": bool, "i": int, "u": int, "f": float, "c": complex}
# Up to here, copying twice is quicker than wrapping NumPy's memory.
_SMALL_BYTES = 16384
_ndarray: type | None = None  # once NumPy has been seen
_BUFFER_KINDS = {"?": "b", "bhilqn": "i", "BHILQN": "u", "efd": "f"}


def is_numpy(value: object) -> bool:
    global _ndarray
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return False
    _ndarray = numpy.ndarray
    return isinstance(value, (numpy.ndarray, numpy.generic))


def is_torch(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_numpy_scalar(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.generic)


def python_number(scalar: Any) -> Any:
    """The number in a NumPy scalar, or NotImplemented."""
    kind = (
        "f" if scalar.dtype.kind == "V" and scalar.dtype.name == "bfloat16" else scalar.dtype.kind
    )
    return _NUMBERS[kind](scalar) if kind in _NUMBERS else NotImplemented


def _wrap_numpy(values: Any, copy: bool | None) -> Array:
    numpy = sys.modules["numpy"]
    dtype = _dtypes.of_numpy(values.dtype)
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
            "asarray takes numbers, nested sequences, buffers, and arrays such as those of "
            f"NumPy and PyTorch, not {type(source).__name__}"
        ) from None
    code = view.format.lstrip("@=" + ("<" if sys.byteorder == "little" else ">"))
    kind = next((kind for codes, kind in _BUFFER_KINDS.items() if code in set(codes)), None)
    for dtype in _dtypes.ALL:
        if (dtype.kind, dtype.itemsize) == (kind, view.itemsize):
            return from_bytes(view.tobytes(), dtype, view.shape or (), "cpu")
    raise TypeError(f"asarray: there is no type for a buffer of format {view.format!r}")


def _from_items(items: Sequence[Any], dtype: DTypeLike, device: DeviceLike) -> Array:
    if device is None:
        device = next((item.device for item in items if isinstance(item, Array)), None)
    if dtype is None:
        dtype = _core.result_type([asarray(item, device=device) for item in items])
    return _core.stack([asarray(item, dtype=dtype, device=device) for item in items], 0)


def _as_uint64(source: Any, device: DeviceLike, error: OverflowError) -> Array | None:
    try:
        return _core.from_lists(device, _dtypes.uint64, source)
    except OverflowError:
        raise error from None


def _from_python(source: Any, dtype: DTypeLike, device: DeviceLike) -> Array:
    try:
        result = _core.from_lists(device, dtype, source)
    except OverflowError as error:
        if dtype is not None:
            raise
        result = _as_uint64(source, device, error)
    if result is not None:
        return result
    if type(source) in (list, tuple):
        return _from_items(source, dtype, device)
    for number in (int, float, complex):
        if isinstance(source, number):
            return _from_python(number(source), dtype, device)  # type: ignore[arg-type]
    if isinstance(source, Sequence) and not isinstance(source, _BUFFERS_AND_TEXT):
        return _from_python(list(source), dtype, device)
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
    """An array from a number, nested sequences, a buffer, or another library's array.

    These are copied to `device`, by default the current one. With copy=False, an array shares its
    memory instead, where it lies. A Ferry array is returned as it is if possible. A number that
    does not fit an integer `dtype` is an error, while an array is cast as by astype.
    """
    if type(obj) is _ndarray and dtype is None and device is None and copy is not False:
        plain = _core.from_plain_numpy(obj)
        if plain is not None:
            return plain
    if isinstance(obj, Array):
        return place(obj, dtype, device, copy)
    if type(obj) in _PLAIN and copy is not False:
        return _from_python(obj, dtype, device)
    if is_numpy(obj):
        values = sys.modules["numpy"].asarray(obj)
        kinds = "Oiuf" if dtype is not None and is_numpy_scalar(obj) else "O"
        if values.dtype.kind in kinds and copy is not False:
            return _from_python(values.tolist(), dtype, device)
        is_plain = dtype is None and copy is not False and values.dtype.isnative
        if is_plain and values.nbytes <= _SMALL_BYTES:
            own = _dtypes.of_numpy(values.dtype)
            return _core.from_bytes(device, own, values.shape, values.tobytes())
        shared = _wrap_numpy(obj, copy)
    elif is_torch(obj):
        shared = _wrap_torch(obj, copy)
    elif any(hasattr(obj, name) for name in ("__array__", "__array_interface__")):
        options = {"copy": False} if copy is False else {}
        values = importlib.import_module("numpy").asarray(obj, **options)
        return asarray(values, dtype=dtype, device=device, copy=copy)
    elif hasattr(obj, "__dlpack__"):
        shared = from_dlpack(obj, copy=False if copy is False else None)
    else:
        result = _from_python(obj, dtype, device)
        if copy is False:
            raise ValueError(f"asarray: copy=False, but a {type(obj).__name__} has to be copied")
        return result
    return place(shared, dtype, device, False) if copy is False else _core.to(shared, device, dtype)


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array that shares the memory of a DLPack producer, unless it is copied or moved."""
    if isinstance(x, Array):
        return place(x[...], None, device, copy)
    options: dict[str, Any] = {} if copy is None else {"copy": copy}
    stream = {}
    export = x.__dlpack__
    home = tuple(x.__dlpack_device__())
    if device is not None and Device(device) == "cpu" and home != DLPACK_CPU:
        options["dl_device"] = DLPACK_CPU
    elif home[0] in _DLPACK_CUDA_TYPES:
        # The producer makes this stream wait for its own work.
        stream["stream"] = _core.device_native(_core.device_from_dlpack(*home))[-1]
    try:
        capsule = export(max_version=(1, 0), **stream, **options)
    except TypeError:
        # A producer from before DLPack 1 takes only the stream.
        return place(_core.from_dlpack(export(**stream)), None, device, copy)
    return place(_core.from_dlpack(capsule), None, device, False if copy is False else None)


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
