"""Taking and putting elements by their positions."""

from __future__ import annotations

from typing import Any

from ._base import ArrayLike, convert, core, ndarray, one_axis, store

__all__ = ["take"]

_MODES = {"raise": 0, "clip": 1, "wrap": 2}


def take(
    a: ArrayLike, indices: ArrayLike, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> ndarray:
    """The elements at the positions along an axis, or in the flattened array."""
    x = convert(a)
    if axis is None:
        x, axis = core.reshape(x, -1), 0
    picks = convert(indices, None, x)
    return store(core.take(x, picks, one_axis(axis, x.ndim), _MODES[mode]), out)
