"""Reading, writing and finding elements by position."""

from __future__ import annotations

from typing import Literal

from . import _core, _exact
from ._core import Array
from ._exchange import asarray
from ._options import choice, only_axis
from ._typing import Operand

IndexMode = Literal["raise", "clip", "wrap"]


def _mode(mode: IndexMode) -> int:
    return choice("mode", mode, ("raise", "clip", "wrap"))


def take(
    x: Array, indices: Operand, /, axis: int | None = None, *, mode: IndexMode = "raise"
) -> Array:
    """x[:, indices] for axis 1. The modes "clip" and "wrap" do not wait for the indices."""
    return _core.take(x, indices, only_axis("take", x, axis), _mode(mode))


def put(
    x: Array,
    indices: Operand,
    values: Operand,
    /,
    axis: int | None = None,
    *,
    mode: IndexMode = "raise",
) -> None:
    """Writes the elements that take reads."""
    _core.put(x, indices, values, only_axis("put", x, axis), _mode(mode))


def take_along_axis(
    x: Array, indices: Operand, /, axis: int = -1, *, mode: IndexMode = "raise"
) -> Array:
    """result[i, j] is x[i, indices[i, j]] for axis 1."""
    return _core.take_along_axis(x, indices, axis, _mode(mode))


def put_along_axis(
    x: Array, indices: Operand, values: Operand, /, axis: int = -1, *, mode: IndexMode = "raise"
) -> None:
    """Writes the elements that take_along_axis reads."""
    _core.put_along_axis(x, indices, values, axis, _mode(mode))


def add_at(x: Array, indices: Operand, values: Operand, /, *, mode: IndexMode = "raise") -> None:
    """x[indices] += values, adding each value where an index repeats. A tuple has one an axis."""
    given = indices if isinstance(indices, tuple) else (indices,)
    arrays = [y if isinstance(y, Array) else asarray(y, device="cpu") for y in given]
    axes = [0]
    for index in arrays[:-1]:
        axes.append(axes[-1] + (index.ndim if index.dtype.kind == "b" else 1))
    _core.scatter_add(x, axes, arrays, values, _mode(mode))


def searchsorted(
    x1: Array,
    x2: Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each of `x2` would go into the sorted vector `x1`."""
    are_arrays = isinstance(x1, Array) and isinstance(x2, Array)
    search = _core.searchsorted if are_arrays else _exact.searchsorted
    return search(x1, x2, sorter, choice("side", side, ("left", "right")) == 1)


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """The coordinates of the non-zero elements, one array an axis."""
    return tuple(row.copy() for row in _core.nonzero(x))


def flatnonzero(x: Array, /) -> Array:
    """The row-major positions of the non-zero elements."""
    return _core.flatnonzero(x)
