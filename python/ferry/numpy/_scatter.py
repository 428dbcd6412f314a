"""A ufunc's at and reduceat: combining values into the rows that coordinates name."""

from __future__ import annotations

import itertools
import math
from typing import TYPE_CHECKING, Any

from ._base import INT64, ArrayLike, cast_to, convert, core, device_of, ndarray, wrap
from ._folds import takes_any_order

if TYPE_CHECKING:
    from ._ufunc import ufunc

_CHECK, _CLIP = 0, 1  # modes of indices
_IN_LIBRARY = {
    "add": core.scatter_add,
    "subtract": core.scatter_add,
    "multiply": core.scatter_mul,
    "maximum": core.scatter_max,
    "minimum": core.scatter_min,
}


def _counting(length: int, peer: ndarray) -> ndarray:
    return wrap(core.arange_int(device_of(peer), INT64, 0, length, 1))


def _take(x: ndarray, positions: ndarray) -> ndarray:
    """Rows at positions that are known to be in range."""
    return core.take(x, positions, 0, _CLIP)


def _coordinates(a: ndarray, key: Any) -> list[ndarray]:
    """Index arrays of one shape for the leading axes of `a`, which pick what the key does."""
    parts = key if isinstance(key, tuple) else (key,)
    if 0 < len(parts) <= a.ndim and all(
        type(part) is ndarray and part.dtype.kind in "iu" for part in parts
    ):
        try:
            return list(core.broadcast_arrays([convert(x, INT64).to(a.device) for x in parts]))
        except ValueError as error:
            raise IndexError(str(error)) from None
    grids = (
        core.reshape(_counting(length, a), (length,) + (1,) * (a.ndim - 1 - axis))
        for axis, length in enumerate(a.shape)
    )
    return [core.broadcast_to(grid, a.shape)[key] for grid in grids]


def at(function: ufunc, a: ndarray, key: Any, values: ndarray | None) -> None:
    """ufunc.at, for values in the type of the loop."""
    if a.ndim == 0:
        a, key = wrap(a)[None], (0, *key) if isinstance(key, tuple) else (0, key)
    coordinates = _coordinates(a, key)
    picked, row = coordinates[0].shape, a.shape[len(coordinates) :]
    count = math.prod(picked)
    if values is not None:
        values = core.reshape(core.broadcast_to(values, picked + row), (count, *row))
    _combine(function, a, [core.reshape(each, (count,)) for each in coordinates], values)


def _combine(function: ufunc, a: ndarray, coordinates: list[ndarray], values: Any) -> None:
    """Applies the function to each row of `a` that is named, with each of its values in turn."""
    name = function.__name__
    # Storing a step in another kind of type changes it, so then none may be skipped.
    kinds = () if values is None else {a.dtype.kind, values.dtype.kind}
    is_closed = len(kinds) == 1 or kinds == {"i", "u"}
    # A cast to a narrower integer keeps sums and products, but not the order.
    is_ordered = kinds == {"f"} or (is_closed and values.dtype is a.dtype and "c" not in kinds)
    if name in _IN_LIBRARY and (is_ordered if name in ("maximum", "minimum") else is_closed):
        terms = cast_to(-values if name == "subtract" else values, a.dtype)
        _IN_LIBRARY[name](a, range(len(coordinates)), coordinates, terms, _CHECK)
        return
    if coordinates[0].size == 0:
        return
    a[tuple(coordinates)]  # for its IndexError, before anything is written
    order, turns = _turns(a, coordinates)
    if is_closed and takes_any_order(function):
        order, values = _folded(function, order, turns, _take(values, order))
        _apply(function, a, [_take(each, order) for each in coordinates], [values])
        return
    by_turn = core.argsort(turns, 0, False)
    order, turns = _take(order, by_turn), _take(turns, by_turn)
    bounds = core.searchsorted(turns, _counting(int(turns[-1]) + 2, a), None, False).tolist()
    for start, stop in itertools.pairwise(bounds):
        chosen = order[start:stop]
        others = [] if values is None else [_take(values, chosen)]
        _apply(function, a, [_take(each, chosen) for each in coordinates], others)


def _apply(function: ufunc, a: ndarray, distinct: list[ndarray], others: list[ndarray]) -> None:
    a[tuple(distinct)] = cast_to(function(a[tuple(distinct)], *others), a.dtype)


def _turns(a: ndarray, coordinates: list[ndarray]) -> tuple[ndarray, ndarray]:
    """A stable order by row, and for each entry in it how many before it have the same row."""
    rows: Any = 0
    for each, length in zip(coordinates, a.shape, strict=False):
        rows = rows * length + each % length
    order = core.argsort(rows, 0, False)
    positions = _counting(order.size, a)
    is_first = core.diff(_take(rows, order), 1, 0, -1, None) != 0
    return order, positions - core.cumulative_max(core.where(is_first, positions, 0), 0)


def _folded(
    function: ufunc, order: ndarray, turns: ndarray, values: ndarray
) -> tuple[ndarray, ndarray]:
    """One entry of the order for each row, and all its values combined, by halving each run."""
    while (kept := core.flatnonzero(turns & 1 == 0)).size < turns.size:
        has_partner = _take(turns, kept + 1) & 1 == 1
        own = _take(values, kept)
        both = function(own, _take(values, kept + 1))
        values = core.where(core.reshape(has_partner, (-1,) + (1,) * (own.ndim - 1)), both, own)
        order, turns = _take(order, kept), _take(turns, kept) >> 1
    return order, values


def reduceat(function: ufunc, x: ndarray, indices: ArrayLike) -> ndarray:
    """ufunc.reduceat along axis 0, for elements in the type of the loop."""
    name, length = function.__name__, x.shape[0]
    starts = convert(indices, None if hasattr(indices, "dtype") else INT64, x)
    if starts.dtype.kind not in "biu":
        raise TypeError(f"{name}: the indices of reduceat are integers, not {starts.dtype}")
    if starts.ndim != 1:
        raise ValueError(f"{name}: the indices of reduceat have one axis, not {starts.ndim}")
    starts = cast_to(starts, INT64)
    if core.any((starts < 0) | (starts >= length), None, False):
        raise IndexError(f"{name}: an index of reduceat lies outside 0 to {length - 1}")
    result = _take(x, starts)
    further = core.maximum(core.diff(starts, 1, 0, None, length) - 1, 0)
    owners = core.repeat(_counting(starts.size, x), further, 0)
    shifts = starts + 1 + further - core.cumulative_sum(further, 0, False)
    _combine(
        function, result, [owners], _take(x, _counting(owners.size, x) + _take(shifts, owners))
    )
    return result
