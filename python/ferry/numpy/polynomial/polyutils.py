"""Vectors of coefficients, with the lowest power first."""

from __future__ import annotations

from collections.abc import Iterable

from .._base import ArrayLike, convert, convert_all, core, inexact, ndarray
from .._polynomials import nonzero_span
from .._products import flat, operands_of

__all__ = ["as_series", "trimcoef", "trimseq"]


def trimseq(seq: ArrayLike) -> ndarray:
    """A view without the zeros at the end, but for a first element."""
    x = convert(seq)
    if len(x) and x.ndim != 1:
        raise ValueError(f"trimseq: shape {x.shape} is not that of a vector")
    return x[: max(nonzero_span(x)[1], 1)]


def as_series(alist: Iterable[ArrayLike], trim: bool = True) -> list[ndarray]:
    """Copies of the items, as vectors of one floating type."""
    items = convert_all(*alist)
    for x in items:
        if x.size == 0 or x.ndim > 1 or x.dtype.kind == "b":
            raise ValueError(f"a {x.dtype} array of shape {x.shape} is no vector of coefficients")
    vectors = [inexact(trimseq(flat(x)) if trim else flat(x)) for x in items]
    return list(map(core.copy, operands_of(*vectors))) if vectors else []


def trimcoef(c: ArrayLike, tol: float = 0) -> ndarray:
    """A copy without the highest coefficients whose magnitudes are at most `tol`."""
    if tol < 0:
        raise ValueError(f"trimcoef: the tolerance {tol} is negative")
    (x,) = as_series([c])
    end = nonzero_span(abs(x) > tol)[1]
    return x[:end] if end else x[:1] * 0
