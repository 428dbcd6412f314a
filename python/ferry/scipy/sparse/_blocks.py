"""Sparse matrices from blocks, and from parts of others. They are CSR unless `format` says."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ... import _core, numpy as xp
from ...numpy._base import DTypeLike, convert, ndarray
from ._construct import are_matrices
from ._entries import Entries
from ._formats import coo_array
from ._matrix import Sparse, made

__all__ = ["block_array", "block_diag", "bmat", "find", "hstack", "tril", "triu", "vstack"]


def _joined(blocks: dict[tuple[int, int], Any], grid: Sequence[int], dtype: DTypeLike) -> Entries:
    """From the blocks by their row and column in the grid."""
    if not blocks:
        raise ValueError("block_array: it needs at least one block")
    parts = {place: coo_array(block) for place, block in blocks.items()}
    coordinates, shape = [], []
    for axis in (0, 1):
        lengths = {place[axis]: part.shape[axis] for place, part in parts.items()}
        for place, part in parts.items():
            if part.shape[axis] != lengths[place[axis]]:
                raise ValueError(f"block_array: block {place} of shape {part.shape} does not fit")
        firsts = [0, *accumulate(lengths.get(i, 0) for i in range(grid[axis]))]
        shifted = [part.coords[axis] + firsts[place[axis]] for place, part in parts.items()]
        coordinates.append(xp.concatenate(shifted))
        shape.append(firsts[-1])
    values = convert(xp.concatenate([part.data for part in parts.values()]), dtype)
    return Entries(_core.csr_from_coo(values, coordinates[0], coordinates[1], tuple(shape)))


def block_array(blocks: Any, *, format: str | None = None, dtype: DTypeLike = None) -> Sparse:
    """An array from rows of blocks, where None stands for zeros."""
    rows = [list(row) for row in blocks]
    if len({len(row) for row in rows}) != 1:
        raise ValueError("block_array: the blocks must be in rows of one length")
    given = {(i, j): x for i, row in enumerate(rows) for j, x in enumerate(row) if x is not None}
    return made(_joined(given, (len(rows), len(rows[0])), dtype), False).asformat(format)


def bmat(blocks: Any, format: str | None = None, dtype: DTypeLike = None) -> Sparse:
    """The same, as a matrix class unless a block is a sparse array."""
    is_matrix = are_matrices(*(block for row in blocks for block in row))
    return made(block_array(blocks, dtype=dtype)._entries, is_matrix).asformat(format)


def hstack(blocks: Sequence[Any], format: str | None = None, dtype: DTypeLike = None) -> Sparse:
    """The blocks side by side."""
    return bmat([blocks], format, dtype)


def vstack(blocks: Sequence[Any], format: str | None = None, dtype: DTypeLike = None) -> Sparse:
    """The blocks one below another."""
    return bmat([[block] for block in blocks], format, dtype)


def block_diag(mats: Sequence[Any], format: str | None = None, dtype: DTypeLike = None) -> Sparse:
    """The blocks along the diagonal."""
    entries = _joined({(i, i): x for i, x in enumerate(mats)}, (len(mats),) * 2, dtype)
    return made(entries, are_matrices(*mats)).asformat(format)


def _triangle(A: Any, side: Any, k: int, format: str | None) -> Sparse:
    entries = coo_array(A)._entries
    rows, columns = entries.coordinates()
    kept = entries.only(side(columns - rows, operator.index(k)))
    return made(Entries(kept), are_matrices(A)).asformat(format)


def tril(A: Any, k: int = 0, format: str | None = None) -> Sparse:
    """The entries on and below the diagonal (i, i + k)."""
    return _triangle(A, operator.le, k, format)


def triu(A: Any, k: int = 0, format: str | None = None) -> Sparse:
    """The entries on and above the diagonal (i, i + k)."""
    return _triangle(A, operator.ge, k, format)


def find(A: Any) -> tuple[ndarray, ndarray, ndarray]:
    """The rows, the columns and the values of the elements that are not zero."""
    matrix = coo_array(A)
    matrix.eliminate_zeros()
    return *matrix._entries.coordinates(), matrix.data
