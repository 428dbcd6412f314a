"""Exact comparisons and searches with host numbers that no type of the device need hold.

Such a number is split into the nearest value of the array's type, and the side of that on which it
lies. Only elements that equal the nearest value need the side.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from . import _core, _dtypes
from ._core import Array
from ._dtypes import DType, finfo, iinfo
from ._exchange import LISTS, asarray, is_numpy_scalar, python_number

# In the order of Py_LT and its relatives.
_COMPARISONS = (
    *(_core.less, _core.less_equal, _core.equal),
    *(_core.not_equal, _core.greater, _core.greater_equal),
)


def _each(function: Callable[[Any], Any], values: Any) -> Any:
    if isinstance(values, LISTS):
        return [_each(function, item) for item in values]
    if isinstance(values, int | float):
        return function(plain(values))
    return _each(function, asarray(values, device="cpu").tolist())


def plain(value: Any) -> Any:
    """The type of a NumPy scalar has no bearing on how it compares."""
    return python_number(value) if type(value) is not int and is_numpy_scalar(value) else value


def _needs_split(x: Any, values: Any) -> bool:
    if not isinstance(x, Array):
        return False
    if isinstance(values, int):
        return not -(2**63) <= values < 2**64
    if not isinstance(values, LISTS) or x.dtype.kind in "fc":
        return False
    try:
        return asarray(values, device="cpu").dtype.kind == "f"
    except OverflowError:
        return True


def _integer_type(x: Array) -> DType:
    return _dtypes.uint8 if x.dtype.kind == "b" else x.dtype


def _as_doubles(values: Any) -> Array | None:
    """The numbers on the host, unless one is large enough to be a rounded integer."""
    try:
        doubles = asarray(values, dtype=_dtypes.float64, device="cpu")
    except OverflowError:
        return None
    is_large = _core.isfinite(doubles) & (abs(doubles) >= 2**53)
    return None if is_large.any() else doubles


def _split(x: Array, values: Any) -> tuple[Array, Array]:
    """The nearest values, and -1, 0, 1 or NaN for each. NaN lies above every number."""
    is_float = x.dtype.kind in "fc"
    dtype = x.dtype if is_float else _integer_type(x)
    limits = finfo(dtype) if is_float else iinfo(dtype)
    if not is_float and (doubles := _as_doubles(values)) is not None:
        is_nan = _core.isnan(doubles)
        near = _core.astype(_core.where(is_nan, math.inf, doubles), dtype)
        sides = _core.astype(doubles > near, _dtypes.float32) - (doubles < near)
        return near.to(x.device), _core.where(is_nan, math.nan, sides).to(x.device)

    def nearest(number: Any) -> Any:
        held = max(number, limits.min) if number < limits.max else limits.max
        return _core.full("cpu", dtype, (), held).item().real if is_float else int(held)

    def side(number: Any) -> float:
        near = nearest(number)
        return math.nan if number != number else (number > near) - (number < near)

    return (
        asarray(_each(nearest, values), dtype=dtype, device=x.device),
        asarray(_each(side, values), dtype=_dtypes.float32, device=x.device),
    )


def compare(comparison: int, left: Any, right: Any, convert: Callable[..., Any]) -> Any:
    """For the extension: a comparison in which `convert` takes the operands that need no care."""
    function = _COMPARISONS[comparison]
    left, right = plain(left), plain(right)
    if isinstance(left, LISTS) and not isinstance(right, Array):
        left = asarray(left)
    x, values = (left, right) if isinstance(left, Array) else (right, left)
    if _needs_split(x, values):
        near, side = _split(x, values)
        ordered = function if x is left else lambda a, b: function(b, a)
        is_close = (x == near) | _core.isnan(side)
        return _core.where(is_close, ordered(0, side), ordered(x, near))
    if isinstance(left, int) and isinstance(right, int):
        return function((left > right) - (left < right), 0)
    operands = [_converted(left, right, convert), _converted(right, left, convert)]
    return NotImplemented if any(y is NotImplemented for y in operands) else function(*operands)


def _converted(value: Any, other: Any, convert: Callable[..., Any]) -> Any:
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return float(value)
    if isinstance(value, Array | int | float | complex):
        return value
    return convert(value, other if isinstance(other, Array) else None)


def searchsorted(edges: Any, values: Any, sorter: Any, right: bool) -> Array:
    """searchsorted where either operand may be host numbers."""
    values = plain(values)
    if _needs_split(edges, values):
        near, side = _split(edges, values)
        before, after = (_core.searchsorted(edges, near, sorter, end) for end in (False, True))
        return _core.where(side < 0 if right else side <= 0, before, after)
    if _needs_split(values, edges):
        near, side = _split(values, edges)
        if sorter is not None:
            near, side = near[sorter], side[sorter]
        is_passed = side <= 0 if right else side < 0
        passed = _core.searchsorted(near[is_passed], values, None, True)
        return passed + _core.searchsorted(near[~is_passed], values, None, False)
    return _core.searchsorted(edges, values, sorter, right)


def isin(elements: Any, members: Any, invert: bool) -> Array:
    """isin where either operand may be host numbers."""
    elements, members = plain(elements), plain(members)
    if _needs_split(elements, members):
        near, side = _split(elements, members)
        return _core.isin(elements, near[side == 0], invert)
    if _needs_split(members, elements):
        near, side = _split(members, elements)
        return (_core.isin(near, members, False) & (side == 0)) != invert
    return _core.isin(elements, members, invert)


def histogram(x: Array, bins: Any) -> tuple[Array, Array] | None:
    """The counts and edges for integers among a list of other numbers; None for anything else."""
    if not _needs_split(x, bins):
        return None
    edges = asarray(bins, dtype=_dtypes.float64, device="cpu")
    counts = _core.histogram_by_edges(edges[:0], edges).to(x.device)  # which checks the edges
    dtype = _integer_type(x)
    limits = iinfo(dtype)
    *lows, high = _each(lambda edge: min(max(edge, limits.min - 1), limits.max + 1), bins)
    firsts = [*map(math.ceil, lows), math.floor(high) + 1]
    # The bins that begin within the type, the last of which takes the rest of it.
    whole = [max(first, limits.min) for first in firsts if first <= limits.max]
    if whole:
        closed = asarray([*whole, limits.max], dtype=dtype, device=x.device)
        counts[: len(whole)] = _core.histogram_by_edges(x, closed)[: counts.size]
    return counts, edges.to(x.device, None if x.device.properties.has_fp64 else _dtypes.float32)
