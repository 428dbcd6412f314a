"""Work spread over several devices of one machine, of any vendors."""

from __future__ import annotations

import contextvars
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypeVar

from . import _core
from ._core import Array
from ._devices import Device
from ._exchange import asarray, is_numpy, is_numpy_scalar, is_torch
from ._typing import DeviceLike, Operand

__all__ = ["all_gather", "all_reduce", "broadcast", "gather", "map", "reduce", "run", "split"]

Reduction: TypeAlias = Literal["sum", "prod", "min", "max"]
Combiner: TypeAlias = Literal["concat"] | Reduction
_Result = TypeVar("_Result")
_REDUCTIONS = {"sum": 1, "prod": 2, "min": 3, "max": 4}


def _reduction(name: str) -> int:
    if name not in _REDUCTIONS:
        raise ValueError(f"{name!r} is not one of the reductions {', '.join(_REDUCTIONS)}")
    return _REDUCTIONS[name]


def _devices(devices: Iterable[DeviceLike]) -> tuple[Device, ...]:
    if isinstance(devices, str):
        raise TypeError(f"expected a list of devices, not the one string {devices!r}")
    return tuple(Device(device) for device in devices)


def _array(x: Operand) -> Array:
    return x if isinstance(x, Array) else asarray(x, device="cpu")


def split(
    x: Operand,
    devices: Iterable[DeviceLike],
    /,
    *,
    axis: int = 0,
    shares: Iterable[float] | None = None,
) -> tuple[Array, ...]:
    """Consecutive parts of `x`, one on each device: even ones, or in proportion to `shares`."""
    sizes = None if shares is None else tuple(shares)
    return _core.parallel_split(_array(x), axis, _devices(devices), sizes)


def broadcast(x: Operand, devices: Iterable[DeviceLike], /) -> tuple[Array, ...]:
    """The whole of `x` on each device."""
    return _core.parallel_broadcast(_array(x), _devices(devices))


def _home(parts: Sequence[Operand], device: DeviceLike) -> DeviceLike:
    if device is None:
        return next((part.device for part in parts if isinstance(part, Array)), None)
    return device


def gather(parts: Sequence[Operand], /, *, axis: int = 0, device: DeviceLike = None) -> Array:
    """Parts from any devices, joined on one: by default that of the first."""
    return _core.parallel_gather(parts, axis, _home(parts, device))


def reduce(
    parts: Sequence[Operand], /, combine: Reduction = "sum", *, device: DeviceLike = None
) -> Array:
    """Parts of one shape and type, combined in order on one device: by default the first's."""
    return _core.parallel_reduce(parts, _reduction(combine), _home(parts, device))


def all_gather(parts: Sequence[Array], /, *, axis: int = 0) -> tuple[Array, ...]:
    """The result of gather on the device of each part."""
    return _core.parallel_all_gather(parts, axis)


def all_reduce(parts: Sequence[Array], /, combine: Reduction = "sum") -> tuple[Array, ...]:
    """The result of reduce on the device of each part, all with the same bits."""
    return _core.parallel_all_reduce(parts, _reduction(combine))


def _arrays_in(result: object) -> list[Array]:
    items = result if isinstance(result, tuple | list) else [result]
    return [item for item in items if isinstance(item, Array)]


def run(
    function: Callable[..., _Result], devices: Iterable[DeviceLike], /, *arguments: Sequence[Any]
) -> list[_Result]:
    """Calls the function for all the devices at once, and lists what it returns.

    Each call has a thread on which its device is current, and gets its own item of each sequence
    in `arguments`. Arrays that it returns, alone or in a tuple or list, are evaluated there. When
    all have ended, the exception of the first that raised one is raised again.
    """
    chosen = _devices(devices)
    for items in arguments:
        if len(items) != len(chosen):
            raise ValueError(f"run: an argument has {len(items)} items for {len(chosen)} devices")
    results: list[Any] = [None] * len(chosen)
    failures: dict[int, BaseException] = {}
    context = contextvars.copy_context()

    def task(index: int) -> None:
        try:
            results[index] = context.copy().run(function, *(items[index] for items in arguments))
            _core.eval_list(_arrays_in(results[index]))
        except BaseException as failure:
            failures[index] = failure

    try:
        _core.parallel_run(chosen, task)
        if failures:
            raise failures[min(failures)]
        return results
    finally:
        # A traceback holds this frame, and such a cycle would keep device memory until collected.
        failures.clear()


def _replicas(parameter: Any, devices: Sequence[Device]) -> Sequence[object]:
    is_array = isinstance(parameter, Array) or is_numpy(parameter) or is_torch(parameter)
    if is_array and not is_numpy_scalar(parameter):
        return broadcast(parameter, devices)
    return [parameter] * len(devices)


def _combine(results: list[Any], combine: Any, axis: int, device: DeviceLike) -> Any:
    """One result from each device's, which are arrays or tuples of them."""
    first = results[0]
    if all(isinstance(result, Array) for result in results) and isinstance(combine, str):
        if combine == "concat":
            return gather(results, axis=axis, device=device)
        return _core.parallel_reduce(results, _reduction(combine), device)
    if all(result is None for result in results):
        return None
    if not all(isinstance(result, tuple) and len(result) == len(first) for result in results):
        kinds = ", ".join(type(result).__name__ for result in results)
        raise TypeError(
            "map: the function must return an array, None, or tuples of one length, to suit "
            f"combine={combine!r}; it returned {kinds}"
        )
    ways = [combine] * len(first) if isinstance(combine, str) else combine
    if len(ways) != len(first):
        raise ValueError(f"map: combine has {len(ways)} items for {len(first)} results")
    return tuple(
        _combine([result[i] for result in results], way, axis, device) for i, way in enumerate(ways)
    )


def map(
    function: Callable[..., Any],
    devices: Iterable[DeviceLike],
    /,
    *batches: Operand,
    parameters: Sequence[object] = (),
    axis: int = 0,
    shares: Iterable[float] | None = None,
    combine: Combiner | Sequence[Combiner] = "concat",
    device: DeviceLike = None,
) -> Any:
    """function(*batches, *parameters), with the batches split over the devices.

    Parameters that are arrays are copied to each device, and others are passed as they are. The
    function returns an array or a tuple of them. `combine` says how each is put together, on
    `device` or else on that of the first batch. A device whose part is empty is left out.
    """
    arrays = [_array(batch) for batch in batches]
    if not arrays:
        raise ValueError("map: there is no batch to split")
    chosen = _devices(devices)
    sizes = None if shares is None else tuple(shares)
    parts = [split(batch, chosen, axis=axis, shares=sizes) for batch in arrays]
    if len({batch.shape[axis] for batch in arrays}) > 1:
        shapes = " and ".join(str(batch.shape) for batch in arrays)
        raise ValueError(f"map: batches of shapes {shapes} differ on axis {axis}")
    used = [i for i, part in enumerate(parts[0]) if part.shape[axis] > 0] or [0]
    working = [chosen[i] for i in used]
    results = run(
        function,
        working,
        *([each[i] for i in used] for each in parts),
        *(_replicas(parameter, working) for parameter in parameters),
    )
    return _combine(results, combine, axis, _home(arrays, device))
