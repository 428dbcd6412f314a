"""numpy.linalg. A matrix is an array's last two axes, and any axes before them make a stack."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy
from numpy.linalg import LinAlgError

from .. import _core
from .._typing import Axes
from . import _products
from ._base import (
    FLOAT64,
    INT64,
    ArrayLike,
    DTypeLike,
    all_axes,
    as_result,
    cast_to,
    convert,
    convert_all,
    core,
    inexact,
    ndarray,
    store,
)
from ._products import conjugated, doubled, flat, operands_of

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]

# The values of fy_matrix_norm_kind.
_MATRIX_NORMS = {None: 0, "fro": 0, "f": 0, 1: 1, -1: 2, math.inf: 3, -math.inf: 4, 2: 5, -2: 6}
_MATRIX_NORMS["nuc"] = 7
_ABSENT: Any = object()


class EigResult(NamedTuple):
    """What eig returns."""

    eigenvalues: ndarray
    eigenvectors: ndarray


class EighResult(NamedTuple):
    """What eigh returns."""

    eigenvalues: ndarray
    eigenvectors: ndarray


class QRResult(NamedTuple):
    """What qr returns."""

    Q: ndarray
    R: ndarray


class SlogdetResult(NamedTuple):
    """What slogdet returns."""

    sign: ndarray
    logabsdet: ndarray


class SVDResult(NamedTuple):
    """What svd returns."""

    U: ndarray
    S: ndarray
    Vh: ndarray


def _matrices(value: object) -> ndarray:
    x = inexact(convert(value))
    if x.dtype == numpy.float16:
        raise TypeError("linalg: arrays of type float16 are not supported")
    return x


def _system(a: object, b: object) -> list[ndarray]:
    return operands_of(*map(_matrices, convert_all(a, b)))


def _results(function: Callable[..., Any], *arguments: object) -> list[ndarray]:
    """The results of one of the library's functions, in row-major order as NumPy's are."""
    try:
        found = function(*arguments)
    except _core.DeviceError:
        raise
    except ValueError as error:
        raise LinAlgError(*error.args) from None
    results = found if type(found) is tuple else (found,)
    return [x if x.is_contiguous else core.copy(x) for x in results]


def _call(function: Callable[..., Any], *arguments: object) -> ndarray:
    return _results(function, *arguments)[0]


def _identity(x: ndarray) -> ndarray:
    return as_result(core.eye(_core.device_of(x), x.dtype, *x.shape[-2:], 0))


def _mirrored(x: ndarray, hermitian: bool) -> ndarray:
    """If `hermitian`, the matrices that the lower triangles stand for."""
    if not hermitian:
        return x
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"shape {x.shape} has no square matrices, so they are not Hermitian")
    below = core.tril(x, -1)
    return below + conjugated(below).mT + core.tril(core.triu(x.real, 0), 0)


def solve(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The x with a @ x = b. Only a `b` with one axis is a vector."""
    return _call(core.solve, *_system(a, b))


def inv(a: ArrayLike) -> ndarray:
    """The inverse."""
    return _call(core.inv, _matrices(a))


def cholesky(a: ArrayLike, /, *, upper: bool = False) -> ndarray:
    """The lower L with a = L @ conj(L).mT, or its upper counterpart. It reads that triangle."""
    return _call(core.cholesky, _matrices(a), upper)


def det(a: ArrayLike) -> ndarray:
    """The determinant."""
    return _call(core.det, _matrices(a))


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The determinant as sign * exp(logabsdet), which does not overflow."""
    return SlogdetResult(*_results(core.slogdet, _matrices(a)))


def matrix_power(a: ArrayLike, n: int) -> ndarray:
    """The product of `n` copies of a square matrix, or of its inverse if `n` is negative."""
    x = _matrices(a) if operator.index(n) < 0 else convert(a)
    return _call(core.matrix_power, x, n)


def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Sequence[int] | None = None) -> ndarray:
    """The x with tensordot(a, x, x.ndim) = b, once `axes` of `a` have moved to its end."""
    x, y = convert_all(a, b)
    if axes is not None:
        x = core.moveaxis(x, all_axes(tuple(axes), x.ndim), range(-len(axes), 0))
    shape = x.shape[y.ndim :]
    side = math.prod(shape)
    if x.size != side * side:
        raise LinAlgError(f"tensorsolve: shapes {x.shape} and {y.shape} make no square system")
    return core.reshape(solve(core.reshape(x, (side, side)), flat(y)), shape)


def tensorinv(a: ArrayLike, ind: int = 2) -> ndarray:
    """The inverse under tensordot over `ind` axes."""
    x = convert(a)
    if ind <= 0:
        raise ValueError(f"tensorinv: ind must be positive, not {ind}")
    rows, columns = x.shape[:ind], x.shape[ind:]
    return core.reshape(inv(core.reshape(x, (math.prod(rows), math.prod(columns)))), columns + rows)


def _reflections(q: ndarray, r: ndarray) -> tuple[ndarray, ndarray]:
    """LAPACK's form: q - 1, factored without pivoting, has the reflectors and minus the weights."""
    work = q - _identity(q)
    for j in range(q.shape[-1]):
        pivot, below = work[..., j, j, None, None], work[..., j + 1 :, j, None]
        below[...] = core.where(pivot == 0, 0, below / pivot)
        work[..., j + 1 :, j + 1 :] -= below * work[..., j, None, j + 1 :]
    rank, (m, k), n = q.ndim, q.shape[-2:], r.shape[-1]
    none = [0] * rank
    lower = core.pad_constant(core.tril(work, -1), none, [*none[1:], n - k], 0)
    upper = core.pad_constant(r, none, [*none[2:], m - k, 0], 0)
    return (lower + upper).mT, 0 - core.diagonal(work, 0)


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """a = Q @ R. The mode "r" gives R alone, and "raw" LAPACK's reflectors and their weights."""
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"qr: mode must be 'reduced', 'complete', 'r' or 'raw', not {mode!r}")
    if mode == "r":
        return _call(core.qr_triangle, _matrices(a))
    factors = QRResult(*_results(core.qr, _matrices(a), mode == "complete"))
    return _reflections(*factors) if mode == "raw" else factors


