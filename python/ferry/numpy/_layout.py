"""NumPy's orders of elements in memory. The library makes row-major arrays, so any other order is
a row-major array with its axes permuted."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Sequence
from typing import Literal, TypeAlias

from .. import _core
from .._typing import DeviceLike
from ._base import DType, core, ndarray, real_part, wrap

Order: TypeAlias = Literal["C", "F", "A", "K"] | None


def order_letter(order: object, default: str, allowed: str = "CFAK") -> str:
    """The capital letter that an `order=` stands for."""
    if order is None:
        return default
    if not isinstance(order, str):
        raise TypeError(f"order is a letter, not {type(order).__name__}")
    if len(order) != 1 or order.upper() not in allowed:
        raise ValueError(f"order is one of {', '.join(allowed)} here, not {order!r}")
    return order.upper()


def is_column_major(x: ndarray) -> bool:
    """Whether the elements lie in Fortran's order with no gaps."""
    return x.T.is_contiguous


def is_in_order(x: ndarray, order: str) -> bool:
    """Whether `x` will do, uncopied, where this order is asked for."""
    return x.is_contiguous if order == "C" else order != "F" or is_column_major(x)


def by_stride(strides: Sequence[int]) -> list[int]:
    """The axes from the longest step to the shortest."""
    return sorted(range(len(strides)), key=lambda axis: -abs(strides[axis]))


def memory_axes(x: ndarray, order: str) -> Sequence[int] | None:
    """The axes, outermost first, of a new array in an order like `x`. None is row-major."""
    if order == "C" or x.ndim < 2 or (order != "F" and x.is_contiguous):
        return None
    if order == "F" or is_column_major(x):
        return range(x.ndim - 1, -1, -1)
    return by_stride(x.element_strides) if order == "K" else None


def visiting_axes(x: ndarray) -> list[int]:
    """The axes, outermost first, as order "K" reads them. Those that repeat are not sorted."""
    steps = [abs(step) * (n > 1) for step, n in zip(x.element_strides, x.shape, strict=True)]
    axes: list[int] = []
    for axis in reversed(range(x.ndim)):
        coarser = [at for at, other in enumerate(axes) if steps[other] > steps[axis] > 0]
        axes.insert(coarser[-1] + 1 if coarser else 0, axis)
    return axes


def unpermuted(x: ndarray, axes: Sequence[int]) -> ndarray:
    """A new array with its permutation by `axes` undone, as the owner of its memory."""
    return wrap(core.moveaxis(x, range(len(axes)), axes))


def become(x: ndarray, other: ndarray) -> None:
    """Makes the object `x` stand for a new array, which nothing else holds."""
    _core.exchange_elements(x, other)
    if threading.active_count() > 1:
        # Another thread may be in a call on the former tensor, which `other` now holds.
        weakref.finalize(x, id, other)


def copy_as(x: ndarray, order: str, dtype: DType, device: DeviceLike = None) -> ndarray:
    """A copy in an order and a type, and on another device if one is given."""
    axes = memory_axes(x, order)
    if axes is not None:
        return unpermuted(copy_as(core.permute_dims(x, axes), "C", dtype, device), axes)
    if x.dtype is not dtype and x.dtype.kind == "c" and dtype.kind not in "cb":
        x = real_part(x)
    if device is not None:
        return core.to(x, device, dtype)
    return core.copy(x) if x.dtype is dtype else core.astype(x, dtype)
