"""The operators of an ndarray, where the extension finds that NumPy's rules are not Ferry's."""

from __future__ import annotations

import array
import collections
from collections.abc import Callable
from typing import Any

import numpy

from .. import _core, _exchange
from .._core import Array
from . import _elementwise, _products, _scalars
from ._base import BOOL, TYPES, as_result, is_weak, promote
from ._ufunc import is_foreign


def _matmul(left: Any, right: Any, out: Any = None) -> Any:
    """A number is an error, and one that does not fit the array's type is another."""
    operands = promote(left, right) if is_weak(left) or is_weak(right) else (left, right)
    return _products.matmul(operands[0], operands[1], out)


# By the library's function behind each operator.
_UFUNCS: dict[str, Callable[..., Any]] = {
    "fy_add": _elementwise.add,
    "fy_sub": _elementwise.subtract,
    "fy_mul": _elementwise.multiply,
    "fy_div": _elementwise.divide,
    "fy_floor_divide": _elementwise.floor_divide,
    "fy_remainder": _elementwise.remainder,
    "fy_pow": _elementwise.power,
    "fy_matmul": _matmul,
    "fy_bitwise_and": _elementwise.bitwise_and,
    "fy_bitwise_or": _elementwise.bitwise_or,
    "fy_bitwise_xor": _elementwise.bitwise_xor,
    "fy_bitwise_left_shift": _elementwise.left_shift,
    "fy_bitwise_right_shift": _elementwise.right_shift,
    "fy_less": _elementwise.less,
    "fy_less_equal": _elementwise.less_equal,
    "fy_equal": _elementwise.equal,
    "fy_not_equal": _elementwise.not_equal,
    "fy_greater": _elementwise.greater,
    "fy_greater_equal": _elementwise.greater_equal,
}
_REPEATABLE = (list, tuple, collections.deque, array.array)
_PLAIN = (Array, int, float, complex, range, *_REPEATABLE)


def _is_plain(value: object) -> bool:
    """Others, such as masked arrays and those of Dask, get their own turn at the operator."""
    if isinstance(value, _PLAIN):
        return True
    if isinstance(value, numpy.ndarray | numpy.generic):
        return value.dtype.kind in "biufc" and not is_foreign(value)
    return _exchange.is_torch(value)


def _equals_no_number(value: object) -> bool:
    """Whether it is text, or something such as None that equals only itself."""
    kind = type(value)
    by_identity = kind.__eq__ is object.__eq__ and kind.__ne__ is object.__ne__
    is_array = hasattr(kind, "__array__") or hasattr(kind, "__array_ufunc__")
    return kind is str or value is None or (by_identity and not is_array)


def _is_repetition(items: object, count: object) -> bool:
    """`[0] * n` is for the list to answer, if `n` stands for one of NumPy's scalars."""
    return isinstance(items, _REPEATABLE) and _core.is_scalar(count)


def _operate(name: str, left: Any, right: Any, in_place: bool) -> Any:
    if name == "fy_mul" and (_is_repetition(left, right) or _is_repetition(right, left)):
        return NotImplemented
    if in_place and hasattr(right, "__array__"):
        return _UFUNCS[name](left, right, out=left)
    if not (_is_plain(left) and _is_plain(right)):
        if name in ("fy_equal", "fy_not_equal") and _equals_no_number(right):
            return as_result(_core.full(left.device, BOOL, left.shape, name == "fy_not_equal"))
        return NotImplemented
    if name == "fy_pow" and type(right) is int and right == 2 and not _core.is_scalar(left):
        # As in NumPy, which shows in the type that bools give.
        return _elementwise.square(left, out=left) if in_place else _elementwise.square(left)
    return _UFUNCS[name](left, right, out=left) if in_place else _UFUNCS[name](left, right)


def install() -> None:
    """Tells the extension about NumPy."""
    _core.set_numpy_hooks(TYPES, _scalars.CLASSES, numpy.float64, _operate)
