"""Matrices with a pattern, and the exponential."""

from __future__ import annotations

import math
import operator

import numpy

from ... import numpy as xp
from ...numpy._base import (
    ArrayLike,
    DTypeLike,
    as_dtype,
    cast_to,
    convert_all,
    core,
    ndarray,
)
from ...numpy._products import conjugated, operands_of
from ...numpy.linalg import _call
from ._support import identity, matrices, square

__all__ = ["block_diag", "circulant", "expm", "hadamard", "hankel", "hilbert", "toeplitz"]

# The numerator of the [13/13] Padé approximant of exp, and the largest norm at which that is exact
# in double precision: both as in Higham's method of scaling and squaring.
_PADE = [math.comb(13, k) / math.perm(26, k) for k in range(14)]
_PADE_NORM = 5.37


def expm(A: ArrayLike) -> ndarray:
    """The matrix exponential. It waits for the norms, which decide how often to square."""
    x = square("expm", matrices("expm", False, A))
    if x.size == 0 or x.shape[-1] == 1:
        return core.exp(x)
    excess = core.ceil(core.log2(xp.linalg.matrix_norm(x, keepdims=True, ord=1) / _PADE_NORM))
    halvings = core.where(core.isfinite(excess), core.maximum(excess, 0), 0)
    x = x * core.exp2(-halvings)
    second = x @ x
    fourth = second @ second
    sixth = fourth @ second

    def in_squares(c: list[float]) -> ndarray:
        low = c[0] * identity(x) + c[1] * second + c[2] * fourth + c[3] * sixth
        return low + sixth @ (c[4] * second + c[5] * fourth + c[6] * sixth)

    even, odd = in_squares(_PADE[::2]), x @ in_squares(_PADE[1::2])
    result = _call(core.solve, even - odd, even + odd)
    # Squaring doubles the error each time, but the diagonal of a triangle is known at every step.
    above, below = (part.any((-2, -1), keepdims=True) for part in (xp.triu(x, 1), xp.tril(x, -1)))
    is_known = ~(above & below) & (identity(x) != 0)
    diagonal = x.diagonal(0, -2, -1)[..., None]
    for done in range(int(halvings.max())):
        diagonal = diagonal * 2
        squared = core.where(is_known, core.exp(diagonal), result @ result)
        result = core.where(halvings > done, squared, result)
    return result


def block_diag(*arrs: ArrayLike) -> ndarray:
    """The matrix with these along its diagonal, and zeros elsewhere."""
    blocks = [xp.atleast_2d(x) for x in operands_of(*(arrs or ([],)))]
    stack = numpy.broadcast_shapes(*(x.shape[:-2] for x in blocks))
    sides = [sum(x.shape[axis] for x in blocks) for axis in (-2, -1)]
    result = xp.zeros((*stack, *sides), blocks[0].dtype, device=blocks[0].device)
    row = column = 0
    for x in blocks:
        result[..., row : row + x.shape[-2], column : column + x.shape[-1]] = x
        row, column = row + x.shape[-2], column + x.shape[-1]
    return result


def _sliding(first: ndarray, rest: ndarray, columns: int) -> ndarray:
    """result[i, j] is element i + j of the two vectors joined, with a row for each of `first`."""
    stack = numpy.broadcast_shapes(first.shape[:-1], rest.shape[:-1])
    parts = [core.broadcast_to(x, (*stack, x.shape[-1])) for x in operands_of(first, rest)]
    i, j = (xp.arange(n, device=first.device) for n in (first.shape[-1], columns))
    return core.concat(parts, -1)[..., i[:, None] + j]


def _vectors(*values: ArrayLike) -> list[ndarray]:
    return [xp.atleast_1d(x) for x in convert_all(*values)]


def hankel(c: ArrayLike, r: ArrayLike | None = None) -> ndarray:
    """Constant antidiagonals, from the first column `c` and the last row `r`, or else zeros."""
    column, row = _vectors(c, c if r is None else r)
    return _sliding(column, (xp.zeros_like(row) if r is None else row)[..., 1:], row.shape[-1])


def toeplitz(c: ArrayLike, r: ArrayLike | None = None) -> ndarray:
    """Constant diagonals, from the first column `c` and the first row `r`, or else conj(c)."""
    column, row = _vectors(c, c if r is None else r)
    rest = (conjugated(row) if r is None else row)[..., 1:]
    return core.copy(_sliding(column[..., ::-1], rest, row.shape[-1])[..., ::-1, :])


def circulant(c: ArrayLike) -> ndarray:
    """The matrix whose first column is `c`, and each other one the one before it rolled down."""
    (column,) = _vectors(c)
    return toeplitz(column, xp.roll(column[..., ::-1], 1, -1))


def hilbert(n: int) -> ndarray:
    """The matrix of 1 / (i + j + 1)."""
    k = xp.arange(operator.index(n))
    return 1 / (k[:, None] + k + 1)


def hadamard(n: int, dtype: DTypeLike = int) -> ndarray:
    """Sylvester's matrix of 1 and -1 with orthogonal rows, for a power of two."""
    if operator.index(n) < 1 or n & n - 1:
        raise ValueError(f"hadamard: n must be a power of two, not {n}")
    k = xp.arange(n)
    return cast_to(1 - 2 * (core.bitwise_count(k[:, None] & k) & 1), as_dtype(dtype))