def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """a = U @ diag(S) @ Vh with S descending, or S alone."""
    x = _mirrored(_matrices(a), hermitian)
    return SVDResult(*_results(core.svd, x, full_matrices)) if compute_uv else svdvals(x)


def svdvals(x: ArrayLike, /) -> ndarray:
    """The singular values, descending."""
    return _call(core.svdvals, _matrices(x))


def _as_lower(a: ArrayLike, triangle: str) -> ndarray:
    if triangle.upper() not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {triangle!r}")
    x = _matrices(a)
    return conjugated(x).mT if triangle.upper() == "U" and x.ndim > 1 else x


def eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    """The ascending eigenvalues and their vectors, from one triangle of a Hermitian matrix."""
    return EighResult(*_results(core.eigh, _as_lower(a, UPLO)))


def eigvalsh(a: ArrayLike, UPLO: str = "L") -> ndarray:
    """The eigenvalues of eigh."""
    return _call(core.eigvalsh, _as_lower(a, UPLO))


def _real_if_possible(x: ndarray, values: ndarray, *others: ndarray) -> list[ndarray]:
    if x.dtype.kind == "c" or core.any(values.imag, None, False):
        return [values, *others]
    return [core.copy(each.real) for each in (values, *others)]


def eig(a: ArrayLike) -> EigResult:
    """The eigenvalues and a column for each. They are real if `a` and all the values are."""
    x = _matrices(a)
    return EigResult(*_real_if_possible(x, *_results(core.eig, x)))


def eigvals(a: ArrayLike) -> ndarray:
    """The eigenvalues of eig."""
    x = _matrices(a)
    return _real_if_possible(x, _call(core.eigvals, x))[0]


def matrix_rank(
    A: ArrayLike,
    tol: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | None = None,
) -> ndarray:
    """How many singular values exceed `tol`, or `rtol` times the largest."""
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank: give tol or rtol, not both")
    x = convert(A)
    if x.ndim < 2:
        return cast_to(core.any(x, None, False), INT64)
    x = _mirrored(_matrices(x), hermitian)
    if tol is not None:
        return core.count_nonzero(svdvals(x) > convert(tol, None, x)[..., None], -1, False)
    share = None if rtol is None else inexact(convert(rtol, None, x))
    return _call(core.matrix_rank, x, share)


def pinv(
    a: ArrayLike,
    rcond: ArrayLike | None = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike | None = _ABSENT,
) -> ndarray:
    """The pseudo-inverse, without the singular values up to `rcond` times the largest."""
    if rcond is not None and rtol is not _ABSENT:
        raise ValueError("pinv: give rcond or rtol, not both")
    x = _mirrored(_matrices(a), hermitian)
    # NumPy's thresholds assume that the singular values are found in double precision.
    precise = doubled(x)
    if rtol is None:
        rcond = max(x.shape[-2:], default=0) * float(numpy.finfo(x.dtype).eps)
    elif rtol is not _ABSENT:
        rcond = rtol
    elif rcond is None and _core.has_fp64(x):
        rcond = 1e-15
    share = None if rcond is None else inexact(convert(rcond, None, x))
    return cast_to(_call(core.pinv, precise, share), x.dtype)


def lstsq(
    a: ArrayLike, b: ArrayLike, rcond: float | None = None
) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    """The shortest x that minimises |b - a @ x|, the squared misses, the rank, and svdvals(a)."""
    x, y = _system(a, b)
    precise = doubled(x)
    if rcond is not None:
        # LAPACK takes any other threshold to mean the rounding error.
        rcond = float(rcond if 0 < rcond < 1 else numpy.finfo(precise.dtype).epsneg)
    solution, residuals, rank, values = _results(core.lstsq, precise, doubled(y), rcond)
    if x.shape[0] <= x.shape[1] or rank != x.shape[1]:
        residuals = residuals[:0]
    real, count = x.real.dtype, core.astype(rank, "int32")
    return cast_to(solution, x.dtype), cast_to(residuals, real), count, cast_to(values, real)


