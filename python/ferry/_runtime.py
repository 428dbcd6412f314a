"""Memory, caches, timers, the log and the settings of the process."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from . import _core
from ._core import Array
from ._devices import Device
from ._io import Path
from ._options import choice
from ._typing import DeviceLike

_LIBRARIES = (
    "opencl",
    "clblast",
    "blas",
    "lapack",
    "sleef",
    "cuda",
    "nvrtc",
    "cublas",
    "cufft",
    "zlib",
    "jansson",
)
# These come last in fy_config.
_LATER_LIBRARIES = ("cusolver", "cudnn")
_LEVELS = ("warning", "info", "debug")


class MemoryStats(NamedTuple):
    """In bytes. `reserved` is `used` and the cached blocks; `free` is None if it is unknown."""

    total: int
    free: int | None
    used: int
    reserved: int
    peak_used: int
    peak_reserved: int
    limit: int


class KernelCacheInfo(NamedTuple):
    """The compiled kernels that are kept on disk."""

    directory: str
    kernels: int
    bytes: int
    limit: int
    enabled: bool


def memory_stats(device: DeviceLike = None) -> MemoryStats:
    """How much of a device's memory is in use."""
    return MemoryStats(*_core.memory_info(device))


def memory_summary(device: DeviceLike = None) -> str:
    """A table of a device's blocks by size."""
    return _core.memory_summary(device)


def reset_peak_memory(device: DeviceLike = None) -> None:
    """Starts the peaks of memory_stats again from the present figures."""
    _core.reset_peaks(device)


def empty_cache(device: DeviceLike = None) -> None:
    """Drops the plans of FFTs, and gives the cached blocks of memory back to the driver."""
    _core.empty_cache(device)


def release_caches(device: DeviceLike = None) -> None:
    """Releases cached blocks, compiled kernels and the workspaces of libraries."""
    _core.release_caches(device)


def set_memory_caching(enabled: bool, device: DeviceLike = None) -> None:
    """Whether freed blocks are kept for reuse, as they are at first."""
    _core.set_caching(device, enabled)


def set_memory_limit(limit: int | None, device: DeviceLike = None) -> None:
    """The most bytes that may be reserved; beyond it comes a MemoryError. None lifts it."""
    _core.set_limit(device, limit or 0)


def kernel_cache_info() -> KernelCacheInfo:
    """Where compiled kernels are kept, and how many."""
    return KernelCacheInfo(*_core.cache_info())


def clear_kernel_cache() -> None:
    """Removes the compiled kernels from the disk."""
    _core.cache_clear()


def prepare(*arrays: Array) -> None:
    """Compiles the kernels that eval needs. Reductions, products and joins may run on the way."""
    _core.prepare(arrays)


def is_ready(x: Array, /) -> bool:
    """Whether the array has been evaluated and its device has finished it.

    It waits for no queue, but launches a product or a convolution that has been held back.
    """
    return _core.is_ready(x)


def generated_source(x: Array, /) -> str:
    """The source of the kernel that computes a pending array."""
    return _core.generated_source(x)


def set_deterministic(deterministic: bool = True, /) -> None:
    """Asks for sums and means with the same bits on every device."""
    _core.set_deterministic(deterministic)


def is_deterministic() -> bool:
    """Whether set_deterministic or FERRY_DETERMINISTIC is in effect."""
    return _core.is_deterministic()


class Timer:
    """Times a device's work from now, or over a with statement.

    Stopping evaluates the arrays that have been made since the start and are still held. One that
    was pending before counts only if it is evaluated in between, or they need it.
    """

    def __init__(self, device: DeviceLike = None) -> None:
        self._device = Device(device)
        self._start()

    def _start(self) -> None:
        self._handle = _core.timer_start(self._device)
        self._is_running = True

    def stop(self) -> None:
        """Queues the pending work and marks the end, without waiting for the device."""
        _core.timer_finish(self._handle)
        self._is_running = False

    @property
    def seconds(self) -> float:
        """Stops the timer if it is running, and waits for the device to get that far."""
        if self._is_running:
            self.stop()
        return _core.timer_seconds(self._handle)

    def __enter__(self) -> Timer:
        self._start()
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        # An exception, such as Ctrl-C, does not wait behind work that nobody will read.
        if kind is None:
            self.stop()
        else:
            _core.timer_stop(self._handle)
            self._is_running = False


def set_log_callback(
    callback: Callable[[str, str], object] | None,
    level: Literal["warning", "info", "debug"] = "info",
) -> None:
    """Calls callback(level, message) after each call that logged something. None stops that."""
    _core.set_log_callback(
        choice("level", level, _LEVELS) + 1,
        None if callback is None else lambda number, text: callback(_LEVELS[number - 1], text),
    )


def _package_path() -> bytes:
    """The folders of packages where pip has put libraries that Ferry can load."""
    with_blas = ("numpy", "scipy", "scipy_openblas32", "scipy_openblas64", "ferry/libs")
    packages = ("nvidia", "torch", *with_blas)
    own = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    folders = (
        folder
        for folder in dict.fromkeys([*sys.path, own])
        if os.path.isabs(folder) and any(os.path.isdir(os.path.join(folder, p)) for p in packages)
    )
    return os.fsencode(os.pathsep.join(folders))


def _encoded(path: Path | None) -> bytes | None:
    return None if path is None else os.fsencode(path)


def configure(
    *,
    ignore_environment: bool = False,
    fusion: bool = True,
    force_cpu: bool = False,
    threads: int = 0,
    gpu_kernel_shape: bool = False,
    device: str | None = None,
    cache: bool = True,
    cache_directory: Path | None = None,
    cache_limit: int = 0,
    libraries: dict[str, Path] | None = None,
    trace_file: Path | None = None,
    deterministic: bool = False,
    compile: str = "default",
) -> None:
    """Replaces the settings that the FERRY_* variables give. Call it before using any device.

    `libraries` has paths for any of opencl, clblast, blas, lapack, sleef, cuda, nvrtc, cublas,
    cufft, cusolver, cudnn, zlib and jansson. `compile` is "default", "always" or "never".
    """
    libraries = libraries or {}
    for name in libraries:
        choice("a library", name, _LIBRARIES + _LATER_LIBRARIES)
    paths = (cache_directory, *map(libraries.get, _LIBRARIES), trace_file)
    settings: tuple[Any, ...] = (
        *(ignore_environment, not fusion, force_cpu, threads, gpu_kernel_shape, device),
        *map(_encoded, paths),
        *(cache_limit, not cache, deterministic, _package_path()),
        choice("compile", compile, ("default", "always", "never")),
        *(_encoded(libraries.get(name)) for name in _LATER_LIBRARIES),
    )
    _core.configure(*settings)


# The settings outlive the module, and are fixed already if it is imported a second time.
with contextlib.suppress(ValueError):
    configure()
