"""Moments, softmax, sets and histograms. `axis=None` means every axis."""

from __future__ import annotations

from typing import NamedTuple

from . import _core, _exact
from ._basic import in_type
from ._core import Array
from ._exchange import LISTS
from ._operands import beside
from ._typing import Axes, DTypeLike, Operand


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


def mean(
    x: Array, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    """The mean. Without `dtype`, bools and integers give the default float."""
    return in_type(_core.mean, x, dtype, axis, keepdims)


def var(
    x: Array, /, axis: Axes = None, *, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The variance. `correction`, NumPy's ddof, is 1 for a sample."""
    return _core.var(x, axis, correction, keepdims)


def std(
    x: Array, /, axis: Axes = None, *, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The standard deviation. `correction`, NumPy's ddof, is 1 for a sample."""
    return _core.std(x, axis, correction, keepdims)


def logsumexp(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """log(sum(exp(x))), without overflow."""
    return _core.logsumexp(x, axis, keepdims)


def softmax(x: Array, /, axis: int = -1) -> Array:
    """exp(x) / sum(exp(x)) along an axis, without overflow."""
    return _core.softmax(x, axis)


def log_softmax(x: Array, /, axis: int = -1) -> Array:
    """The logarithm of softmax."""
    return _core.log_softmax(x, axis)


def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` equals some element of `x2`."""
    are_arrays = isinstance(x1, Array) and isinstance(x2, Array)
    return (_core.isin if are_arrays else _exact.isin)(x1, x2, invert)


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
    return _core.histogram(x, bins, range is not None, low, high)  # type: ignore[arg-type]
