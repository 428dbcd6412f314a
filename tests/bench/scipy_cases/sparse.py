"""The Poisson matrix of a square grid: solvers and arithmetic. Sizes count unknowns."""

from collections.abc import Callable

from sweep_cases import Array, squares

from . import ScipyCase

UNKNOWNS = (1000 * 1000,)


def poisson(xp: Array, grid: Array) -> tuple[Array, Array]:
    line = xp.sparse.diags_array(
        [-1, 2, -1], offsets=[-1, 0, 1], shape=grid.shape, dtype=grid.dtype
    )
    return xp.sparse.kronsum(line, line, format="csr"), grid.ravel()


def with_poisson(function: Callable[..., Array]) -> ScipyCase:
    return ScipyCase(function, squares(1), "f8", UNKNOWNS, tolerance=1e-9, prepare=poisson)


def cases() -> dict[str, ScipyCase]:
    def jacobi_cg(xp: Array, a: Array, b: Array) -> Array:
        inverse = xp.sparse.diags_array(1 / a.diagonal())
        return xp.sparse.linalg.cg(a, b, maxiter=50, M=inverse)[0]

    def bands(xp: Array, a: Array, b: Array) -> Array:
        offsets = [-9, -1, 0, 1, 9]
        return xp.sparse.diags_array([b] * 5, offsets=offsets, shape=a.shape, format="csr").data

    return {
        "cg, 100 steps": with_poisson(lambda xp, a, b: xp.sparse.linalg.cg(a, b, maxiter=100)[0]),
        "cg with Jacobi, 50 steps": with_poisson(jacobi_cg),
        "gmres, 2 cycles": with_poisson(
            lambda xp, a, b: xp.sparse.linalg.gmres(a, b, maxiter=2)[0]
        ),
        "sparse row sums": with_poisson(lambda xp, a, b: a.sum(axis=1)),
        "sparse transpose": with_poisson(lambda xp, a, b: a.copy().T.tocsr().data),
        "sparse add": with_poisson(lambda xp, a, b: (a + a).data),
        "sparse product": with_poisson(lambda xp, a, b: (a @ a).sum(axis=1)),
        "sparse diagonal": with_poisson(lambda xp, a, b: a.diagonal()),
        "sparse diags": with_poisson(bands),
    }
