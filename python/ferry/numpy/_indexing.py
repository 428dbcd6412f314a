"""Taking and putting elements by their positions, or by conditions."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy

from .. import _core
from .._core import Array
from ._base import (
    BOOL,
    INT64,
    ArrayLike,
    cast_to,
    convert,
    core,
    first_array,
    ndarray,
    one_axis,
    promote,
    store,
    wrap,
)
from ._editing import resize

__all__ = [
    "choose",
    "compress",
    "diagonal",
    "extract",
    "fill_diagonal",
    "place",
    "put",
    "put_along_axis",
    "putmask",
    "select",
    "take",
    "take_along_axis",
]

# The values of fy_index_mode.
_MODES = {"raise": 0, None: 0, "clip": 1, "wrap": 2}


def index_mode(name: str, mode: Any) -> int:
    """What an index out of range means, as the library numbers it."""
    if mode not in _MODES:
        raise ValueError(f"{name}: mode is 'raise', 'clip' or 'wrap', not {mode!r}")
    return _MODES[mode]


def as_positions(name: str, indices: object, where: Array | None) -> ndarray:
    """An array of integers. Bools count as 0 and 1, and an empty list has no type to object to."""
    places = convert(indices, None, where)
    if places.dtype.kind in "iu":
        return places
    if places.dtype == BOOL or (places.size == 0 and isinstance(indices, Sequence)):
        return cast_to(places, INT64)
    raise TypeError(f"{name}: indices must be integers, not {places.dtype}")


def _along(x: ndarray, axis: int | None) -> tuple[ndarray, int]:
    if axis is None or x.ndim == 0:
        return core.reshape(x, -1), one_axis(axis or 0, 1)
    return x, one_axis(axis, x.ndim)


def _destination(name: str, a: object) -> ndarray:
    if not isinstance(a, Array):
        raise TypeError(f"{name}: writes to an array on a device, not to {type(a).__name__}")
    return convert(a)


def take(
    a: ArrayLike, indices: ArrayLike, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> ndarray:
    """The elements at the positions along an axis, or in the flattened array."""
    x, axis = _along(convert(a, None, first_array([indices])), axis)
    places = indices if type(indices) is int else as_positions("take", indices, x)
    return store(core.take(x, places, axis, index_mode("take", mode)), out)


def _matching_places(name: str, x: ndarray, indices: ArrayLike, axis: int) -> ndarray:
    places = convert(indices, None, x)
    if places.dtype.kind not in "iu":
        raise IndexError(f"{name}: indices must be integers, not {places.dtype}")
    if places.ndim != x.ndim:
        raise ValueError(f"{name}: the indices need {x.ndim} axes, not {places.ndim}")
    lengths = zip(x.shape, places.shape, strict=True)
    if any(n != axis and 1 != own != other != 1 for n, (own, other) in enumerate(lengths)):
        raise IndexError(f"{name}: indices of shape {places.shape} do not suit {x.shape}")
    return places


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> ndarray:
    """From each line along the axis, the elements at the positions in the same line of indices."""
    x, axis = _along(convert(arr, None, first_array([indices])), axis)
    return core.take_along_axis(x, _matching_places("take_along_axis", x, indices, axis), axis, 0)


def put_along_axis(arr: ndarray, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """Writes the elements that take_along_axis would read."""
    target = _destination("put_along_axis", arr)
    x, line = _along(target, axis)
    places = _matching_places("put_along_axis", x, indices, line)
    source = convert(values, x.dtype, x)
    if axis is None:
        put(target, places, core.broadcast_to(source, places.shape))
    else:
        core.put_along_axis(x, places, source, line, 0)


def put(a: ndarray, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    """Writes values, which repeat if they are too few, at positions in the flattened array."""
    target, rule = _destination("put", a), index_mode("put", mode)
    places = core.reshape(as_positions("put", ind, target), -1)
    source = convert(v, target.dtype, target)
    if source.size == 0 and (target.size or not places.size):
        return
    elements = core.reshape(wrap(target) if target.is_contiguous else core.copy(target), -1)
    core.put(elements, places, resize(source, places.shape), 0, rule)
    if not target.is_contiguous:
        target[...] = core.reshape(elements, target.shape)


def put_in_place(self: ndarray, indices: ArrayLike, values: ArrayLike, mode: str = "raise") -> None:
    """Writes values, which repeat if they are too few, at positions in the flattened array."""
    put(self, indices, values, mode)


def _mask_for(name: str, mask: ArrayLike, target: ndarray) -> ndarray:
    chosen = convert(mask, BOOL, target)
    if chosen.size != target.size:
        raise ValueError(f"{name}: the mask has {chosen.size} elements, not {target.size}")
    return core.reshape(chosen, target.shape)


def putmask(a: ndarray, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Where the mask is true, writes the value of the same position, repeating them to fit."""
    target = _destination("putmask", a)
    chosen = _mask_for("putmask", mask, target)
    if isinstance(values, Array | numpy.ndarray) and not numpy.can_cast(values.dtype, target.dtype):
        raise TypeError(f"putmask: {values.dtype} does not cast safely to {target.dtype}")
    source = convert(values, target.dtype, target)
    if source.size:
        source = core.reshape(source, ()) if source.size == 1 else resize(source, target.shape)
        target[...] = core.where(chosen, source, target)


