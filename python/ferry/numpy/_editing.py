"""Repeating, rolling, adding and removing elements, and applying functions to parts of arrays."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy

from .. import _core
from .._core import Array
from .._typing import Axes, Shape
from ._base import (
    BOOL,
    INT64,
    ArrayLike,
    all_axes,
    cast_to,
    convert,
    core,
    is_weak,
    ndarray,
    one_axis,
)
from ._creation import empty, ones, with_leading_axes, without_leading_axes, zeros
from ._ranges import arange

__all__ = [
    "apply_along_axis",
    "apply_over_axes",
    "copyto",
    "delete",
    "insert",
    "repeat",
    "resize",
    "roll",
    "tile",
    "trim_zeros",
]


def _along(a: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    """The array and its axis, or the array flattened if there is none."""
    x = convert(a)
    return (core.reshape(x, -1), 0) if axis is None else (x, one_axis(axis, x.ndim))


def _at(axis: int, key: object) -> tuple[object, ...]:
    return (slice(None),) * axis + (key,)


def tile(A: ArrayLike, reps: Shape) -> ndarray:
    """The whole array, repeated along each axis."""
    return core.tile(convert(A), reps)


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> ndarray:
    """Each position along an axis repeated in place; with no axis, each element."""
    x, axis = _along(with_leading_axes(convert(a), 1), axis)
    if isinstance(repeats, Array | numpy.ndarray):
        if not numpy.can_cast(repeats.dtype, INT64):
            raise TypeError(f"repeat: the counts are integers, not {repeats.dtype}")
        repeats = repeats.astype(INT64) if repeats.dtype.kind == "b" else repeats
    elif type(repeats) is not int:
        repeats = numpy.asarray(repeats, INT64)
    return core.repeat(x, repeats, axis)


def roll(a: ArrayLike, shift: ArrayLike, axis: Axes = None) -> ndarray:
    """The elements moved along the axes; those that leave one end enter at the other."""
    x = convert(a)
    if type(shift) is int and abs(shift) < 2**63 and (axis is None or type(axis) is int):
        return core.roll(x, shift, None if axis is None else one_axis(axis, x.ndim))
    pairs = numpy.broadcast(shift.tolist() if isinstance(shift, Array) else shift, axis or 0)
    if pairs.ndim > 1:
        raise ValueError("roll: shift and axis are numbers or flat sequences")
    lengths = (x.size,) if axis is None else x.shape
    shifts = [0] * len(lengths)
    for step, each in pairs if axis != () else ():
        shifts[one_axis(each, len(lengths))] += int(step)
    shifts = [step % (length or 1) for step, length in zip(shifts, lengths, strict=True)]
    return core.roll(x, shifts, None if axis is None else range(x.ndim)) if x.ndim else core.copy(x)


def _positions(obj: object, length: int, beside: ndarray) -> ndarray:
    """The integers or the mask that the `obj` of delete and insert stands for."""
    if isinstance(obj, slice):
        return arange(*obj.indices(length), like=beside)
    positions = convert(obj, None, beside)
    is_untyped = positions.size == 0 and not hasattr(obj, "dtype")
    return cast_to(positions, INT64) if is_untyped else positions


def _position(index: Any, length: int, room: int) -> int:
    if not -length <= operator.index(index) < length + room:
        raise IndexError(f"index {index} is out of range for an axis of length {length}")
    return operator.index(index) + (length if index < 0 else 0)


def delete(arr: ArrayLike, obj: ArrayLike | slice, axis: int | None = None) -> ndarray:
    """A copy without some positions along an axis."""
    x, axis = _along(arr, axis)
    length = x.shape[axis]
    if type(obj) is int or isinstance(obj, numpy.integer):
        obj = slice(start := _position(obj, length, 0), start + 1)
    if isinstance(obj, slice) and (gap := range(length)[obj]).step == 1:
        sides = slice(gap.start), slice(gap.start + len(gap), None)
        return core.concat([x[_at(axis, side)] for side in sides], axis)
    positions = _positions(obj, length, x)
    if positions.dtype is BOOL:
        if positions.shape != (length,):
            raise ValueError(f"delete: a mask of shape {positions.shape} is not of length {length}")
        return x[_at(axis, ~positions)]
    kept = ones(length, BOOL, like=x)
    kept[positions] = False
    return x[_at(axis, kept)]


def _insert_at_one(x: ndarray, index: int, values: ndarray, axis: int) -> ndarray:
    shape = (*x.shape[:axis], values.shape[axis], *x.shape[axis + 1 :])
    middle = core.broadcast_to(without_leading_axes(values, x.ndim), shape)
    return core.concat([x[_at(axis, slice(index))], middle, x[_at(axis, slice(index, None))]], axis)


def insert(
    arr: ArrayLike, obj: ArrayLike | slice, values: ArrayLike, axis: int | None = None
) -> ndarray:
    """A copy with values put before some positions along an axis."""
    x, axis = _along(arr, axis)
    length, added = x.shape[axis], convert(values, x.dtype, x)
    positions: Any = numpy.asarray(obj) if type(obj) is int else _positions(obj, length, x)
    if positions.ndim > 1 or (positions.dtype is BOOL and positions.ndim == 0):
        raise ValueError("insert: the positions are one integer, or a vector")
    if positions.dtype is BOOL:
        positions = core.flatnonzero(positions)
    if positions.size == 1:
        added = with_leading_axes(added, x.ndim)
        added = added if positions.ndim else core.moveaxis(added, 0, axis)
        return _insert_at_one(x, _position(positions.item(), length, 1), added, axis)
    if positions.dtype.kind not in "iu":
        raise IndexError(f"insert: the positions are integers, not {positions.dtype}")
    positions = cast_to(positions, INT64)
    if core.any((positions < -length) | (positions > length), None, False):
        raise IndexError(f"insert: a position is out of range for an axis of length {length}")
    positions = core.where(positions < 0, positions + length, positions)
    positions[core.argsort(positions, 0, False)] += arange(len(positions), like=x)
    is_old = ones(length + len(positions), BOOL, like=x)
    is_old[positions] = False
    result = empty((*x.shape[:axis], len(is_old), *x.shape[axis + 1 :]), x.dtype, like=x)
    result[_at(axis, positions)] = added
    result[_at(axis, is_old)] = x
    return result


def resize(a: ArrayLike, new_shape: Shape) -> ndarray:
    """A new array of a shape, filled with the elements of `a` over and over."""
    x, shape = core.reshape(convert(a), -1), _core.broadcast_shapes(new_shape, ())
    count = math.prod(shape)
    if x.size == 0:
        return zeros(shape, x.dtype, like=x)
    return core.reshape(core.tile(x[:count], -(-count // x.size))[:count], shape)


def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes = None) -> ndarray:
    """A view without the zeros at the front ("f") and the back ("b") of the axes."""
    x, sides = convert(filt), trim.lower()
    if sides not in ("fb", "bf", "f", "b"):
        raise ValueError(f"trim_zeros: trim is made of 'f' and 'b', not {trim!r}")
    key = [slice(None)] * x.ndim
    for each in all_axes(axis, x.ndim):
        used = core.any(x, [other for other in range(x.ndim) if other != each], False)
        if not core.any(used, None, False):
            key[each] = slice(0)
            continue
        front, back = (int(core.argmax(line, None, False)) for line in (used, used[::-1]))
        key[each] = slice(front if "f" in sides else 0, len(used) - (back if "b" in sides else 0))
    return x[tuple(key)]


def copyto(dst: Array, src: ArrayLike, casting: Any = "same_kind", where: ArrayLike = True) -> None:
    """Stores `src`, broadcast, in the elements of `dst` at which `where` is true."""
    if not isinstance(dst, Array):
        raise TypeError(f"copyto: dst must be an array on a device, not {type(dst).__name__}")
    target = convert(dst)
    if is_weak(src):
        numpy.copyto(number := numpy.empty((), target.dtype), src, casting)
        src = number
    source = convert(src, None, target)
    if not numpy.can_cast(source.dtype, target.dtype, casting):
        raise TypeError(f"copyto: {source.dtype} does not cast {casting!r} to {target.dtype}")
    source = without_leading_axes(cast_to(source, target.dtype), target.ndim)
    source = source if source.device == target.device else source.to(target.device)
    if where is not True:
        mask = convert(where, None if hasattr(where, "dtype") else BOOL, target)
        if mask.dtype is not BOOL:
            raise TypeError(f"copyto: where holds bools, not {mask.dtype}")
        source = core.where(
            core.broadcast_to(mask.to_device(target.device), dst.shape), source, dst
        )
    target[...] = source


def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> ndarray:
    """The results of a function for each line along an axis, whose place their axes take."""
    x = convert(arr)
    axis = one_axis(axis, x.ndim)
    lines = core.moveaxis(x, axis, -1)
    result = None
    for index in numpy.ndindex(lines.shape[:-1]):
        value = convert(func1d(lines[(*index, ...)], *args, **kwargs), None, x)
        if result is None:
            result = empty(lines.shape[:-1] + value.shape, value.dtype, like=x)
        result[(*index, ...)] = value
    if result is None:
        raise ValueError(f"apply_along_axis: shape {x.shape} has no lines along axis {axis}")
    own = range(x.ndim - 1, result.ndim)
    return core.moveaxis(result, own, range(axis, axis + len(own)))


def apply_over_axes(func: Callable[[ndarray, int], Any], a: ArrayLike, axes: Shape) -> ndarray:
    """func(x, axis) for each axis in turn. An axis that it removes comes back with length 1."""
    x = convert(a)
    for each in numpy.atleast_1d(axes).tolist():
        axis = one_axis(each, x.ndim)
        result = convert(func(x, axis), None, x)
        if result.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(f"apply_over_axes: shape {x.shape} has become {result.shape}")
        x = result if result.ndim == x.ndim else core.expand_dims(result, axis)
    return x
