"""The Array API standard's linear algebra, with LU and triangular systems. See docs/linalg.md.

A matrix is the last two axes of an array, and any axes before them make a stack.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Literal, NamedTuple, TypeVar

from . import _basic, _core
from ._core import Array, matrix_transpose
from ._matmul import matmul, tensordot, vecdot
from ._options import choice
from ._typing import Axes, DeviceLike, DTypeLike

__all__ = [
    "EigResult",
    "LUResult",
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lu_factor",
    "lu_solve",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "provider",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]

_Result = TypeVar("_Result")
# In the order of the C enum.
_MATRIX_NORMS = ("fro", 1, -1, inf, -inf, 2, -2, "nuc")


class LinAlgError(ValueError):
    """A matrix is singular, indefinite, not finite, or of a shape that the function refuses."""


class LUResult(NamedTuple):
    """What lu_factor returns."""

    LU: Array
    pivots: Array


class SlogdetResult(NamedTuple):
    """What slogdet returns."""

    sign: Array
    logabsdet: Array


class QRResult(NamedTuple):
    """What qr returns."""

    Q: Array
    R: Array


class SVDResult(NamedTuple):
    """What svd returns."""

    U: Array
    S: Array
    Vh: Array


class EigResult(NamedTuple):
    """What eig and eigh return."""

    eigenvalues: Array
    eigenvectors: Array


def _call(function: Callable[..., _Result], *arguments: object) -> _Result:
    try:
        return function(*arguments)
    except _core.DeviceError:
        raise
    except ValueError as error:
        raise LinAlgError(*error.args) from None


def solve(x1: Array, x2: Array, /) -> Array:
    """The x with x1 @ x = x2. Only an `x2` with one axis is a vector."""
    return _call(_core.solve, x1, x2)


def solve_triangular(
    x1: Array, x2: Array, /, *, upper: bool = False, unit_diagonal: bool = False
) -> Array:
    """solve for a triangular `x1`, whose other triangle is not read."""
    return _call(_core.solve_triangular, x1, x2, upper, unit_diagonal)


def inv(x: Array, /) -> Array:
    """The inverse."""
    return _call(_core.inv, x)


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """The lower L with x = L @ conj(L).mT, or its upper counterpart. It reads that triangle."""
    return _call(_core.cholesky, x, upper)


def lu_factor(x: Array, /) -> LUResult:
    """L and U in one matrix, and the row that each row was swapped with, as in SciPy."""
    return LUResult(*_call(_core.lu_factor, x))


def lu_solve(lu: Array, pivots: Array, x: Array, /) -> Array:
    """solve with the results of lu_factor: lu_solve(*lu_factor(a), b)."""
    return _call(_core.lu_solve, lu, pivots, x)


def det(x: Array, /) -> Array:
    """The determinant, which is 0 for a singular matrix."""
    return _call(_core.det, x)


def slogdet(x: Array, /) -> SlogdetResult:
    """The determinant as sign * exp(logabsdet), which does not overflow."""
    return SlogdetResult(*_call(_core.slogdet, x))


def matrix_power(x: Array, n: int, /) -> Array:
    """The product of `n` copies of `x`, or of its inverse if `n` is negative."""
    return _call(_core.matrix_power, x, n)


def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """x = Q @ R, with orthonormal columns in Q and an upper triangular R. On the host."""
    return QRResult(*_call(_core.qr, x, choice("mode", mode, ("reduced", "complete"))))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    """x = U @ diag(S) @ Vh, with S descending. On the host."""
    return SVDResult(*_call(_core.svd, x, full_matrices))


def svdvals(x: Array, /) -> Array:
    """The singular values, descending. On the host."""
    return _call(_core.svdvals, x)


def eigh(x: Array, /) -> EigResult:
    """Ascending values and their vectors, from a Hermitian matrix's lower half. On the host."""
    return EigResult(*_call(_core.eigh, x))


def eigvalsh(x: Array, /) -> Array:
    """The eigenvalues of eigh."""
    return _call(_core.eigvalsh, x)


def eig(x: Array, /) -> EigResult:
    """The complex eigenvalues, in no order, and a vector for each as a column. On the host."""
    return EigResult(*_call(_core.eig, x))


def eigvals(x: Array, /) -> Array:
    """The eigenvalues of eig."""
    return _call(_core.eigvals, x)


def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """How many singular values exceed `rtol` times the largest; max(M, N) * eps by default."""
    return _call(_core.matrix_rank, x, rtol)


def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The pseudo-inverse, from the singular values that matrix_rank counts."""
    return _call(_core.pinv, x, rtol)


def vector_norm(x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    """sum(abs(x) ** ord) ** (1 / ord), or its limit. Order 0 counts the non-zero elements."""
    return _core.vector_norm(x, axis, ord, keepdims)


def matrix_norm(
    x: Array, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro"
) -> Array:
    """The norm of order "fro", "nuc", or 1, 2 or inf with either sign."""
    kind = choice("ord", "fro" if ord is None else ord, _MATRIX_NORMS)
    return _call(_core.matrix_norm, x, kind, keepdims)


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """A view of a diagonal; positive offsets lie above the main one."""
    return _core.diagonal(x, offset)


def trace(x: Array, /, *, offset: int = 0, dtype: DTypeLike = None) -> Array:
    """The sum of a diagonal. Without `dtype`, bools and integers give 64 bits."""
    if dtype is None:
        return _core.trace(x, offset)
    return _basic.sum(diagonal(x, offset=offset), -1, dtype=dtype)


def outer(x1: Array, x2: Array, /) -> Array:
    """The product of each element of one vector with each of another."""
    return _core.outer(x1, x2)


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The cross product along an axis of length 3."""
    return _core.cross(x1, x2, axis)


def provider(device: DeviceLike = None) -> str:
    """What the device's large factorisations are offered to: "cuSOLVER", "LAPACK" or "built-in"."""
    return _core.linalg_provider(device)
