"""Linear algebra. The last input is the answer."""

import importlib
from typing import Any

from libraries import ARRAY_LIBRARIES, Array, peer


@peer("solve_f32", *ARRAY_LIBRARIES)
@peer("solve_f64", *ARRAY_LIBRARIES)
@peer("solve_stack", *ARRAY_LIBRARIES)
def solve(library: Any, a: Array, b: Array, answer: Array) -> Array:
    return library.xp.linalg.solve(a, b)


@peer("solve_f32", "SciPy")
@peer("solve_f64", "SciPy")
def scipy_solve(library: Any, a: Array, b: Array, answer: Array) -> Array:
    """Faster than scipy.linalg.solve, which also estimates the condition number."""
    linalg = importlib.import_module("scipy.linalg")
    return linalg.lu_solve(linalg.lu_factor(a, check_finite=False), b, check_finite=False)


@peer("cholesky_f32", *ARRAY_LIBRARIES)
@peer("cholesky_f64", *ARRAY_LIBRARIES)
def cholesky(library: Any, a: Array, answer: Array) -> Array:
    return library.xp.linalg.cholesky(a)


@peer("cholesky_f32", "SciPy")
@peer("cholesky_f64", "SciPy")
def scipy_cholesky(library: Any, a: Array, answer: Array) -> Array:
    """The transpose is the same matrix in Fortran's order, which spares SciPy a slow copy."""
    return importlib.import_module("scipy.linalg").cholesky(a.T, lower=True, check_finite=False)


@peer("qr_f32", *ARRAY_LIBRARIES)
def qr(library: Any, a: Array, answer: Array) -> Array:
    q, r = library.xp.linalg.qr(a)
    return q * r.diagonal()


@peer("eigh_stack", *ARRAY_LIBRARIES)
def eigh(library: Any, a: Array, answer: Array) -> Array:
    return library.xp.linalg.eigh(a)[0]


@peer("svd_stack", "NumPy", "PyTorch", "CuPy")
def svd(library: Any, a: Array, answer: Array) -> Array:
    """JAX would leave out the vectors, which are not returned."""
    return library.xp.flip(library.xp.linalg.svd(a, full_matrices=False)[1], (1,))
