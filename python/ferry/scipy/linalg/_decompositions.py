"""QR, singular values and eigenvalues, what follows from them, and norms.

A `driver` or `lapack_driver` names one of LAPACK's routines for the same result, so the device's
own method serves them all.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy

from ... import numpy as xp
from ..._typing import Axes
from ...numpy._base import ArrayLike, core, ndarray
from ...numpy.linalg import _call, _mirrored, _results
from .._base import place_of, unsupported
from ._support import adjoint, matrices, operands, square

__all__ = [
    "eig", "eigh", "eigvals", "eigvalsh", "lstsq", "norm", "null_space", "orth", "pinv", "pinvh",
    "qr", "svd", "svdvals",
]  # fmt: skip


def norm(
    a: ArrayLike,
    ord: Any = None,
    axis: Axes = None,
    keepdims: bool = False,
    check_finite: bool = True,
) -> ndarray:
    """The norm of the vectors along one axis, or of the matrices along two."""
    return xp.linalg.norm(operands("norm", check_finite, a)[0], ord, axis, keepdims)


def qr(
    a: ArrayLike,
    overwrite_a: bool = False,
    lwork: int | None = None,
    mode: str = "full",
    pivoting: bool = False,
    check_finite: bool = True,
) -> tuple[Any, ...]:
    """a = Q @ R. The mode "r" gives (R,), and "raw" LAPACK's reflectors and weights before R."""
    place_of("qr", "mode", mode, ("full", "qr", "r", "economic", "raw"))
    if pivoting:
        raise unsupported("qr", "pivoting")
    x = matrices("qr", check_finite, a)
    if mode == "raw":
        packed, weights = xp.linalg.qr(x, "raw")
        return (packed.mT, weights), core.triu(packed.mT[..., : min(x.shape[-2:]), :], 0)
    if mode == "r":
        r, none = xp.linalg.qr(x, "r"), [0] * x.ndim
        return (core.pad_constant(r, none, [*none[2:], x.shape[-2] - r.shape[-2], 0], 0),)
    return tuple(xp.linalg.qr(x, "reduced" if mode == "economic" else "complete"))


