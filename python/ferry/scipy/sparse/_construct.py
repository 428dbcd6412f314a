"""Sparse matrices from diagonals, and from other matrices. They are CSR unless `format` says."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy

from ... import _core, numpy as xp
from ..._core import Array
from ...numpy._base import DTypeLike, as_dtype, convert, convert_all, inexact, on_host, promote
from ._entries import Entries
from ._formats import coo_array, sparray
from ._matrix import Sparse, is_number, made

__all__ = ["diags", "diags_array", "eye", "eye_array", "identity", "kron", "kronsum"]

# Unlike None, which keeps the diagonals' type, it makes floats of integers.
_INEXACT: Any = object()


def _diagonals(
    diagonals: Any, offsets: Any, shape: Any, dtype: DTypeLike, is_matrix: bool
) -> Sparse:
    if is_number(offsets) and len(diagonals) > 0 and not is_number(diagonals[0]):
        raise ValueError("diags: one offset needs one diagonal")
    given = [diagonals] if is_number(offsets) else list(diagonals)
    places = on_host(offsets).astype("i8", casting="same_kind").ravel()
    if len(given) != len(places) or len(set(places)) != len(places):
        raise ValueError(f"diags: {len(given)} diagonals need as many different offsets")
    vectors = promote(*map(xp.atleast_1d, convert_all(*given)))
    vectors = [inexact(each) if dtype is _INEXACT else convert(each, dtype) for each in vectors]
    rows, columns = (len(vectors[0]) + abs(int(places[0])),) * 2 if shape is None else shape
    order = numpy.argsort(places)
    lengths = [min(rows + k, columns - k, rows, columns) for k in places.tolist()]
    if min(lengths) < 0:
        raise ValueError(f"diags: an offset lies outside the shape {(rows, columns)}")
    fitted = [vectors[i][: lengths[i]] for i in order]
    handle = _core.csr_from_diagonals(fitted, places[order], (rows, columns))
    return made(Entries(handle), is_matrix)


def diags_array(
    diagonals: Any,
    /,
    *,
    offsets: int | Sequence[int] | Array = 0,
    shape: tuple[int, int] | None = None,
    format: str | None = None,
    dtype: DTypeLike = _INEXACT,
) -> Sparse:
    """An array with vectors or numbers along the diagonals (i, i + offset)."""
    return _diagonals(diagonals, offsets, shape, dtype, False).asformat(format)


def diags(
    diagonals: Any,
    offsets: int | Sequence[int] | Array = 0,
    shape: tuple[int, int] | None = None,
    format: str | None = None,
    dtype: DTypeLike = _INEXACT,
) -> Sparse:
    """diags_array as a matrix class."""
    return _diagonals(diagonals, offsets, shape, dtype, True).asformat(format)


def _ones(m: int, n: int | None, k: int, dtype: DTypeLike, is_matrix: bool) -> Sparse:
    offsets = numpy.array([operator.index(k)], "i8")
    one = xp.ones((), as_dtype(dtype))
    handle = _core.csr_from_diagonals([one], offsets, (m, m if n is None else n))
    return made(Entries(handle), is_matrix)


def eye_array(
    m: int, n: int | None = None, *, k: int = 0, dtype: DTypeLike = float, format: str | None = None
) -> Sparse:
    """An array with ones along one diagonal."""
    return _ones(m, n, k, dtype, False).asformat(format)


def eye(
    m: int, n: int | None = None, k: int = 0, dtype: DTypeLike = float, format: str | None = None
) -> Sparse:
    """eye_array as a matrix class."""
    return _ones(m, n, k, dtype, True).asformat(format)


def identity(n: int, dtype: DTypeLike = "d", format: str | None = None) -> Sparse:
    """The identity, as a matrix class. The type "d" is the device's default float."""
    return eye(n, dtype=float if isinstance(dtype, str) and dtype == "d" else dtype, format=format)


def are_matrices(*operands: object) -> bool:
    """Whether a result has a matrix class, because none of these is a sparse array."""
    return not any(isinstance(x, sparray) or type(x).__name__.endswith("_array") for x in operands)


def kron(A: Any, B: Any, format: str | None = None) -> Sparse:
    """The Kronecker product: a block for each element of A, which is that times B."""
    a, b = coo_array(A), coo_array(B)
    values = xp.outer(a.data, b.data).ravel()
    rows, columns = (
        (a.coords[axis][:, None] * b.shape[axis] + b.coords[axis]).ravel() for axis in (0, 1)
    )
    shape = a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]
    handle = _core.csr_from_coo(values, rows, columns, shape)
    return made(Entries(handle), are_matrices(A, B)).asformat(format)


def kronsum(A: Any, B: Any, format: str | None = None) -> Sparse:
    """kron(I, A) + kron(B, I) for square matrices."""
    a, b = coo_array(A), coo_array(B)
    if a.shape[0] != a.shape[1] or b.shape[0] != b.shape[1]:
        raise ValueError(f"kronsum: the shapes {a.shape} and {b.shape} must be square")
    total = kron(_identity_like(b), a) + kron(b, _identity_like(a))
    return made(total._entries, are_matrices(A, B)).asformat(format)


def _identity_like(a: coo_array) -> Sparse:
    return diags_array(xp.ones_like(a.data, shape=1), shape=(a.shape[0],) * 2, dtype=None)
