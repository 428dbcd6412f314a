"""The methods of Array that need no speed, which are added to the extension's type."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from . import _core, _creation, _dtypes, _exchange, _manipulation, _searching, _statistics
from ._core import Array
from ._devices import Device
from ._exchange import DLPACK_CPU, place
from ._typing import DeviceLike, DTypeLike

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_REDUCTIONS = ("sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all")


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
    return map(self.__getitem__, range(len(self)))


def __reversed__(self: Array) -> Iterator[Array]:
    return map(self.__getitem__, reversed(range(len(self))))


def __contains__(self: Array, value: Any) -> bool:
    return bool(_statistics.any(_core.equal(self, value)))


def __complex__(self: Array, /) -> complex:
    if self.size != 1:
        raise TypeError(f"an array of {self.size} elements is not a number")
    return complex(self.item())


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
    """The module ferry."""
    if api_version is not None:
        _manipulation.choice("api_version", api_version, API_VERSIONS)
    return sys.modules["ferry"]


def __array__(self: Array, dtype: Any = None, copy: bool | None = None) -> Any:
    """For numpy.asarray, which shares the memory of an array on "cpu" and copies any other."""
    shares = self.device == "cpu" and not copy
    result = _exchange.share_with_numpy(self) if shares else _exchange.to_numpy(self)
    converted = result if dtype is None else result.astype(dtype, copy=False)
    if copy is False and not (shares and converted is result):
        raise ValueError(f"copy=False, but {self.dtype} on {self.device} has to be cast or moved")
    return converted


def __dlpack_device__(self: Array, /) -> tuple[int, int]:
    """DLPack's type and id for the device."""
    api, index, *_ = _core.device_native(_core.device_of(self))
    return api, index


def __dlpack__(
    self: Array,
    /,
    *,
    stream: Any = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A DLPack capsule. The export waits for the device, which suits any stream."""
    if dl_device is not None and tuple(dl_device) != __dlpack_device__(self):
        if tuple(dl_device) != DLPACK_CPU or copy is False:
            raise BufferError(f"an array on {self.device} cannot be shared with {dl_device}")
        self, copy = cpu(self), True
    is_versioned = max_version is not None and max_version[0] >= 1
    try:
        return (_core.to_dlpack if is_versioned else _core.to_dlpack_legacy)(self, copy)
    except ValueError as error:
        raise BufferError(*error.args) from None


def _with_numpy_keywords(reduction: Callable[..., Array]) -> Callable[..., Array]:
    """A reduction as a method that takes what numpy.sum(x) and its relatives pass on."""

    @functools.wraps(reduction)
    def method(self: Array, *axis: Any, out: Array | None = None, **options: Any) -> Array:
        if "ddof" in options:
            options["correction"] = options.pop("ddof")
        if "dtype" in options and options["dtype"] is None:
            del options["dtype"]
        result = reduction(self, *axis, **options)
        if out is None:
            return result
        out[...] = result
        return out

    return method


def install() -> None:
    """Completes the extension's Array, and tells the extension about the package."""
    _core.set_hooks(_dtypes.ALL, _dtypes.find_dtype, _exchange.convert)
    methods: list[Any] = [
        *(to, to_device, cpu, cuda, mps, flatten, transpose, tobytes),
        *(__iter__, __reversed__, __contains__, __complex__, __str__, __repr__, __format__),
        *(__reduce__, __copy__, __deepcopy__),
        *(__array_namespace__, __array__, __dlpack_device__, __dlpack__),
        *(
            _creation.astype,
            _creation.copy,
            _manipulation.squeeze,
            _searching.clip,
            _searching.argsort,
        ),
        *(_with_numpy_keywords(getattr(_statistics, name)) for name in _REDUCTIONS),
    ]
    attributes = {method.__name__: method for method in methods} | {
        "device": property(device),
        "get": _exchange.to_numpy,
        # NumPy's operators give way to an operand of higher priority.
        "__array_priority__": 1000.0,
    }
    for name, value in attributes.items():
        setattr(Array, name, value)
