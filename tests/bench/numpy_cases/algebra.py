"""einsum, least squares, interpolation and convolution."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sweep_cases import Array, Case, Shapes, squares, wide

SIZES = (100_000, 10_000_000)


@dataclass
class Table(Case):
    """Queries, points and values, of which the points ascend, and perhaps the queries."""

    ordered: bool = False

    def inputs(self, size: int) -> list[Array]:
        queries, points, values = super().inputs(size)
        return [np.sort(queries) if self.ordered else queries, np.sort(points), values]


def einsum(subscripts: str, shapes: Shapes, optimize: bool = False) -> Case:
    """NumPy takes whichever of its two ways is faster."""
    return Case(lambda xp, *x: xp.einsum(subscripts, *x, optimize=optimize), shapes, "f8", SIZES)


def stacked(*shapes: tuple[int, ...]) -> Shapes:
    return lambda size: [(size // math.prod(shapes[0]), *shape) for shape in shapes]


def sides(make: Callable[[int], list[tuple[int, ...]]], rank: int = 2) -> Shapes:
    return lambda size: make(round(size ** (1 / rank)))


def table(points: int, ordered: bool) -> Case:
    def shapes(size: int) -> list[tuple[int, ...]]:
        return [(size,), *[(min(points, size),)] * 2]

    return Table(lambda xp, *x: xp.interp(*x), shapes, "f8", SIZES, ordered=ordered)


def fit(xp: Any, a: Array, b: Array) -> Array:
    # The coefficients of random columns are small, and only the largest has all its digits.
    return 1 + xp.linalg.lstsq(a, b)[0]


def convolution(taps: int, dtype: str = "f8") -> Case:
    return Case(lambda xp, a, v: xp.convolve(a, v), lambda size: [(size,), (taps,)], dtype, SIZES)


def cases() -> dict[str, Case]:
    return {
        "einsum ij,ij->": einsum("ij,ij->", squares(2)),
        "einsum ij,ij->j": einsum("ij,ij->j", squares(2)),
        "einsum ij,ji->i": einsum("ij,ji->i", squares(2)),
        "einsum ij,ij->i, rows of 3": einsum("ij,ij->i", stacked((3,), (3,))),
        "einsum i,ij,j": einsum("i,ij,j", sides(lambda n: [(n,), (n, n), (n,)]), True),
        "einsum ijk,j->ik": einsum("ijk,j->ik", sides(lambda n: [(n, n, n), (n,)], 3)),
        "einsum nij,nj->ni": einsum("nij,nj->ni", stacked((3, 3), (3,))),
        "einsum nij,njk->nik": einsum("nij,njk->nik", stacked((4, 4), (4, 4)), True),
        "einsum bqhd,bkhd->bhqk": einsum("bqhd,bkhd->bhqk", stacked(*[(64, 8, 32)] * 2), True),
        "einsum ni,ij,nj->n": Case(
            lambda xp, x, m: xp.einsum("ni,ij,nj->n", x, m, x, optimize=True),
            wide(16, (16, 16)),
            "f8",
            SIZES,
        ),
        "lstsq, 4 columns": Case(fit, stacked((4,), ()), "f8", SIZES),
        "lstsq, 100 columns": Case(fit, stacked((100,), ()), "f8", SIZES),
        "interp, 10 points": table(10, False),
        "interp, 1,000 points": table(1_000, False),
        "interp in order, 1,000 points": table(1_000, True),
        "interp in order, as many points": table(10_000_000, True),
        "convolve, 5 taps": convolution(5),
        "convolve, 100 taps": convolution(100),
        "convolve, 30 integers": convolution(30, "i8"),
    }
