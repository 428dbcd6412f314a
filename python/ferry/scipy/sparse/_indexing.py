"""Reading rows, columns and elements of a sparse matrix."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ... import _core, numpy as xp
from ...numpy._base import INT64, cast_to, convert, ndarray, wrap
from .._base import unsupported
from ._entries import Entries

if TYPE_CHECKING:
    from ..._core import _CSR as Handle

# Checked positions along one axis.
Key = range | ndarray


def _checked(key: Any, length: int, beside: ndarray) -> int | Key:
    if isinstance(key, slice):
        return range(length)[key]
    if key is None or hasattr(key, "tocsr"):
        raise unsupported("index", "a new axis or a sparse index")
    if hasattr(key, "__index__") and getattr(key, "ndim", 0) == 0:
        if not -length <= (number := operator.index(key)) < length:
            raise IndexError(f"index: {number} is outside an axis of length {length}")
        return number % length
    array = convert(key, None, beside)
    if array.dtype.kind == "b":
        if array.ndim != 1:
            raise unsupported("index", "a mask that is not a vector")
        if array.size != length:
            raise IndexError(f"index: a mask of {array.size} does not suit an axis of {length}")
        return xp.flatnonzero(array)
    if array.ndim > 2 or (array.size and array.dtype.kind not in "iu"):
        raise IndexError(f"index: it takes no {array.dtype} array of shape {array.shape}")
    if array.size and not -length <= int(array.min()) <= int(array.max()) < length:
        raise IndexError(f"index: some are outside an axis of length {length}")
    return cast_to(array, INT64) % max(length, 1)


def _keys(key: Any, shape: tuple[int, ...], beside: ndarray) -> list[Any]:
    """One for each axis, with no negative position."""
    given = key if isinstance(key, tuple) else (key,)
    keys = [each for each in given if each is not ...]
    if len(keys) > 2 or len(given) > len(keys) + 1:
        raise IndexError("index: a sparse matrix has only two axes")
    rest = [slice(None)] * (2 - len(keys))
    keys = rest + keys if given and given[0] is ... else keys + rest
    return [_checked(each, length, beside) for each, length in zip(keys, shape, strict=True)]


def _rows(entries: Entries, key: Key) -> Entries:
    starts = wrap(_core.csr_starts(entries.pattern))
    places: Any
    if isinstance(key, range) and key.step == 1:
        starts = starts[key.start : key.start + len(key) + 1]
        places = slice(int(starts[0]), int(starts[-1]))
        starts = starts - places.start
    else:
        if isinstance(key, range):
            key = wrap(_core.arange_int(entries.device, INT64, key.start, key.stop, key.step))
        firsts = starts[key]
        counts = starts[key + 1] - firsts
        starts = xp.cumulative_sum(counts, include_initial=True)
        places = xp.repeat(firsts - starts[:-1], counts)
        places = places + wrap(_core.arange_int(entries.device, INT64, 0, places.size, 1))
    columns = wrap(_core.csr_columns(entries.pattern))[places]
    shape = starts.size - 1, entries.shape[1]
    handle = _core.csr_from_arrays(entries.values[places], columns, starts, shape)
    return Entries(handle, entries.is_canonical)


def _block(entries: Entries, rows: Key, columns: Key) -> Entries:
    """New entries, where the rows cross the columns."""
    entries = _rows(entries, rows)
    if not isinstance(columns, range) or columns.step != 1:
        taken = _rows(Entries(entries.flipped(), entries.is_canonical), columns)
        return Entries(taken.flipped(), taken.is_canonical)
    if len(columns) == entries.shape[1]:
        return entries
    own = wrap(_core.csr_columns(entries.pattern))
    handle = entries.only(
        (own >= columns.start) & (own < columns.stop), columns.start, len(columns)
    )
    return Entries(handle, entries.is_canonical)


def _at(entries: Entries, wanted: ndarray) -> ndarray:
    """The elements of canonical entries at row-major positions."""
    if entries.count == 0:
        return xp.zeros_like(entries.values, shape=wanted.shape)
    held = entries.positions()
    places = xp.minimum(xp.searchsorted(held, wanted), entries.count - 1)
    values = entries.values[places]
    return xp.where(held[places] == wanted, values, xp.zeros_like(values))


def paired(function: Callable[[Any, Any], Any], first: Entries, second: Entries) -> Handle:
    """A function of two canonical matrices' elements, which gives zero for two zeros."""
    union = xp.union1d(first.positions(), second.positions())
    results = function(_at(first, union), _at(second, union))
    kept = xp.flatnonzero(results)
    rows, columns = divmod(union[kept], max(first.shape[1], 1))
    return _core.csr_from_coo(results[kept], rows, columns, first.shape)


def indexed(entries: Entries, key: Any, is_flipped: bool, keeps_axes: bool) -> Entries | ndarray:
    """A block of the matrix that the entries hold or hold the transpose of, or single elements."""
    step = -1 if is_flipped else 1
    keys = _keys(key, entries.shape[::step], entries.values)
    shapes = [each.shape for each in keys if isinstance(each, ndarray)]
    numbers = sum(isinstance(each, int) for each in keys)
    if len(shapes) == 2:
        # A column of rows with a row of columns, as numpy.ix_ gives, picks a block.
        if shapes[0][1:] != (1,) or shapes[1][:-1] not in ((), (1,)):
            if any(1 != a != b != 1 for a, b in zip(*(s[::-1] for s in shapes), strict=False)):
                raise IndexError(f"index: the shapes {shapes[0]} and {shapes[1]} do not broadcast")
            rows, columns = keys[::step]
            merged = Entries(entries.current(), entries.is_canonical)
            merged.merge()
            return _at(merged, rows * entries.shape[1] + columns)
    elif shapes and len(shapes[0]) == 2:
        raise unsupported("index", "an array of two axes beside a number or a slice")
    if numbers == 1 and not keeps_axes:
        raise unsupported("index", "a sparse result of one axis (write [i] for i to keep both)")
    keys = [range(each, each + 1) if isinstance(each, int) else each for each in keys]
    block = _block(entries, *(k if isinstance(k, range) else k.ravel() for k in keys[::step]))
    return block.values.sum(dtype=block.values.dtype) if numbers == 2 else block