def place(arr: ndarray, mask: ArrayLike, vals: ArrayLike) -> None:
    """Where the mask is true, writes the values in turn, repeating them if they are too few."""
    target = _destination("place", arr)
    places = core.flatnonzero(_mask_for("place", mask, target))
    source = convert(vals, target.dtype, target)
    if places.size and not source.size:
        raise ValueError("place: there are no values to write")
    put(target, places, source)


def choose(a: ArrayLike, choices: Any, out: Any = None, mode: str = "raise") -> ndarray:
    """At each position, the element of the array that `a` numbers there. All of them broadcast."""
    rule, is_stacked = index_mode("choose", mode), isinstance(choices, Array | numpy.ndarray)
    numbers = as_positions("choose", a, first_array([choices] if is_stacked else choices))
    if len(choices) == 0:
        raise ValueError("choose: there are no choices")
    if is_stacked:
        table = convert(choices, None, numbers)
    else:
        with numbers.device:
            table = core.stack(core.broadcast_arrays(promote(*choices)), 0)
    shape = numpy.broadcast_shapes(numbers.shape, table.shape[1:])
    if rule == 0 and ((numbers < 0) | (numbers >= len(table))).any():
        raise ValueError(f"choose: a number is out of range for {len(table)} choices")
    table = core.reshape(
        table, (len(table), *[1] * (len(shape) + 1 - table.ndim), *table.shape[1:])
    )
    places = core.broadcast_to(numbers, (1, *shape))
    return store(core.take_along_axis(table, places, 0, rule or _MODES["clip"])[0], out)


def compress(
    condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: Any = None
) -> ndarray:
    """The slices along an axis for which the condition, which may be shorter, is true."""
    x = convert(a, None, first_array([condition]))
    chosen = convert(condition, None, x)
    if chosen.ndim != 1:
        raise ValueError(f"compress: the condition must be a vector, not of shape {chosen.shape}")
    return take(x, core.flatnonzero(chosen), axis, out)


def compress_self(
    self: ndarray, condition: ArrayLike, axis: int | None = None, out: Any = None
) -> ndarray:
    """The slices along an axis for which the condition, which may be shorter, is true."""
    return compress(condition, self, axis, out)


def extract(condition: ArrayLike, arr: ArrayLike) -> ndarray:
    """The elements for which the condition is true, with both flattened."""
    return compress(core.reshape(convert(condition, None, first_array([arr])), -1), arr)


def select(
    condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0
) -> ndarray:
    """At each position, the choice of the first condition that is true, or else the default."""
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError("select: needs as many choices as conditions, and at least one")
    where = first_array([*condlist, *choicelist, default])
    conditions = [convert(each, None, where) for each in condlist]
    if any(each.dtype != BOOL for each in conditions):
        raise TypeError("select: the conditions must be arrays of bools")
    with conditions[0].device:
        *choices, result = promote(*choicelist, default)
    for condition, choice in zip(reversed(conditions), reversed(choices), strict=True):
        result = core.where(condition, choice, result)
    return _core.to_ndarray(result, False)


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    """A view of a diagonal between two axes, which becomes the last axis."""
    x = convert(a)
    if x.ndim < 2:
        raise ValueError(f"diagonal: needs two axes, not the shape {x.shape}")
    axes = one_axis(axis1, x.ndim), one_axis(axis2, x.ndim)
    if axes[0] == axes[1]:
        raise ValueError("diagonal: axis1 and axis2 are the same")
    return core.diagonal(core.moveaxis(x, axes, (-2, -1)), operator.index(offset))


def cube_side(name: str, shape: tuple[int, ...]) -> int:
    """The one length of two or more axes."""
    if len(shape) < 2 or len(set(shape)) > 1:
        raise ValueError(f"{name}: needs two or more axes of one length, not the shape {shape}")
    return shape[0]


def fill_diagonal(a: ndarray, val: ArrayLike, wrap: bool = False) -> None:
    """Writes the main diagonal. With `wrap`, it starts again down a tall matrix."""
    target = _destination("fill_diagonal", a)
    if target.ndim == 2:
        columns = target.shape[1]
        target.flat[: None if wrap else columns * columns : columns + 1] = val
    else:
        side = cube_side("fill_diagonal", target.shape)
        target.flat[:: sum(side**power for power in range(target.ndim))] = val
