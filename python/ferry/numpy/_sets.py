"""Distinct values, and operations on sets of them. Results are always sorted."""

from __future__ import annotations

from typing import Any, NamedTuple

from .. import _core
from ._base import (
    ArrayLike,
    convert,
    convert_all,
    core,
    ndarray,
    one_axis,
    promote,
)
from ._reductions import as_rows
from ._sorting import argsort, sort, sort_keys

__all__ = [
    "intersect1d",
    "isin",
    "setdiff1d",
    "setxor1d",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAllResult(NamedTuple):
    """What unique_all returns."""

    values: ndarray
    indices: ndarray
    inverse_indices: ndarray
    counts: ndarray


class UniqueCountsResult(NamedTuple):
    """What unique_counts returns."""

    values: ndarray
    counts: ndarray


class UniqueInverseResult(NamedTuple):
    """What unique_inverse returns."""

    values: ndarray
    inverse_indices: ndarray


def _distinct_elements(x: ndarray, with_places: bool, with_counts: bool, equal_nan: bool) -> Any:
    """The fields of UniqueAllResult, or None for some that are not wanted."""
    found: list[Any] = [None] * 4
    if with_places:
        found[:] = _core.unique_all(x)
    elif with_counts:
        found[::3] = _core.unique_counts(x)
    else:
        found[0] = core.unique_values(x)
    values, firsts, inverse, counts = found
    if not (equal_nan and x.dtype.kind in "fc" and values.size > 1 and core.isnan(values[-2])):
        return found
    kept = int(core.count_nonzero(values == values, None, False)) + 1
    if counts is not None:
        counts = core.concat((counts[: kept - 1], counts[kept - 1 :].sum(keepdims=True)), 0)
    if with_places:
        firsts, inverse = firsts[:kept], core.minimum(inverse, kept - 1)
    return values[:kept], firsts, inverse, counts


def _distinct_slices(x: ndarray, axis: int) -> Any:
    """The same for the slices along an axis, which are compared element by element."""
    rows = as_rows(x, tuple(each for each in range(x.ndim) if each != axis))
    keys = [key for column in rows.T[::-1] for key in sort_keys(column)]
    order = core.lexsort(keys or [rows.any(1)], 0)
    ordered = rows[order]
    differs = (ordered[1:] != ordered[:-1]).any(1)
    runs = core.cumulative_sum(differs, 0, True)[: len(rows)]
    counts = core.bincount(runs, None, 0)
    firsts = order[core.cumulative_sum(counts, 0, True)[:-1]]
    return core.take(x, firsts, axis, 0), firsts, runs[argsort(order)], counts


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct elements, or slices along an axis; and where and how often they occur."""
    x = convert(ar)
    along = None if axis is None else one_axis(axis, x.ndim)
    if along is None or x.ndim == 1:
        found = _distinct_elements(x, return_index or return_inverse, return_counts, equal_nan)
    else:
        found = _distinct_slices(x, along)
    wanted = (True, return_index, return_inverse, return_counts)
    results = tuple(each for each, is_wanted in zip(found, wanted, strict=True) if is_wanted)
    return results if len(results) > 1 else results[0]


def unique_all(x: ArrayLike) -> UniqueAllResult:
    """The distinct values, their first positions, each element's among them, and their counts."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique_counts(x: ArrayLike) -> UniqueCountsResult:
    """The distinct values, and how often each occurs."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: ArrayLike) -> UniqueInverseResult:
    """The distinct values, and each element's position among them."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_values(x: ArrayLike) -> ndarray:
    """The distinct values. Every NaN is one of its own."""
    return core.unique_values(convert(x))


def isin(
    element: ArrayLike,
    test_elements: ArrayLike,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> ndarray:
    """Whether each element equals one of `test_elements`, or with `invert` none."""
    sought, members = convert_all(element, test_elements)
    if kind not in (None, "sort", "table"):
        raise ValueError(f"isin: the kind is None, 'sort' or 'table', not {kind!r}")
    if kind == "table" and not (sought.dtype.kind in "biu" and members.dtype.kind in "biu"):
        raise ValueError("isin: the kind 'table' is for bools and integers")
    return core.isin(sought, members, invert)


def _as_set(x: ndarray, assume_unique: bool) -> ndarray:
    return core.reshape(x, -1) if assume_unique else unique(x)


def _joined(first: ndarray, second: ndarray, assume_unique: bool) -> ndarray:
    return core.concat(promote(_as_set(first, assume_unique), _as_set(second, assume_unique)), 0)


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> ndarray:
    """The distinct values that are in either array."""
    first, second = convert_all(ar1, ar2)
    return _as_set(_joined(first, second, True), False)


def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The distinct values that are in both arrays, and where each first occurs in them."""
    first, second = promote(*convert_all(ar1, ar2))
    both = sort(_joined(first, second, assume_unique))
    shared = both[:-1][both[1:] == both[:-1]]
    if not return_indices:
        return shared
    occurrences = (unique(x, return_index=True) for x in (first, second))
    return shared, *(firsts[isin(values, shared)] for values, firsts in occurrences)


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> ndarray:
    """The distinct values that are in just one of the arrays."""
    first, second = convert_all(ar1, ar2)
    both = sort(_joined(first, second, assume_unique))
    if both.size == 0:
        return both
    changes = core.pad_constant(both[1:] != both[:-1], 1, 1, True)
    return both[changes[1:] & changes[:-1]]


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> ndarray:
    """The distinct values of the first array that the second lacks."""
    first, second = convert_all(ar1, ar2)
    first = _as_set(first, assume_unique)
    return first[core.isin(first, second, True)]
