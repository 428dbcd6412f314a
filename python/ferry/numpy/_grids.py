"""Arrays that are written as subscripts: mgrid, ogrid, r_ and c_."""

from __future__ import annotations

import contextlib
import math
from typing import Any

import numpy

from .._core import Array
from ._base import (
    DType,
    convert,
    core,
    first_array,
    implied,
    ndarray,
    one_axis,
    promote,
    unsupported,
)
from ._positions import crossed
from ._ranges import arange, linspace

__all__ = ["c_", "mgrid", "ogrid", "r_"]


def _parts(key: slice) -> tuple[Any, Any, Any]:
    """The start, stop and step as numbers of the host, since they decide a shape."""
    if not isinstance(key, slice):
        raise TypeError(f"a grid takes slices, not {type(key).__name__}")
    parts = 0 if key.start is None else key.start, key.stop, 1 if key.step is None else key.step
    start, stop, step = (numpy.asarray(x)[()] if isinstance(x, Array) else x for x in parts)
    return (0, start, step) if stop is None else (start, stop, step)


def _type_of(keys: tuple[slice, ...]) -> DType:
    numbers = [abs(x) if numpy.iscomplexobj(x) else x for key in keys for x in _parts(key)]
    return implied(numpy.result_type(0, *numbers), None)


def _coordinates(keys: tuple[slice, ...]) -> tuple[ndarray, ...]:
    """What each slice stands for, along an axis of its own.

    An imaginary step is a count of points, which include the stop.
    """
    dtype, counts, spacings = _type_of(keys), [], []
    for start, stop, step in map(_parts, keys):
        if numpy.iscomplexobj(step):
            count = int(abs(step))
            step = (stop - start) / max(count - 1, 1)
        else:
            count = math.ceil((stop - start) / step)
        counts.append(arange(count, dtype=dtype))
        spacings.append((convert(start, dtype), convert(step, dtype)))
    pairs = zip(crossed(counts), spacings, strict=True)
    return tuple(steps * step + start for steps, (start, step) in pairs)


class _Grid:
    """A subscript of slices gives the coordinates of the grid that they span."""

    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice):
            return _coordinates((key,))[0] if numpy.iscomplexobj(_parts(key)[2]) else _line(key)
        axes = _coordinates(key)
        return axes if self.sparse else core.stack(core.broadcast_arrays(axes), 0)


def _line(key: slice) -> Any:
    start, stop, step = _parts(key)
    if numpy.iscomplexobj(step):
        return linspace(start, stop, int(abs(step)))
    return arange(start, stop, step)


def _raised(x: ndarray, rank: int, first: int) -> ndarray:
    """`x` with axes of length 1 up to the rank. Its own begin at `first`; -1 puts them last."""
    missing = rank - x.ndim
    if missing <= 0:
        return x
    before = one_axis(first, missing + 1)
    return core.reshape(x, (1,) * before + x.shape + (1,) * (missing - before))


class _Joiner:
    """A subscript of arrays, numbers and slices joins them.

    A first item "axis", "axis,rank" or "axis,rank,first" says along which axis, how many axes each
    has at least, and where the own axes of one that has fewer begin.
    """

    def __init__(self, *settings: int) -> None:
        self._settings = settings

    def __getitem__(self, key: Any) -> ndarray:
        items, settings = list(key) if isinstance(key, tuple) else [key], list(self._settings)
        if items and isinstance(items[0], str):
            directive = items.pop(0)
            if directive in ("r", "c"):
                raise unsupported("r_", "matrix objects")
            numbers = [int(each) for each in directive.split(",")[:3]]
            settings[: len(numbers)] = numbers
        if not items or any(isinstance(item, str) for item in items):
            raise ValueError("r_: needs something to join, and takes text only as its first item")
        axis, rank, first = settings
        where = first_array(items)
        with contextlib.nullcontext() if where is None else where.device:
            parts = promote(*(_line(x) if isinstance(x, slice) else x for x in items))
        parts = [_raised(part if part.ndim else part[None], rank, first) for part in parts]
        return core.concat(parts, one_axis(axis, parts[0].ndim))


r_ = _Joiner(0, 1, -1)
c_ = _Joiner(-1, 2, 0)
mgrid = _Grid(sparse=False)
ogrid = _Grid(sparse=True)
