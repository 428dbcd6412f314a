"""Choosing, sorting, searching, sets and histograms."""

from __future__ import annotations

from typing import Literal, NamedTuple

from . import _core, _exact
from ._core import Array
from ._dtypes import iinfo
from ._exchange import LISTS
from ._manipulation import choice
from ._operands import beside
from ._typing import Operand


class UniqueAll(NamedTuple):
    """What unique_all returns."""

    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    """What unique_counts returns."""

    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    """What unique_inverse returns."""

    values: Array
    inverse_indices: Array


class TopK(NamedTuple):
    """What top_k returns."""

    values: Array
    indices: Array


def where(condition: Array, x1: Operand, x2: Operand, /) -> Array:
    """`x1` where the condition is non-zero, else `x2`."""
    return _core.where(condition, x1, x2)


def clip(x: Array, /, min: Operand | None = None, max: Operand | None = None) -> Array:
    """`x` held between two bounds, either of which may be None. NaN wins."""
    if x.dtype.kind in "iu":
        limits = iinfo(x)
        min, max = _exact.plain(min), _exact.plain(max)
        min = None if isinstance(min, int) and min <= limits.min else min
        max = None if isinstance(max, int) and max >= limits.max else max
    if min is None:
        result = _core.copy(x) if max is None else _core.minimum(x, max)
    else:
        result = _core.maximum(x, min) if max is None else _core.clip(x, min, max)
    keeps_type = result.dtype is not x.dtype and result.dtype.kind == x.dtype.kind
    return _core.astype(result, x.dtype) if keeps_type else result


def sort(x: Array, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Array:
    """The elements in order along an axis, NaN last. The sort is always stable."""
    return _core.sort(x, axis, descending)


def argsort(x: Array, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Array:
    """The positions from which sort takes its elements."""
    return _core.argsort(x, axis, descending)


def top_k(x: Array, k: int, /, axis: int = -1, *, largest: bool = True) -> TopK:
    """The `k` largest or smallest elements along an axis, best first, and their positions."""
    return TopK(*_core.top_k(x, k, axis, largest))


def searchsorted(
    x1: Array,
    x2: Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each of `x2` would go into the sorted vector `x1`."""
    search = _core.searchsorted if type(x1) is type(x2) is Array else _exact.searchsorted
    return search(x1, x2, sorter, choice("side", side, ("left", "right")) == 1)


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """The coordinates of the non-zero elements, one array an axis."""
    return tuple(_core.nonzero(x))


def flatnonzero(x: Array, /) -> Array:
    """The row-major positions of the non-zero elements."""
    return _core.flatnonzero(x)


def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` equals some element of `x2`."""
    return (_core.isin if type(x1) is type(x2) is Array else _exact.isin)(x1, x2, invert)


def unique_values(x: Array, /) -> Array:
    """The distinct values, ascending. Every NaN is distinct."""
    return _core.unique_values(x)


def unique_counts(x: Array, /) -> UniqueCounts:
    """The distinct values, and how often each occurs."""
    return UniqueCounts(*_core.unique_counts(x))


def unique_inverse(x: Array, /) -> UniqueInverse:
    """The distinct values, and each element's position among them."""
    return UniqueInverse(*_core.unique_inverse(x))


def unique_all(x: Array, /) -> UniqueAll:
    """The distinct values, their first positions, each element's among them, and their counts."""
    return UniqueAll(*_core.unique_all(x))


def histogram(
    x: Array, /, bins: int | Operand = 10, range: tuple[float, float] | None = None
) -> tuple[Array, Array]:
    """The counts and the edges. `bins` is a number of equal bins over `range`, or the edges."""
    if getattr(bins, "ndim", 0) > 0 or isinstance(bins, LISTS):
        if (exact := _exact.histogram(x, bins)) is not None:
            return exact
        edges = beside(x, bins)
        return _core.histogram_by_edges(x, edges), edges
    low, high = (0, 0) if range is None else range
    counts, edges = _core.histogram(x, bins, range is not None, low, high)
    return counts, edges
