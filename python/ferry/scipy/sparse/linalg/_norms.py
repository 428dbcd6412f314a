"""The norms of a sparse matrix."""

from __future__ import annotations

import math
from typing import Any

from .... import numpy as xp
from ....numpy._base import all_axes, inexact, ndarray
from ..._base import unsupported
from .._formats import coo_array
from .._matrix import is_sparse

__all__ = ["norm"]


def _of_lines(sizes: coo_array, order: float, axis: int) -> ndarray:
    """The norm of each row or column of magnitudes."""
    if order == 0:
        return sizes.count_nonzero(axis)
    if not math.isinf(order):
        return sizes.power(order).sum(axis) ** (1 / order)
    return sizes._entries.extremes(xp.maximum if order > 0 else xp.minimum, axis)


def norm(x: Any, ord: float | str | None = None, axis: int | tuple[int, ...] | None = None) -> Any:
    """A norm of the matrix, by default Frobenius's, or with one axis that of each line along it."""
    if not is_sparse(x):
        raise TypeError("norm: the matrix is not sparse")
    sizes = coo_array(x)
    sizes.data = abs(inexact(sizes.data))
    axes = all_axes(axis, 2)
    if len(axes) == 1 and not isinstance(ord, str):
        return _of_lines(sizes, 2 if ord is None else ord, axes[0])
    if len(axes) == 2 and ord in (None, "fro", "f"):
        return xp.linalg.norm(sizes.data)
    if len(axes) == 2 and ord in (2, -2):
        raise unsupported("norm", "the spectral norms")
    if len(axes) != 2 or isinstance(ord, str) or ord is None or abs(ord) not in (1, math.inf):
        raise ValueError(f"norm: there is no order {ord!r} over the axes {axes}")
    sums = sizes.sum(axes[0] if abs(ord) == 1 else axes[1])
    return sums.max() if ord > 0 else sums.min()
