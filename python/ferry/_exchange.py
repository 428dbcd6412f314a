"""Arrays from host values and from other libraries, none of which is imported unasked."""

from __future__ import annotations

import array
import importlib
import sys
from collections.abc import Sequence
from typing import Any

from . import _core, _dtypes
from ._core import Array
from ._devices import Device
from ._dtypes import DType, find_dtype
from ._typing import DeviceLike, DTypeLike

DLPACK_CPU = (1, 0)
DLPACK_CUDA_TYPES = (2, 13)  # device memory and managed memory
LISTS = (list, tuple, range)
_BUFFERS_AND_TEXT = (array.array, bytearray, bytes, memoryview, str)
_NUMBERS = {"b": bool, "i": int, "u": int, "f": float, "c": complex}
_BUFFER_KINDS = {"?": "b", "bhilqn": "i", "BHILQN": "u", "efd": "f"}


def is_numpy(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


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


def place(x: Array, dtype: DTypeLike, device: DeviceLike, copy: bool | None) -> Array:
    """`x` with a type and on a device, None keeping its own; `x` itself where that will do."""
    moves = device is not None and Device(device) != x.device
    if not (moves or copy or (dtype is not None and find_dtype(dtype) != x.dtype)):
        return x
    if copy is False:
        raise ValueError(f"copy=False, but {x.dtype} on {x.device} has to be cast or moved")
    return _core.to(x, device if moves else _core.device_of(x), dtype)


def _offers_numpy(obj: object) -> bool:
    return not is_torch(obj) and (hasattr(obj, "__array__") or hasattr(obj, "__array_interface__"))


def _from_numpy(values: Any, dtype: DTypeLike, device: DeviceLike) -> Array:
    if values.dtype.kind == "O":
        return asarray(values.tolist(), dtype=dtype, device=device)
    own = _dtypes.of_numpy(values.dtype)
    result = _core.from_host(values, device, dtype, own)
    if result is None:
        # NumPy's own copy is aligned.
        packed = values.astype(values.dtype.newbyteorder("="), order="C")
        return _from_numpy(packed, dtype, device)
    return result


def _from_other(obj: Any, dtype: DTypeLike, device: DeviceLike) -> Array:
    """A copy of what the extension cannot read as it is."""
    if type(obj) in (list, tuple):
        return _from_items(obj, dtype, device)
    if is_numpy_scalar(obj) and obj.dtype.kind in "iuf" and dtype is not None:
        return asarray(_NUMBERS[obj.dtype.kind](obj), dtype=dtype, device=device)
    if _offers_numpy(obj):
        return _from_numpy(importlib.import_module("numpy").asarray(obj), dtype, device)
    if is_torch(obj):
        obj = obj.detach().cpu().resolve_conj().resolve_neg()
    if hasattr(obj, "__dlpack__"):
        return _core.to(from_dlpack(obj), device, dtype)
    for number in (int, float, complex):
        if isinstance(obj, number):
            return asarray(number(obj), dtype=dtype, device=device)  # type: ignore[arg-type]
    if isinstance(obj, Sequence) and not isinstance(obj, _BUFFERS_AND_TEXT):
        return asarray(list(obj), dtype=dtype, device=device)
    return _core.to(_copy_buffer(obj), device, dtype)


def _share(obj: Any, dtype: DTypeLike, device: DeviceLike) -> Array:
    """An array over the memory of another library's."""
    if is_torch(obj):
        if obj.is_conj() or obj.is_neg():
            raise ValueError("asarray: a lazily conjugated or negated tensor needs a copy")
        return from_dlpack(obj.detach())
    if _offers_numpy(obj):
        values = obj if is_numpy(obj) else importlib.import_module("numpy").asarray(obj, copy=False)
        shared = _core.share_host(values, _dtypes.of_numpy(values.dtype), device)
        if shared is None:
            raise ValueError("asarray: a scalar, byte-swapped or unaligned array needs a copy")
        return shared
    if hasattr(obj, "__dlpack__"):
        return from_dlpack(obj, copy=False)
    asarray(obj, dtype=dtype, device="cpu")  # which raises if a copy would not help either
    raise ValueError(f"asarray: copy=False, but a {type(obj).__name__} has to be copied")


def asarray(
    obj: object, /, *, dtype: DTypeLike = None, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """An array from a number, nested sequences, a buffer, or another library's array.

    These are copied to `device`, by default the current one. With copy=False, an array shares its
    memory instead, where it lies or on a `device` that can work on it: see empty_unified. A Ferry
    array is returned as it is if possible. A number that does not fit an integer `dtype` is an
    error, while an array is cast as by astype.
    """
    if isinstance(obj, Array):
        return place(obj, dtype, device, copy)
    if copy is False:
        return place(_share(obj, dtype, device), dtype, device, False)
    result = _core.from_host(obj, device, dtype, None)
    return _from_other(obj, dtype, device) if result is None else result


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
    elif home[0] in DLPACK_CUDA_TYPES:
        # The producer makes this stream wait for its own work.
        stream["stream"] = _core.device_native(_core.device_from_dlpack(*home))[-1]
    try:
        capsule = export(max_version=(1, 0), **stream, **options)
    except TypeError:
        # A producer from before DLPack 1 takes only the stream.
        return place(_core.from_dlpack(export(**stream)), None, device, copy)
    return place(_core.from_dlpack(capsule), None, device, False if copy is False else None)
