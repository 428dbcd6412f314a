"""Devices, the current device, and the standard's inspection API."""

from __future__ import annotations

from typing import Any, NamedTuple

from . import _core, _dtypes
from ._dtypes import DType
from ._typing import DeviceLike


class DeviceProperties(NamedTuple):
    """What a device is and can do. `problem` says why it cannot be opened, if that is so."""

    name: str
    vendor: str
    backend: str
    platform: str
    driver_version: str
    architecture: str
    id: str
    selectors: str
    matmul_provider: str
    memory_bytes: int
    max_allocation_bytes: int
    compute_units: int
    is_gpu: bool
    has_fp64: bool
    problem: str
    note: str


class Counters(NamedTuple):
    """A device's totals since the process began."""

    launches: int
    compilations: int
    uploads: int
    uploaded_bytes: int
    downloads: int
    downloaded_bytes: int
    computed_bytes: int
    allocations: int
    cache_loads: int


class Device:
    """A device: Device("cuda:0"), Device("mps,cpu"), Device(1) for "gpu:1", or the current one.

    In a with statement it is the calling thread's current device. It equals its name.
    """

    __slots__ = ("_device_handle", "_name")

    def __init__(self, device: DeviceLike = None) -> None:
        self._device_handle = _core.device_get(device)
        self._name = _core.device_name(self._device_handle)

    @property
    def name(self) -> str:
        """The string that selects the device, such as "cuda:0"."""
        return self._name

    @property
    def properties(self) -> DeviceProperties:
        """What the device is and can do."""
        return DeviceProperties(*_core.device_info(self))

    @property
    def counters(self) -> Counters:
        """The work that the device has been given."""
        return Counters(*_core.counters(self))

    def use(self) -> Device:
        """Makes this the calling thread's current device, where new arrays go."""
        _core.device_set_current(self)
        return self

    def synchronize(self) -> None:
        """Evaluates the device's pending arrays and waits for it, as ferry.synchronize does."""
        synchronize(self)

    def check_user_kernels(self) -> None:
        """Raises a RuntimeError that says what to install if user kernels cannot run here."""
        _core.check_user_kernels(self)

    def __enter__(self) -> Device:
        _core.device_push(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _core.device_pop()

    def __eq__(self, other: object) -> bool:
        return self._name == str(other) if isinstance(other, Device | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._name)

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"Device({self._name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Device, (self._name,)


def devices() -> list[Device]:
    """Every device of the machine, "cpu" first. None is opened."""
    return [Device(_core.device_at(index)) for index in range(_core.device_count())]


def current_device() -> Device:
    """Where the calling thread's new arrays go."""
    return Device()


def default_device() -> Device:
    """The device of threads that have set none: FERRY_DEVICE, or else "auto"."""
    return Device(_core.device_default())


def set_force_cpu(force: bool = True, /) -> None:
    """While forced, every thread's current device is "cpu", and naming another is an error."""
    _core.set_force_cpu(force)


def is_cpu_forced() -> bool:
    """Whether set_force_cpu or FERRY_FORCE_CPU is in effect."""
    return _core.is_cpu_forced()


def synchronize(device: DeviceLike = None) -> None:
    """Evaluates the pending arrays of a device, by default the current one, and waits for it.

    Call it at both ends of a timing, and keep the result in a variable: what nothing holds is never
    computed. A huge broadcast or range that has been used stays pending, as does whatever would
    take more than half of the memory that is left.
    """
    _core.eval_all(device)
    _core.synchronize(device)


def check_backend(backend: str, /) -> None:
    """Raises a RuntimeError that says why if "host", "opencl" or "cuda" has no usable device."""
    _core.backend_check(backend)


class NamespaceInfo:
    """The inspection API of the Array API standard."""

    def capabilities(self) -> dict[str, bool | int]:
        """The optional parts of the standard that Ferry has."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 16}

    def default_device(self) -> Device:
        """Where new arrays go."""
        return Device()

    def devices(self) -> tuple[Device, ...]:
        """Every device of the machine."""
        return tuple(devices())

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        """The default type of each kind, which is the same on every device."""
        Device(device)
        return {
            "real floating": _dtypes.find_dtype(float),
            "complex floating": _dtypes.find_dtype(complex),
            "integral": _dtypes.int64,
            "indexing": _dtypes.int64,
        }

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's types that a device has. float16 and bfloat16 are not the standard's."""
        left_out = [_dtypes.float16, _dtypes.bfloat16]
        if not Device(device).properties.has_fp64:
            left_out += [_dtypes.float64, _dtypes.complex128]
        return {
            dtype.name: dtype
            for dtype in _dtypes.ALL
            if dtype not in left_out and (kind is None or _dtypes.isdtype(dtype, kind))
        }


def __array_namespace_info__() -> NamespaceInfo:
    """The inspection API of the Array API standard."""
    return NamespaceInfo()
