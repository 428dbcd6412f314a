"""A ufunc's reduce and accumulate, for operands that have the type of its loop.

The library has the common ones. Other associative functions take log n passes, and the rest one
step for each element along the axis.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from .._typing import Axes
from ._base import ArrayLike, as_result, cast_to, convert, core, ndarray, operand_of_type
from ._reductions import as_rows, count_of, mask_of, reduced_axes, reduced_shape

if TYPE_CHECKING:
    from ._ufunc import ufunc

UNSET: Any = vars(numpy)["_NoValue"]

# By the ufunc's name: the library's reduction and scan.
_LIBRARY = {
    "add": (core.sum, lambda x, axis: core.cumulative_sum(x, axis, False)),
    "multiply": (core.prod, lambda x, axis: core.cumulative_prod(x, axis, False)),
    "maximum": (core.max, core.cumulative_max),
    "minimum": (core.min, core.cumulative_min),
    "logical_or": (core.any, core.cumulative_max),
    "logical_and": (core.all, core.cumulative_min),
}
_PICKING = ("maximum", "minimum", "fmax", "fmin")


def _in_library(function: ufunc, x: ndarray) -> Any:
    is_unordered = x.dtype.kind == "c" and function.identity is None
    return None if is_unordered else _LIBRARY.get(function.__name__)


def takes_any_order(function: ufunc) -> bool:
    """Whether it is associative and commutative, but for rounding."""
    return function.identity is not None or function.__name__ in _PICKING


def _as_terms(rows: ndarray) -> ndarray:
    """The terms whose sum is the first element less the others."""
    return core.concat((rows[..., :1], -rows[..., 1:]), -1)


def _by_halves(function: ufunc, rows: ndarray) -> ndarray:
    left_over = []
    while (length := rows.shape[-1]) > 1:
        half = length // 2
        if length % 2:
            left_over.append(rows[..., -1])
        rows = function(rows[..., :half], rows[..., half : 2 * half])
    result = core.copy(rows[..., 0])
    for last in left_over:
        result = function(result, last)
    return result


def _in_turn(function: ufunc, start: ndarray | None, rows: ndarray, mask: Any) -> ndarray:
    result = core.copy(rows[..., 0]) if start is None else start
    for i in range(start is None, rows.shape[-1]):
        stepped = function(result, rows[..., i])
        result = stepped if mask is None else core.where(mask[..., i], stepped, result)
    return result


def _start(function: ufunc, x: ndarray, initial: Any) -> ndarray | None:
    if initial is None or (initial is UNSET and function.identity is None):
        return None
    if initial is UNSET:
        return _identity(function, x)
    start = convert(initial, x.dtype, x)
    if start.ndim:
        raise ValueError(f"initial must be one number, but it has shape {start.shape}")
    return start


def _identity(function: ufunc, x: ndarray) -> ndarray:
    value = function.identity
    return (
        ~operand_of_type(False, x.dtype, x) if value == -1 else operand_of_type(value, x.dtype, x)
    )


def reduce(
    function: ufunc, x: ndarray, axis: Axes, keepdims: bool, initial: Any, where: ArrayLike
) -> ndarray:
    """ufunc.reduce."""
    name, axes = function.__name__, reduced_axes(axis, x)
    is_free, count = takes_any_order(function), count_of(x, axes)
    if len(axes) > 1 and not is_free:
        raise ValueError(f"{name}: the order matters, so reduce takes at most one axis")
    library = _in_library(function, x)
    if library and count and initial is UNSET and where is True:
        return cast_to(library[0](x, axes, keepdims), x.dtype)
    start = _start(function, x, initial)
    if start is None and (where is not True or count == 0):
        raise ValueError(f"{name}: with where, or with no elements, reduce needs an initial value")
    mask = None if where is True else mask_of(where, x)
    if start is not None:
        start = core.copy(core.broadcast_to(start, reduced_shape(x, axes, False)))
    if count == 0 or not is_free:
        rows = as_rows(x, axes)
        if name == "subtract" and mask is None:
            rows = rows if start is None else core.concat((start[..., None], rows), -1)
            result = cast_to(core.sum(_as_terms(rows), -1, False), x.dtype)
        else:
            result = _in_turn(function, start, rows, None if mask is None else as_rows(mask, axes))
    else:
        if mask is not None:
            # A function with no identity picks, so the initial value may stand in many times.
            x = core.where(
                mask, x, _start(function, x, initial if function.identity is None else UNSET)
            )
        found = library[0](x, axes, False) if library else _by_halves(function, as_rows(x, axes))
        found = cast_to(found, x.dtype)
        result = found if start is None else function(start, found)
    return as_result(core.reshape(result, reduced_shape(x, axes, keepdims)))


def accumulate(function: ufunc, x: ndarray, axis: int) -> ndarray:
    """ufunc.accumulate."""
    if library := _in_library(function, x):
        return cast_to(library[1](x, axis), x.dtype)
    rows, length = core.moveaxis(x, axis, -1), x.shape[axis]
    if length < 2:
        return core.copy(x)
    if function.__name__ == "subtract":
        rows = cast_to(core.cumulative_sum(_as_terms(rows), -1, False), x.dtype)
    elif takes_any_order(function):
        for power in range((length - 1).bit_length()):
            reach = 1 << power
            rows = core.concat(
                (rows[..., :reach], function(rows[..., :-reach], rows[..., reach:])), -1
            )
    else:
        steps = [rows[..., 0]]
        for i in range(1, length):
            steps.append(function(steps[-1], rows[..., i]))
        rows = core.stack(steps, -1)
    return core.copy(core.moveaxis(rows, -1, axis))
