"""Products of vectors, matrices and tensors."""

from __future__ import annotations

from ._base import ArrayLike, convert_all, core, ndarray, promote, store

__all__ = ["matmul"]


def matmul(x1: ArrayLike, x2: ArrayLike, /, out: ndarray | None = None) -> ndarray:
    """The matrix product, of stacks too."""
    return store(core.matmul(*promote(*convert_all(x1, x2)), False), out)