def _vector_norm(x: ndarray, axes: Axes, order: Any, keepdims: bool) -> ndarray:
    if isinstance(order, str):
        raise ValueError(f"norm: vectors have no norm of order {order!r}")
    if order == -math.inf and any(x.shape[axis] == 0 for axis in all_axes(axes, x.ndim)):
        raise ValueError("norm: an empty vector has no smallest element")
    return core.vector_norm(x, axes, 2 if order is None else order, keepdims)


def norm(x: ArrayLike, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> ndarray:
    """The norm of the vectors along one axis, or of the matrices along two."""
    a = x if type(x) is ndarray and x.dtype is FLOAT64 else inexact(convert(x))
    if ord is None and axis is None:
        return core.vector_norm(a, None, 2.0, keepdims)
    if not (axis is None or isinstance(axis, tuple)):
        axis = operator.index(axis)  # type: ignore[arg-type]
    axes = all_axes(axis, a.ndim)
    if len(axes) == 1:
        return _vector_norm(a, axes, ord, keepdims)
    if len(axes) != 2:
        raise ValueError(f"norm: it takes one axis or two, not {len(axes)}")
    if ord not in _MATRIX_NORMS:
        raise ValueError(f"norm: matrices have no norm of order {ord!r}")
    result = _call(core.matrix_norm, core.moveaxis(a, axes, (-2, -1)), _MATRIX_NORMS[ord], False)
    return core.expand_dims(result, axes) if keepdims else result


def vector_norm(
    x: ArrayLike, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2
) -> ndarray:
    """sum(abs(x) ** ord) ** (1 / ord) over any axes, or its limit."""
    a = inexact(convert(x))
    return _vector_norm(a, all_axes(axis, a.ndim), ord, keepdims)


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: Any = "fro") -> ndarray:
    """The norm of each matrix."""
    return norm(x, ord, (-2, -1), keepdims)


def cond(x: ArrayLike, p: Any = None) -> ndarray:
    """The condition number in a norm, which is infinite for a singular matrix."""
    a = _matrices(x)
    if 0 in a.shape[-2:]:
        raise LinAlgError("cond: an empty matrix has no condition number")
    if p is None or p in (2, -2):
        values = svdvals(a)
        ratio = values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    else:
        singular = slogdet(a).sign == 0
        inverse = inv(core.where(singular[..., None, None], _identity(a), a))
        ratio = core.where(singular, math.nan, matrix_norm(a, ord=p) * matrix_norm(inverse, ord=p))
    return core.where(
        core.isnan(ratio) & ~core.any(core.isnan(a), (-2, -1), False), math.inf, ratio
    )


def multi_dot(arrays: Sequence[ArrayLike], *, out: ndarray | None = None) -> ndarray:
    """The product of a chain of matrices, in the cheapest order. Either end may be a vector."""
    chain = convert_all(*arrays)
    if len(chain) < 2:
        raise ValueError("multi_dot: it needs at least two arrays")
    if len(chain) == 2:
        return _products.dot(chain[0], chain[1], out)
    if any(x.ndim != 2 for x in chain[1:-1]) or not {chain[0].ndim, chain[-1].ndim} <= {1, 2}:
        raise LinAlgError("multi_dot: it takes matrices, and vectors at the ends")
    sides = [math.prod(chain[0].shape[:-1]), *(x.shape[0] for x in chain[1:])]
    sides.append(math.prod(chain[-1].shape[1:]))
    # For each run of the chain: its multiplications, and where it is best split.
    best = {(i, i + 1): (0, i) for i in range(len(chain))}
    for length in range(2, len(chain) + 1):
        for i, j in zip(range(len(chain)), range(length, len(chain) + 1), strict=False):
            best[i, j] = min(
                (best[i, k][0] + best[k, j][0] + sides[i] * sides[k] * sides[j], k)
                for k in range(i + 1, j)
            )

    def product(i: int, j: int) -> ndarray:
        return chain[i] if j == i + 1 else product(i, best[i, j][1]) @ product(best[i, j][1], j)

    return store(product(0, len(chain)), out)


def matmul(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The matrix product."""
    return _products.matmul(x1, x2)


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    """A view with the last two axes swapped."""
    return convert(x).mT


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> ndarray:
    """A view of a diagonal of each matrix."""
    return core.diagonal(convert(x), offset)


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike = None) -> ndarray:
    """The sum of a diagonal of each matrix."""
    return _products.trace(x, offset, -2, -1, dtype)


def outer(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The product of each element of one vector with each of another."""
    return core.outer(*operands_of(x1, x2))


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> ndarray:
    """The cross product along an axis of length 3."""
    return core.cross(*operands_of(x1, x2), axis)


def tensordot(x1: ArrayLike, x2: ArrayLike, /, *, axes: int | Sequence[Any] = 2) -> ndarray:
    """Sums products over pairs of axes."""
    return _products.tensordot(x1, x2, axes)


def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> ndarray:
    """The sum of conj(x1) * x2 along an axis."""
    return _products.vecdot(x1, x2, axis=axis)
