"""Shuffling and choosing. What no device can hold, such as text, is picked from on the host."""

from __future__ import annotations

import math
import operator
from collections.abc import MutableSequence
from typing import Any

import numpy

from ... import _core
from ..._core import Array
from ..._typing import DeviceLike
from .._base import (
    INT64,
    ArrayLike,
    as_dtype,
    convert,
    core,
    device_of,
    first_array,
    ndarray,
    one_axis,
    store,
    wrap,
)
from ._arguments import Size, finish, shape_of
from ._bits import BitGenerator

_CLIP = 1


def _population(values: Any, where: Array | None = None) -> Any:
    try:
        return convert(values, None, where)
    except TypeError:
        return numpy.asarray(values)


def _take(items: Any, places: Array, axis: int) -> Any:
    if isinstance(items, Array):
        return core.take(items, places, axis, _CLIP)
    return items.take(places.get(), axis)


def _order(bits: BitGenerator, length: int, where: Array | DeviceLike = None) -> ndarray:
    return wrap(_core.random_permutation(bits._handle, device_of(where), length, length))


def permutation(bits: BitGenerator, x: Any, axis: int) -> Any:
    """The integers below `x`, or the slices of `x` along the axis, in random order."""
    if isinstance(x, int | numpy.integer) or (_core.is_scalar(x) and x.dtype.kind in "iu"):
        return _order(bits, max(0, operator.index(x)))
    items = _population(x)
    axis = one_axis(axis, items.ndim)
    if isinstance(items, Array):
        return core.random_shuffle(bits._handle, items, axis)
    return _take(items, _order(bits, items.shape[axis], "cpu"), axis)


def shuffle(bits: BitGenerator, x: Any, axis: int) -> None:
    """The same in place. A list or an array of NumPy's stays where it is."""
    length = len(x)
    if isinstance(x, Array):
        x[...] = permutation(bits, x, axis)
    elif isinstance(x, numpy.ndarray):
        axis = one_axis(axis, x.ndim)
        x[...] = _take(x, _order(bits, x.shape[axis], "cpu"), axis)
    elif axis != 0:
        raise NotImplementedError("shuffle: only an array has an axis other than 0")
    elif not isinstance(x, MutableSequence):
        raise TypeError(f"shuffle: a {type(x).__name__} cannot be reordered in place")
    else:
        for place, item in enumerate([x[each] for each in _order(bits, length, "cpu").tolist()]):
            x[place] = item


def permuted(bits: BitGenerator, x: ArrayLike, axis: int | None, out: Any) -> ndarray:
    """Each line along the axis in an order of its own, or all the elements in one."""
    items = convert(x, None, first_array([out]))
    if axis is None:
        result = core.random_shuffle(bits._handle, items.reshape(-1), 0).reshape(items.shape)
    else:
        lines = core.moveaxis(items, one_axis(axis, items.ndim), -1)
        orders = _core.random_permutation(
            bits._handle, device_of(items), lines.shape, lines.shape[-1]
        )
        result = core.moveaxis(core.take_along_axis(lines, orders, -1, _CLIP), -1, axis)
    return store(result, out, "safe")


def _probabilities(p: ArrayLike, where: Array | None, length: int, least_positive: int) -> ndarray:
    given = convert(p, None, where)
    if given.shape != (length,):
        raise ValueError(f"choice: p has shape {given.shape}, but there are {length} items")
    if _core.is_recording():
        return given
    chances = given.astype(as_dtype(None, given), casting="same_kind", copy=False)
    counts = core.count_nonzero(chances < 0, 0, False), core.count_nonzero(chances, 0, False)
    total = float(core.sum(chances, 0, False))
    negative, positive = core.stack(counts, 0).tolist()
    rounding = numpy.finfo(given.dtype if given.dtype.kind == "f" else chances.dtype).eps
    if negative or not abs(total - 1) <= math.sqrt(rounding):
        raise ValueError(f"choice: p must not be negative and must add up to 1; its sum is {total}")
    if positive < least_positive:
        raise ValueError(f"choice: only {positive} items are possible, and {least_positive} needed")
    return given


def choice(
    bits: BitGenerator, a: Any, size: Size, replace: bool, p: ArrayLike | None, axis: int | None
) -> Any:
    """Slices of `a` along the axis, or integers below it. With no axis it must be a vector."""
    where, shape = first_array([a, p]), shape_of(size)
    items = None if isinstance(a, int | numpy.integer) else _population(a, where)
    if items is None or items.ndim == 0:
        items, length = None, a if items is None else items.item()
        if not isinstance(length, int | numpy.integer):
            raise ValueError(f"choice: a must be an integer or have items, unlike {length!r}")
    elif axis is None and items.ndim != 1:
        raise ValueError(f"choice: a must be a vector, not of shape {items.shape}")
    else:
        axis = one_axis(axis or 0, items.ndim)
        length, where = items.shape[axis], first_array([items, where])
    count, length = math.prod(shape), int(length)
    if count > 0 and length <= 0:
        raise ValueError("choice: there is nothing to choose from")
    if count > max(length, 0) and not replace:
        raise ValueError(f"choice: {length} items do not give {count} without replacement")
    handle, device = bits._handle, device_of(where)
    if p is not None:
        weights = _probabilities(p, where, length, 0 if replace else count)
        places = _core.random_choice(handle, weights, shape, not replace)
    elif replace or count == 0:
        places = _core.random_integers(handle, device, INT64, shape, 0, max(length - 1, 0))
    else:
        places = _core.random_permutation(handle, device, count, length).reshape(shape)
    if items is None:
        return finish(places, size)
    picked = _take(items, places, axis or 0)
    return finish(picked, size) if isinstance(picked, Array) else picked
