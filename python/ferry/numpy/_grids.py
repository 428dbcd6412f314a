"""Arrays that are written as subscripts: mgrid, ogrid, r_ and c_."""

from __future__ import annotations

import math
from typing import Any

import numpy

from .. import _core
from .._core import Array
from ._base import DType, core, implied, ndarray, wrap

__all__ = ["mgrid", "ogrid"]


def _parts(key: slice) -> tuple[Any, Any, Any]:
    """The start, stop and step as numbers of the host, since they decide a shape."""
    if not isinstance(key, slice):
        raise TypeError(f"a grid takes slices, not {type(key).__name__}")
    parts = 0 if key.start is None else key.start, key.stop, 1 if key.step is None else key.step
    start, stop, step = (x.get()[()] if isinstance(x, Array) else x for x in parts)
    return (0, start, step) if stop is None else (start, stop, step)


def _type_of(keys: tuple[slice, ...]) -> DType:
    numbers = [abs(x) if numpy.iscomplexobj(x) else x for key in keys for x in _parts(key)]
    return implied(numpy.result_type(0, *numbers), None)


def _points(key: slice, dtype: DType) -> ndarray:
    """What a slice stands for. An imaginary step is a count of points, which include the stop."""
    start, stop, step = (x.item() if isinstance(x, numpy.generic) else x for x in _parts(key))
    if isinstance(step, complex):
        return wrap(_core.linspace(None, dtype, start, stop, int(abs(step)), True))
    if dtype.kind in "iu":
        return wrap(_core.arange_int(None, dtype, start, stop, step))
    count = max(0, math.ceil((stop - start) / step))
    return wrap(_core.arange_int(None, dtype, 0, count, 1) * step + start)


class _Grid:
    """A subscript of slices gives the coordinates of the grid that they span."""

    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice):
            return _points(key, _type_of((key,)))
        dtype, rank = _type_of(key), len(key)
        axes = [
            core.reshape(_points(each, dtype), [-1 if n == axis else 1 for n in range(rank)])
            for axis, each in enumerate(key)
        ]
        return tuple(axes) if self.sparse else core.stack(_core.broadcast_arrays(axes), 0)


mgrid = _Grid(sparse=False)
ogrid = _Grid(sparse=True)
