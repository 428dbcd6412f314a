"""Sizes, parameters and checks of random draws."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy

from ... import _core
from ..._core import Array
from .._base import ArrayLike, as_result, convert, ndarray, wrap

Size: TypeAlias = "int | Iterable[int] | ArrayLike | None"


def shape_of(size: Any, parameters: Iterable[object] = ()) -> tuple[int, ...]:
    """The shape that `size` names, or without one that which the parameters broadcast to."""
    if size is None:
        shapes = [each.shape for each in parameters if isinstance(each, Array)]
        return numpy.broadcast_shapes(*shapes) if shapes else ()
    lengths = size if isinstance(size, Iterable) and getattr(size, "ndim", True) else (size,)
    return tuple(map(operator.index, lengths))


def finish(drawn: Array, size: Size) -> ndarray:
    """Without a size, one value is a scalar."""
    return as_result(drawn) if size is None else wrap(drawn)


def parameter(value: Any, where: Array | None, whole: bool = False) -> Any:
    """One of Python's numbers, which the library checks without waiting, or else an ndarray."""
    if isinstance(value, numpy.ndarray | numpy.generic) and value.ndim == 0:
        value = value.item()
    if isinstance(value, numbers.Real) and not isinstance(value, Array):
        return int(value) if whole else float(value)  # type: ignore[call-overload]
    return convert(value, None, where)


def is_true(condition: Any) -> bool:
    """Whether any element is. A recording cannot wait for one, so there none is."""
    if isinstance(condition, Array):
        return not _core.is_recording() and bool(_core.any(condition, None, False))
    return bool(condition)
