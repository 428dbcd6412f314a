"""Arrays of positions, and loops over them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy
from numpy import index_exp, ndindex, s_

from .. import _core
from .._core import Array
from ._base import (
    BOOL,
    INT64,
    ArrayLike,
    DTypeLike,
    as_dtype,
    as_result,
    cast_to,
    convert,
    core,
    device_of,
    first_array,
    ndarray,
    wrap,
)
from ._indexing import as_positions, cube_side, index_mode

__all__ = [
    "diag_indices",
    "diag_indices_from",
    "index_exp",
    "indices",
    "ix_",
    "mask_indices",
    "ndenumerate",
    "ndindex",
    "ravel_multi_index",
    "s_",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "unravel_index",
]

Positions = tuple[ndarray, ...]


def _count_to(length: int, where: Array | None = None) -> ndarray:
    return wrap(_core.arange_int(device_of(where), INT64, 0, operator.index(length), 1))


def crossed(vectors: Sequence[ndarray]) -> Positions:
    """Views of the vectors, each along an axis of its own."""
    rank = len(vectors)
    return tuple(
        core.reshape(vector, [vector.size if n == axis else 1 for n in range(rank)])
        for axis, vector in enumerate(vectors)
    )


def indices(dimensions: Sequence[int], dtype: DTypeLike = int, sparse: bool = False) -> Any:
    """The position of every element of a shape: an array for each axis, stacked unless sparse."""
    wanted = as_dtype(dtype)
    if any(length < 0 for length in dimensions):
        raise ValueError(f"indices: a length is negative in {dimensions}")
    if wanted == BOOL and any(length > 2 for length in dimensions):
        raise TypeError("indices: bools count only to 1")
    axes = crossed([cast_to(_count_to(length), wanted) for length in dimensions])
    if sparse:
        return axes
    return (
        core.stack(core.broadcast_arrays(axes), 0) if axes else wrap(_core.empty(None, wanted, 0))
    )


def ix_(*args: ArrayLike) -> Positions:
    """Indices that pick every combination of the positions, or masks, given for each axis."""
    where, vectors = first_array(args), []
    for given in args:
        vector = convert(given, None, where)
        if vector.ndim != 1:
            raise ValueError(f"ix_: takes vectors, not the shape {vector.shape}")
        if vector.size == 0 and isinstance(given, Sequence):
            vector = cast_to(vector, INT64)
        vectors.append(core.flatnonzero(vector) if vector.dtype == BOOL else vector)
    return crossed(vectors)


def diag_indices(n: int, ndim: int = 2) -> Positions:
    """The indices of the main diagonal of an array whose axes are all `n` long."""
    return (_count_to(n),) * ndim


def diag_indices_from(arr: ArrayLike) -> Positions:
    """The indices of the main diagonal of an array."""
    x = convert(arr)
    return (_count_to(cube_side("diag_indices_from", x.shape), x),) * x.ndim


def mask_indices(n: int, mask_func: Callable[[ndarray, int], Any], k: int = 0) -> Positions:
    """The indices that a function such as triu leaves of a square matrix."""
    return tuple(core.nonzero(convert(mask_func(wrap(_core.ones(None, INT64, (n, n))), k))))


def _triangle(cut: Callable[..., ndarray], shape: Any, k: int, where: Array | None) -> Positions:
    if len(shape) != 2:
        raise ValueError(f"a triangle needs a matrix, not the shape {shape}")
    everything = _core.ones(device_of(where), BOOL, [max(0, operator.index(n)) for n in shape])
    return tuple(core.nonzero(cut(wrap(everything), k)))


def tril_indices(n: int, k: int = 0, m: int | None = None) -> Positions:
    """The indices on and below diagonal `k` of an `n` by `m` matrix."""
    return _triangle(core.tril, (n, n if m is None else m), k, None)


def triu_indices(n: int, k: int = 0, m: int | None = None) -> Positions:
    """The indices on and above diagonal `k` of an `n` by `m` matrix."""
    return _triangle(core.triu, (n, n if m is None else m), k, None)


def tril_indices_from(arr: ndarray, k: int = 0) -> Positions:
    """The indices on and below diagonal `k` of a matrix."""
    return _triangle(core.tril, arr.shape, k, first_array([arr]))


def triu_indices_from(arr: ndarray, k: int = 0) -> Positions:
    """The indices on and above diagonal `k` of a matrix."""
    return _triangle(core.triu, arr.shape, k, first_array([arr]))


def _steps(name: str, shape: Any, order: str | None) -> list[tuple[int, int]]:
    """The length of each axis, and how far one step along it moves in the flattened array."""
    given = shape if isinstance(shape, Sequence) or getattr(shape, "ndim", False) else (shape,)
    lengths = [operator.index(length) for length in given]
    if order not in ("C", "F", None):
        raise ValueError(f"{name}: order is 'C' or 'F', not {order!r}")
    if min(lengths, default=0) < 0 or math.prod(lengths) >= 2**63:
        raise ValueError(f"{name}: no array has the shape {tuple(lengths)}")
    return [
        (length, math.prod(lengths[:axis] if order == "F" else lengths[axis + 1 :]))
        for axis, length in enumerate(lengths)
    ]


def _require_below(name: str, places: ndarray, length: int) -> None:
    if ((places < 0) | (places >= length)).any():
        raise ValueError(f"{name}: an index is out of range for the length {length}")


def ravel_multi_index(
    multi_index: Any, dims: Any, mode: Any = "raise", order: str = "C"
) -> ndarray:
    """Positions in the flattened array, from indices for each axis. Each may have its own mode."""
    name, parts = "ravel_multi_index", list(multi_index)
    steps, where = _steps(name, dims, order), first_array(parts)
    modes = list(mode) if isinstance(mode, tuple | list) else [mode] * len(steps)
    if not len(parts) == len(modes) == len(steps):
        raise ValueError(f"{name}: needs indices and a mode for each of {len(steps)} axes")
    total = wrap(_core.zeros(device_of(where), INT64, ()))
    for part, rule, (length, step) in zip(parts, modes, steps, strict=True):
        places = cast_to(as_positions(name, part, where), INT64)
        if index_mode(name, rule) == 0 or length == 0:
            _require_below(name, places, length)
        else:
            places = places % length if rule == "wrap" else core.clip(places, 0, length - 1)
        total = total + places * step
    return as_result(total)


def unravel_index(indices: ArrayLike, shape: Any, order: str = "C") -> Positions:
    """The indices for each axis, from positions in the flattened array."""
    name = "unravel_index"
    steps, places = _steps(name, shape, order), cast_to(as_positions(name, indices, None), INT64)
    if not steps and places.ndim:
        raise ValueError(f"{name}: an array with no axes has only one position")
    _require_below(name, places, math.prod(length for length, _ in steps))
    return tuple(places // max(step, 1) % max(length, 1) for length, step in steps)


class ndenumerate:
    """A loop over the index and the value of each element, in row-major order."""

    def __init__(self, arr: ArrayLike) -> None:
        self._array = convert(arr)
        self._indices = numpy.ndindex(self._array.shape)

    def __iter__(self) -> Iterator[tuple[tuple[int, ...], ndarray]]:
        return self

    def __next__(self) -> tuple[tuple[int, ...], ndarray]:
        index = next(self._indices)
        return index, self._array[index]
