"""Systems of equations, and the factorisations that solve them."""

from __future__ import annotations

from typing import Any

import numpy

from ... import numpy as xp
from ...numpy._base import ArrayLike, convert, core, ndarray, on_host
from ...numpy._products import doubled
from ...numpy.linalg import _call, _mirrored, _results
from .._base import place_of
from ._support import adjoint, identity, matrices, operands, square

__all__ = [
    "cho_factor", "cho_solve", "cholesky", "det", "inv", "lu", "lu_factor", "lu_solve", "solve",
    "solve_triangular",
]  # fmt: skip

_SHORT_NAMES = {
    "gen": "general",
    "sym": "symmetric",
    "her": "hermitian",
    "pos": "positive definite",
}
# The diagonals that are read, below and above the main one.
_BANDS = {
    "diagonal": (0, 0),
    "tridiagonal": (1, 1),
    "upper triangular": (0, None),
    "lower triangular": (None, 0),
}
_STRUCTURES = (None, "banded", *_SHORT_NAMES, *_SHORT_NAMES.values(), *_BANDS)


def _triangular(a: ndarray, b: ndarray, lower: bool, unit_diagonal: bool = False) -> ndarray:
    return _call(core.solve_triangular, a, b, not lower, unit_diagonal)


def _with_cholesky(factor: ndarray, lower: bool, b: ndarray) -> ndarray:
    left = factor if lower else adjoint(factor)
    x = _triangular(adjoint(left), _triangular(left, b[:, None] if b.ndim == 1 else b, True), False)
    return x[..., 0] if b.ndim == 1 else x


def _solve(name: str, a: ndarray, b: ndarray, structure: Any, lower: bool) -> ndarray:
    """It reads only the part of `a` that the structure needs."""
    place_of(name, "assume_a", structure, _STRUCTURES)
    structure = _SHORT_NAMES.get(structure, structure)
    if structure == "positive definite":
        return _with_cholesky(_call(core.cholesky, a, not lower), lower, b)
    if structure == "hermitian":
        a = _mirrored(a if lower else adjoint(a), True)
    elif structure == "symmetric":
        a = a if lower else a.mT
        a = core.tril(a, 0) + core.tril(a, -1).mT
    elif structure in _BANDS:
        below, above = _BANDS[structure]
        if below is None or above is None:
            return _triangular(a, b, below is None)
        a = core.tril(core.triu(a, -below), above)
    return _call(core.solve, a, b)


def solve(
    a: ArrayLike,
    b: ArrayLike,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
) -> ndarray:
    """The x with a @ x = b. `assume_a` names a structure, and `lower` the triangle that has it."""
    x, y = operands("solve", check_finite, a, b)
    x = square("solve", x)
    if transposed:
        mirror = {"upper triangular": "lower triangular", "lower triangular": "upper triangular"}
        x, lower, assume_a = x.mT, not lower, mirror.get(assume_a or "", assume_a)
    if x.shape == (1, 1) and y.ndim < 2:
        return _solve("solve", x, y.reshape(1, -1), assume_a, lower)[0]
    return _solve("solve", x, xp.atleast_1d(y), assume_a, lower)


def inv(
    a: ArrayLike,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
) -> ndarray:
    """The inverse. `assume_a` and `lower` are as in solve."""
    x = square("inv", matrices("inv", check_finite, a))
    return (
        _call(core.inv, x) if assume_a is None else _solve("inv", x, identity(x), assume_a, lower)
    )


def det(a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True) -> ndarray:
    """The determinant, in double precision if the device has that."""
    return _call(core.det, doubled(square("det", matrices("det", check_finite, a))))


def _transposed(name: str, a: ndarray, trans: int | str) -> tuple[ndarray, bool]:
    """What `trans` asks for, and whether the triangles have changed places."""
    a, way = square(name, a), place_of(name, "trans", trans, (0, 1, 2, "N", "T", "C")) % 3
    return (adjoint(a) if way == 2 else a.mT if way else a), way > 0


