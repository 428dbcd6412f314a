"""Sorting."""

from __future__ import annotations

from typing import NamedTuple

from . import _core
from ._core import Array


class TopK(NamedTuple):
    """What top_k returns."""

    values: Array
    indices: Array


def sort(x: Array, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Array:
    """The elements in order along an axis, NaN last. The sort is always stable."""
    return _core.sort(x, axis, descending)


def argsort(x: Array, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Array:
    """The positions from which sort takes its elements."""
    return _core.argsort(x, axis, descending)


def top_k(x: Array, k: int, /, axis: int = -1, *, largest: bool = True) -> TopK:
    """The `k` largest or smallest elements along an axis, best first, and their positions."""
    return TopK(*_core.top_k(x, k, axis, largest))
