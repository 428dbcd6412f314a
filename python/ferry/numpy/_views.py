"""Other shapes and orders of axes for the same elements."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy

from .. import _core, _exchange, _shape
from .._core import Array
from .._typing import Axes, Shape
from ._base import (
    ArrayLike,
    all_axes,
    convert,
    convert_all,
    core,
    first_array,
    ndarray,
    one_axis,
    wrap,
)
from ._creation import with_leading_axes
from ._layout import Order, memory_axes, order_letter, visiting_axes

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast",
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "matrix_transpose",
    "may_share_memory",
    "moveaxis",
    "ndim",
    "permute_dims",
    "ravel",
    "reshape",
    "rollaxis",
    "rot90",
    "shape",
    "shares_memory",
    "size",
    "squeeze",
    "swapaxes",
    "transpose",
]


def shape(a: Any) -> tuple[int, ...]:
    """The length of each axis."""
    if isinstance(a, list | tuple) and first_array(a) is not None:
        a = convert(a)
    return a.shape if isinstance(a, Array) else numpy.shape(a)


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return len(shape(a))


def size(a: ArrayLike, axis: Axes = None) -> int:
    """The number of elements, in all or along some axes."""
    lengths = shape(a)
    return math.prod(lengths[each] for each in all_axes(axis, len(lengths)))


def reshape(
    a: ArrayLike, /, shape: Shape, order: Order = "C", *, copy: bool | None = None
) -> ndarray:
    """The elements in a new shape, one length of which may be -1. It is a view if possible."""
    x = a if type(a) is ndarray else convert(a)
    letter = order if order == "C" else order_letter(order, "C", "CFA")
    if letter == "F" or (letter == "A" and x.flags.fnc):
        lengths: Any = list(shape)[::-1] if numpy.iterable(shape) else shape
        return reshape(x.T, lengths, copy=copy).T
    if copy is None:
        return core.reshape(x, shape)
    if isinstance(copy, str):
        raise ValueError(f"copy is True, False or None, not {copy!r}")
    return convert(_shape.reshape(x, shape, copy=bool(copy)))


def ravel(a: ArrayLike, order: Order = "C") -> ndarray:
    """The elements as a contiguous vector, which is a view if they lie in that order."""
    x = a if type(a) is ndarray else convert(a)
    if order != "C":
        letter = order_letter(order, "C")
        axes = visiting_axes(x) if letter == "K" else memory_axes(x, letter)
        x = x if axes is None else core.permute_dims(x, axes)
    return core.reshape(x, -1) if x.is_contiguous else wrap(core.reshape(core.copy(x), -1))


def transpose(a: ArrayLike, axes: Shape | None = None) -> ndarray:
    """A view with the axes in the order given, or reversed."""
    x = a if type(a) is ndarray else convert(a)
    if axes is None:
        return x.T
    try:
        return core.permute_dims(x, axes)
    except (IndexError, ValueError):
        all_axes(axes, x.ndim)  # for its AxisError
        raise


permute_dims = transpose


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    """A view with the last two axes swapped."""
    return convert(x).mT


def moveaxis(a: ArrayLike, source: Shape, destination: Shape) -> ndarray:
    """A view with some axes moved; the others keep their order."""
    x = convert(a)
    return core.moveaxis(x, all_axes(source, x.ndim), all_axes(destination, x.ndim))


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> ndarray:
    """A view with one axis moved to lie before the axis `start`."""
    x = convert(a)
    axis = one_axis(axis, x.ndim)
    before = start if start == x.ndim else one_axis(start, x.ndim)
    return core.moveaxis(x, axis, before - (axis < before))


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> ndarray:
    """A view with two axes exchanged."""
    x = convert(a)
    axes = list(range(x.ndim))
    first, second = one_axis(axis1, x.ndim), one_axis(axis2, x.ndim)
    axes[first], axes[second] = second, first
    return core.permute_dims(x, axes)


def expand_dims(a: ArrayLike, axis: Shape) -> ndarray:
    """A view with axes of length 1 at these positions of the result."""
    x = convert(a)
    axes = all_axes(axis, x.ndim + (len(axis) if isinstance(axis, tuple | list) else 1))
    return core.expand_dims(x, axes) if axes else x[...]


def squeeze(a: ArrayLike, axis: Axes = None) -> ndarray:
    """A view without these axes of length 1, or without all of them."""
    x = convert(a)
    if axis is None or (x.ndim == 0 and axis in (0, -1)):
        return core.squeeze(x, None)
    return core.squeeze(x, all_axes(axis, x.ndim))


def _one_or_all(arrays: Sequence[ndarray]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def atleast_1d(*arys: ArrayLike) -> Any:
    """Each array, as a vector if it has no axes."""
    return _one_or_all([with_leading_axes(x, 1) for x in convert_all(*arys)])


def atleast_2d(*arys: ArrayLike) -> Any:
    """Each array, as a row if it has fewer than two axes."""
    return _one_or_all([with_leading_axes(x, 2) for x in convert_all(*arys)])


def with_depth(x: ndarray) -> ndarray:
    """`x` with at least three axes, the last of which is new."""
    return x if x.ndim >= 3 else with_leading_axes(x, 2)[:, :, None]


def atleast_3d(*arys: ArrayLike) -> Any:
    """Each array, as an image of depth 1 if it has fewer than three axes."""
    return _one_or_all([with_depth(x) for x in convert_all(*arys)])


def flip(m: ArrayLike, axis: Axes = None) -> ndarray:
    """A view with the elements reversed along the axes."""
    x = convert(m)
    return core.flip(x, None if axis is None else all_axes(axis, x.ndim))


def fliplr(m: ArrayLike) -> ndarray:
    """A view with the columns reversed."""
    return flip(m, 1)


def flipud(m: ArrayLike) -> ndarray:
    """A view with the rows reversed."""
    return flip(m, 0)


def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> ndarray:
    """A view turned by `k` right angles, from the first axis towards the second."""
    x = convert(m)
    if len(axes) != 2:
        raise ValueError(f"rot90: a plane has two axes, not {len(axes)}")
    first, second = all_axes(axes, x.ndim)
    turned = core.flip(x, ((), (second,), (first, second), (first,))[k % 4])
    return swapaxes(turned, first, second) if k % 2 else turned


def broadcast_to(array: ArrayLike, shape: Shape, subok: bool = False) -> ndarray:
    """A view that repeats the elements without storing them again."""
    return core.broadcast_to(convert(array), shape)


def broadcast_arrays(*args: ArrayLike, subok: bool = False) -> tuple[ndarray, ...]:
    """A view of each array in the shape that they all broadcast to."""
    arrays = convert_all(*args)
    common = broadcast_shapes(*(x.shape for x in arrays))
    return tuple(x if x.shape == common else core.broadcast_to(x, common) for x in arrays)


def broadcast_shapes(*args: Shape) -> tuple[int, ...]:
    """The shape that these shapes broadcast to."""
    return tuple(functools.reduce(_core.broadcast_shapes, args, ()))


def _overlap(a: Any, b: Any) -> int:
    """An fy_overlap. A host array can lie in the memory of an array on "cpu"."""
    a, b = (_exchange.asarray(x, copy=False) if type(x) is numpy.ndarray else x for x in (a, b))
    return _core.overlap_of(a, b) if isinstance(a, Array) and isinstance(b, Array) else 0


def shares_memory(a: Any, b: Any, /, max_work: int | None = None) -> bool:
    """Whether a write to one array can show in the other. max_work=0 compares only their bounds."""
    return _overlap(a, b) > (0 if max_work == 0 else 1)


def may_share_memory(a: Any, b: Any, /, max_work: int | None = None) -> bool:
    """Whether the bounds of two arrays overlap. Any `max_work` but 0 compares their elements."""
    return shares_memory(a, b, max_work or 0)


class broadcast:
    """Arrays in their common shape, as `values`, and an iterator over their elements in step."""

    def __init__(self, *arrays: ArrayLike) -> None:
        self.values = broadcast_arrays(*arrays)
        self.shape = self.values[0].shape if arrays else ()
        self.size = math.prod(self.shape)
        self.ndim = self.nd = len(self.shape)
        self.numiter = len(arrays)
        self.reset()

    def reset(self) -> None:
        """Starts the iteration again."""
        self.index = 0
        self.iters = tuple(x.flat for x in self.values)

    def __iter__(self) -> Iterator[tuple[ndarray, ...]]:
        return self

    def __next__(self) -> tuple[ndarray, ...]:
        if self.index == self.size:
            raise StopIteration
        self.index += 1
        return tuple(map(next, self.iters))