def solve_triangular(
    a: ArrayLike,
    b: ArrayLike,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> ndarray:
    """solve for a triangle. `trans` is 1 or "T" for its transpose, 2 or "C" for its adjoint."""
    x, y = operands("solve_triangular", check_finite, a, b)
    x, turned = _transposed("solve_triangular", x, trans)
    return _triangular(x, y, bool(lower) != turned, unit_diagonal)


def cholesky(
    a: ArrayLike, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> ndarray:
    """The upper U with a = conj(U).mT @ U, or its lower counterpart. It reads that triangle."""
    return _call(
        core.cholesky, square("cholesky", matrices("cholesky", check_finite, a)), not lower
    )


def cho_factor(
    a: ArrayLike, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[ndarray, bool]:
    """What cho_solve takes: the result of cholesky, and `lower`."""
    return cholesky(a, lower, overwrite_a, check_finite), lower


def cho_solve(
    c_and_lower: tuple[ArrayLike, bool],
    b: ArrayLike,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> ndarray:
    """solve, with the result of cho_factor."""
    factor, y = operands("cho_solve", check_finite, c_and_lower[0], b)
    return _with_cholesky(square("cho_solve", factor), c_and_lower[1], y)


def lu_factor(
    a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[ndarray, ndarray]:
    """L and U in one matrix, and the row that each row was swapped with in turn."""
    factors, pivots = _results(core.lu, matrices("lu_factor", check_finite, a))
    return factors, pivots


def _rows_after_swaps(pivots: ArrayLike, factors: ndarray) -> ndarray:
    """Where each row of the matrix lies in L @ U. The swaps are serial, so the host makes them."""
    swaps, rows = on_host(pivots), factors.shape[-2]
    if swaps.shape[-1:] != (min(factors.shape[-2:]),) or ((swaps < 0) | (swaps >= rows)).any():
        raise ValueError(f"lu_solve: the pivots do not suit factors of shape {factors.shape}")
    stack = numpy.indices(swaps.shape[:-1], sparse=True)
    order = numpy.tile(numpy.arange(rows), (*swaps.shape[:-1], 1))
    for row in range(swaps.shape[-1]):
        other = (*stack, swaps[..., row])
        order[..., row], order[other] = order[other], order[..., row].copy()
    return convert(order.argsort(-1), "int32", factors)


def _rows_at(x: ndarray, rows: ndarray) -> ndarray:
    return xp.take_along_axis(x, core.broadcast_to(rows, x.shape[:-1])[..., None], -2)


def lu_solve(
    lu_and_piv: tuple[ArrayLike, ArrayLike],
    b: ArrayLike,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> ndarray:
    """solve, with the result of lu_factor. `trans` is as in solve_triangular."""
    factors, y = operands("lu_solve", False, lu_and_piv[0], b)
    operands("lu_solve", check_finite, y)
    factors, turned = _transposed("lu_solve", factors, trans)
    if not turned:
        return _call(core.lu_solve, factors, convert(lu_and_piv[1], None, factors), y)
    columns = _triangular(factors, y[:, None] if y.ndim == 1 else y, True)
    x = _rows_at(
        _triangular(factors, columns, False, True), _rows_after_swaps(lu_and_piv[1], factors)
    )
    return x[..., 0] if y.ndim == 1 else x


def lu(
    a: ArrayLike,
    permute_l: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    p_indices: bool = False,
) -> tuple[ndarray, ...]:
    """P, L and U with a = P @ L @ U; or P @ L and U; or with `p_indices`, a = L[P] @ U."""
    factors, pivots = lu_factor(a, overwrite_a, check_finite)
    m, k = factors.shape[-2], pivots.shape[-1]
    ones = xp.eye(m, k, dtype=factors.dtype, device=factors.device)
    lower, upper = core.tril(factors[..., :k], -1) + ones, core.triu(factors[..., :k, :], 0)
    rows = _rows_after_swaps(pivots, factors)
    if permute_l:
        return _rows_at(lower, rows), upper
    if p_indices:
        return rows, lower, upper
    places = rows[..., None] == xp.arange(m, device=factors.device)
    return core.astype(places, factors.real.dtype), lower, upper