def svd(
    a: ArrayLike,
    full_matrices: bool = True,
    compute_uv: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    """a = U @ diag(s) @ Vh with s descending, or s alone."""
    place_of("svd", "lapack_driver", lapack_driver, ("gesdd", "gesvd"))
    return xp.linalg.svd(operands("svd", check_finite, a)[0], full_matrices, compute_uv)


def svdvals(a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True) -> ndarray:
    """The singular values, descending."""
    return xp.linalg.svdvals(operands("svdvals", check_finite, a)[0])


def _are_kept(x: ndarray, sizes: ndarray, atol: float | None, rtol: float | None) -> ndarray:
    """Which of the singular values of `x` count as more than zero."""
    if (atol or 0) < 0 or (rtol or 0) < 0:
        raise ValueError(f"linalg: a tolerance must not be negative, as in {(atol, rtol)}")
    if rtol is None:
        rtol = max(x.shape[-2:]) * float(numpy.finfo(x.dtype).eps)
    return sizes > (atol or 0) + rtol * sizes.max(-1, keepdims=True, initial=0)


def _with_rank(inverse: ndarray, kept: ndarray, return_rank: bool) -> Any:
    return (inverse, kept.sum(-1)) if return_rank else inverse


def pinv(
    a: ArrayLike,
    *,
    atol: float | None = None,
    rtol: float | None = None,
    return_rank: bool = False,
    check_finite: bool = True,
) -> Any:
    """The pseudo-inverse, without the singular values up to atol + rtol times the largest."""
    x = operands("pinv", check_finite, a)[0]
    u, s, vh = xp.linalg.svd(x, False)
    kept = _are_kept(x, s, atol, rtol)
    inverse = adjoint(vh) * core.where(kept, 1 / s, 0)[..., None, :] @ adjoint(u)
    return _with_rank(inverse, kept, return_rank)


def pinvh(
    a: ArrayLike,
    atol: float | None = None,
    rtol: float | None = None,
    lower: bool = True,
    return_rank: bool = False,
    check_finite: bool = True,
) -> Any:
    """pinv, from one triangle of a Hermitian matrix."""
    values, vectors = eigh(a, lower=lower, check_finite=check_finite)
    kept = _are_kept(vectors, abs(values), atol, rtol)
    inverse = vectors * core.where(kept, 1 / values, 0)[..., None, :] @ adjoint(vectors)
    return _with_rank(inverse, kept, return_rank)


def _one_matrix(name: str, x: ndarray) -> ndarray:
    if x.ndim > 2:
        raise unsupported(name, "a stack of matrices")
    return x


def orth(A: ArrayLike, rcond: float | None = None) -> ndarray:
    """Orthonormal columns that span those of `A`."""
    x = _one_matrix("orth", matrices("orth", True, A))
    u, s, _ = xp.linalg.svd(x, False)
    return core.copy(u[:, : int(_are_kept(x, s, None, rcond).sum())])


def null_space(
    A: ArrayLike,
    rcond: float | None = None,
    *,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> ndarray:
    """Orthonormal columns that span the vectors which `A` takes to zero."""
    x = _one_matrix("null_space", matrices("null_space", check_finite, A))
    _, s, vh = svd(x, check_finite=False, lapack_driver=lapack_driver)
    return core.copy(adjoint(vh[int(_are_kept(x, s, None, rcond).sum()) :]))


def lstsq(
    a: ArrayLike,
    b: ArrayLike,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
) -> tuple[ndarray, ndarray, int, ndarray | None]:
    """The shortest x that minimises |b - a @ x|, the squared misses, the rank, and svdvals(a)."""
    place_of("lstsq", "lapack_driver", lapack_driver, (None, "gelsd", "gelsy", "gelss"))
    x, y = (_one_matrix("lstsq", each) for each in operands("lstsq", check_finite, a, b))
    cond = float(numpy.finfo(x.dtype).eps) if cond is None else cond
    solution, misses, rank, values = xp.linalg.lstsq(x, y, cond)
    if lapack_driver == "gelsy":
        return solution, misses[:0], int(rank), None
    return solution, misses[0] if y.ndim == 1 and misses.size else misses, int(rank), values


def _standard_form(a: ndarray, factor: ndarray, type: int) -> ndarray:
    """The Hermitian matrix with the eigenvalues of a general problem, whose b has this factor."""
    a = _mirrored(a, True)
    if type > 1:
        return adjoint(factor) @ a @ factor
    for _ in range(2):
        a = adjoint(_call(core.solve_triangular, factor, a, False, False))
    return a


def _subset(values: ndarray, by_index: Sequence[int] | None, by_value: Any) -> slice:
    if by_index is not None and by_value is not None:
        raise ValueError("eigh: give subset_by_index or subset_by_value, not both")
    if by_index is not None:
        low, high = map(int, by_index)
        if not 0 <= low <= high < values.shape[-1]:
            raise ValueError(f"eigh: {low} to {high} is no range of {values.shape[-1]} eigenvalues")
        return slice(low, high + 1)
    if by_value is None:
        return slice(None)
    if values.ndim > 1:
        raise unsupported("eigh", "subset_by_value for a stack of matrices")
    if not by_value[0] < by_value[1]:
        raise ValueError(f"eigh: the ends of subset_by_value must rise, unlike {by_value}")
    return slice(*(int((values <= end).sum()) for end in by_value))


def eigh(
    a: ArrayLike,
    b: ArrayLike | None = None,
    *,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Sequence[int] | None = None,
    subset_by_value: Sequence[float] | None = None,
    driver: str | None = None,
) -> Any:
    """The ascending eigenvalues w of a Hermitian matrix, and their vectors v.

    With `b`, the three types are a v = w b v, a b v = w v and b a v = w v.
    """
    place_of("eigh", "driver", driver, (None, "ev", "evd", "evr", "evx", "gv", "gvd", "gvx"))
    place_of("eigh", "type", type, (1, 2, 3))
    given = [
        square("eigh", x) for x in operands("eigh", check_finite, a, *([] if b is None else [b]))
    ]
    x, *metric = given if lower else map(adjoint, given)
    if metric:
        factor = _call(core.cholesky, metric[0], False)
        x = _standard_form(x, factor, type)
    if eigvals_only:
        values = _call(core.eigvalsh, x)
        return values[..., _subset(values, subset_by_index, subset_by_value)]
    values, vectors = _results(core.eigh, x)
    chosen = _subset(values, subset_by_index, subset_by_value)
    vectors = vectors[..., chosen]
    if metric and type == 3:
        vectors = factor @ vectors
    elif metric:
        vectors = _call(core.solve_triangular, adjoint(factor), vectors, True, False)
    return values[..., chosen], vectors


def eigvalsh(
    a: ArrayLike,
    b: ArrayLike | None = None,
    *,
    lower: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Sequence[int] | None = None,
    subset_by_value: Sequence[float] | None = None,
    driver: str | None = None,
) -> ndarray:
    """The eigenvalues of eigh."""
    values: ndarray = eigh(
        a, b, lower=lower, eigvals_only=True, type=type, check_finite=check_finite,
        subset_by_index=subset_by_index, subset_by_value=subset_by_value, driver=driver,
    )  # fmt: skip
    return values


def eig(
    a: ArrayLike,
    b: None = None,
    left: bool = False,
    right: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    homogeneous_eigvals: bool = False,
) -> Any:
    """The complex eigenvalues, and a column for each. Those are real if `a` and the values are."""
    if b is not None or left:
        raise unsupported("eig", "left eigenvectors" if left else "a second matrix")
    x = square("eig", matrices("eig", check_finite, a))
    values, *vectors = _results(core.eig if right else core.eigvals, x)
    if right and x.dtype.kind != "c" and not values.imag.any():
        vectors = [core.copy(vectors[0].real)]
    if homogeneous_eigvals:
        values = core.stack([values, xp.ones_like(values)], -2)
    return (values, *vectors) if right else values


def eigvals(
    a: ArrayLike,
    b: None = None,
    overwrite_a: bool = False,
    check_finite: bool = True,
    homogeneous_eigvals: bool = False,
) -> ndarray:
    """The eigenvalues of eig."""
    values: ndarray = eig(a, b, False, False, False, False, check_finite, homogeneous_eigvals)
    return values
