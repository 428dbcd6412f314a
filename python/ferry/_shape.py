"""Views, joining, repeating and padding."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any, Literal

from . import _core
from ._core import Array
from ._options import choice
from ._typing import Axes, Operand, Scalar, Shape

PadMode = Literal["constant", "edge", "reflect", "symmetric", "wrap"]


def reshape(x: Array, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """The elements in a new shape, one length of which may be -1. It is a view if possible."""
    result = _core.reshape(_core.copy(x) if copy else x, shape)
    if copy is False and x.size > 0 and _runs(result) != _runs(x):
        raise ValueError(f"reshape: copy=False, but this view needs a copy to take shape {shape}")
    return result


def _runs(x: Array) -> list[tuple[int, int]]:
    """The lengths and strides with neighbours merged, which a view keeps and a copy does not."""
    runs: list[tuple[int, int]] = []
    for length, stride in zip(x.shape, x.element_strides, strict=True):
        if length > 1:
            outer = runs.pop()[0] if runs and runs[-1][1] == length * stride else 1
            runs.append((outer * length, stride))
    return runs


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    """A view whose axis i is axis axes[i] of `x`."""
    return _core.permute_dims(x, axes)


def moveaxis(x: Array, source: Shape, destination: Shape, /) -> Array:
    """A view with some axes moved; the others keep their order."""
    return _core.moveaxis(x, source, destination)


def expand_dims(x: Array, /, axis: Shape = 0) -> Array:
    """A view with axes of length 1 at these positions of the result."""
    return _core.expand_dims(x, axis)


def squeeze(x: Array, /, axis: Axes = None) -> Array:
    """A view without these axes of length 1, or without all of them."""
    return _core.squeeze(x, axis)


def flip(x: Array, /, axis: Axes = None) -> Array:
    """A view with the elements reversed along the axes."""
    return _core.flip(x, axis)


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    """A view that repeats the elements without storing them again."""
    return _core.broadcast_to(x, shape)


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """A view of each array in the shape that they all broadcast to."""
    return _core.broadcast_arrays(arrays)


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape that these shapes broadcast to."""
    return tuple(functools.reduce(_core.broadcast_shapes, shapes, ()))


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Each vector, repeated over the grid that they span."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is 'xy' or 'ij', not {indexing!r}")
    return _core.meshgrid(arrays, indexing == "ij")


def concat(arrays: Sequence[Array], /, axis: int | None = 0) -> Array:
    """The arrays joined along an axis, or flattened and joined if that is None."""
    if axis is None:
        return _core.concat([_core.reshape(x, -1) for x in arrays], 0)
    return _core.concat(arrays, axis)


def stack(arrays: Sequence[Array], /, axis: int = 0) -> Array:
    """The arrays joined along a new axis."""
    return _core.stack(arrays, axis)


def unstack(x: Array, /, axis: int = 0) -> tuple[Array, ...]:
    """A view of each position along an axis."""
    moved = _core.moveaxis(x, axis, 0)
    return tuple(moved) if moved.ndim > 1 else tuple(moved[i, ...] for i in range(len(moved)))


def tile(x: Array, repetitions: Shape, /) -> Array:
    """The whole array, repeated along each axis."""
    return _core.tile(x, repetitions)


def repeat(x: Array, repeats: Operand, /, axis: int | None = None) -> Array:
    """Each position along an axis repeated in place; with no axis, each element."""
    if axis is None:
        return _core.repeat(_core.reshape(x, -1), repeats, 0)
    return _core.repeat(x, repeats, axis)


def roll(x: Array, /, shift: Shape, axis: Axes = None) -> Array:
    """The elements moved along the axes; those that leave one end enter at the other."""
    return _core.roll(x, shift, axis)


def tril(x: Array, /, k: int = 0) -> Array:
    """Each matrix with zeros above diagonal `k`."""
    return _core.tril(x, k)


def triu(x: Array, /, k: int = 0) -> Array:
    """Each matrix with zeros below diagonal `k`."""
    return _core.triu(x, k)


def pad(
    x: Array,
    /,
    pad_width: int | Sequence[int] | Sequence[Sequence[int]],
    mode: PadMode = "constant",
    *,
    constant_values: Scalar | Array = 0,
) -> Array:
    """Adds elements at the ends. The width is a number, (before, after), or a pair an axis."""
    if hasattr(pad_width, "tolist"):
        pad_width = pad_width.tolist()
    widths = pad_width if isinstance(pad_width, Sequence) else [operator.index(pad_width)]
    pairs: list[Sequence[Any]] = [
        width if isinstance(width, Sequence) else widths for width in widths
    ]
    if any(len(pair) not in (1, 2) for pair in pairs):
        raise ValueError(f"pad: {pad_width} is not a width, a pair, or a pair for each axis")
    if pairs and pairs[0] is widths:
        pairs = pairs[:1]
    before, after = [pair[0] for pair in pairs], [pair[-1] for pair in pairs]
    number = choice("mode", mode, ("constant", "edge", "reflect", "symmetric", "wrap"))
    if mode == "constant":
        return _core.pad_constant(x, before, after, constant_values)
    return _core.pad(x, before, after, number)


def diff(
    x: Array,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """The differences of neighbours along an axis, taken `n` times over."""
    return _core.diff(x, n, axis, prepend, append)
