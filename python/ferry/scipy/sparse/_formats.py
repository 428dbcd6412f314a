"""The classes of sparse matrices, their constructors and their indices."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from ... import _core, numpy as xp
from ...numpy._base import INT64, DTypeLike, as_dtype, convert, first_array, ndarray, wrap
from .._base import unsupported
from ._entries import Entries
from ._matrix import CLASSES, Sparse, from_foreign, is_sparse, made

if TYPE_CHECKING:
    from ..._core import _CSR as Handle

__all__ = [
    "coo_array",
    "coo_matrix",
    "csc_array",
    "csc_matrix",
    "csr_array",
    "csr_matrix",
    "issparse",
    "isspmatrix",
    "isspmatrix_csr",
    "sparray",
    "spmatrix",
]


def _length(indices: ndarray) -> int:
    if indices.size == 0:
        raise ValueError("a sparse matrix without entries needs a shape")
    return int(indices.max()) + 1


def _checked(function: Any, *arguments: object) -> Handle:
    """SciPy's error for an index out of range is ValueError."""
    try:
        handle: Handle = function(*arguments)
    except IndexError as error:
        raise ValueError(str(error)) from None
    return handle


def _from_arrays(parts: tuple[Any, ...], shape: Any, dtype: DTypeLike, format: str) -> Entries:
    """From (data, (row, col)) or (data, indices, indptr)."""
    data, first, second = (parts[0], *parts[1]) if len(parts) == 2 else parts
    where = first_array((data, first, second))
    values, first, second = (
        convert(data, dtype, where),
        *(convert(each, INT64, where) for each in (first, second)),
    )
    step = -1 if format == "csc" else 1
    if len(parts) == 2:
        shape = (_length(first), _length(second)) if shape is None else tuple(shape)
        return Entries(
            _checked(_core.csr_from_coo, values, *(first, second)[::step], shape[::step])
        )
    shape = (second.size - 1, _length(first)) if shape is None else tuple(shape)[::step]
    return Entries(_checked(_core.csr_from_arrays, values, first, second, shape), False)


def _from_matrix(source: Any, dtype: DTypeLike, is_matrix: bool) -> Sparse:
    """From a shape, or a sparse or dense matrix."""
    if is_sparse(source):
        matrix = source if isinstance(source, Sparse) else from_foreign(source, None)
        return matrix if dtype is None else matrix.astype(dtype, copy=False)
    if isinstance(source, tuple):
        if len(source) != 2:
            raise unsupported("sparse", f"the shape {source}, which has not two axes")
        nothing = xp.zeros(0, as_dtype(dtype))
        return made(Entries(_core.csr_from_coo(nothing, nothing, nothing, source)), False)
    dense = convert(source, dtype)
    if dense.ndim < 2 and not is_matrix:
        raise unsupported("sparse", "sparse arrays of fewer than two axes")
    return made(Entries(_core.csr_from_dense(xp.atleast_2d(dense))), False)


def _read_only(indices: _core.Array) -> ndarray:
    array = wrap(indices)
    array.setflags(write=False)
    return array


class _Format(Sparse):
    def __init__(
        self,
        arg1: Any,
        shape: tuple[int, int] | None = None,
        dtype: DTypeLike = None,
        copy: bool = False,
        *,
        maxprint: int | None = None,
    ) -> None:
        """From a matrix, a shape, (data, (row, col)) or (data, indices, indptr), as a copy."""
        if maxprint is not None:
            raise unsupported(type(self).__name__, "maxprint")
        if isinstance(arg1, tuple) and not all(map(numpy.isscalar, arg1)):
            if len(arg1) not in ((2,) if self.format == "coo" else (2, 3)):
                raise ValueError(f"{type(self).__name__}: it takes no tuple of {len(arg1)} arrays")
            self._entries = _from_arrays(arg1, shape, dtype, self.format)
        else:
            matrix = _from_matrix(arg1, dtype, self._is_matrix)
            self._entries = matrix.asformat(self.format, copy=True)._entries
        if shape is not None and tuple(shape) != self.shape:
            raise ValueError(f"{type(self).__name__}: the shape is {self.shape}, not {shape}")


class _Compressed(_Format):
    @property
    def indices(self) -> ndarray:
        """The column of each entry, or for CSC its row. It cannot be written."""
        return _read_only(_core.csr_columns(self._entries.pattern))

    @property
    def indptr(self) -> ndarray:
        """Where each row's entries begin, or for CSC each column's. It cannot be written."""
        return _read_only(_core.csr_starts(self._entries.pattern))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ((self._entries.values, self.indices, self.indptr), self.shape)


class _Coordinates(_Format):
    format = "coo"

    @property
    def coords(self) -> tuple[ndarray, ...]:
        """The row and the column of each entry, in row-major order and without repeats."""
        return tuple(map(_read_only, self._entries.coordinates()))

    @property
    def row(self) -> ndarray:
        """The row of each entry."""
        return self.coords[0]

    @property
    def col(self) -> ndarray:
        """The column of each entry."""
        return self.coords[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ((self._entries.values, self.coords), self.shape)


class sparray(Sparse):
    """The classes whose `*` multiplies element by element."""

    _is_matrix = False


class spmatrix(Sparse):
    """The classes whose `*` is the matrix product."""

    _is_matrix = True


class csr_array(_Compressed, sparray):
    """Compressed sparse rows."""

    format = "csr"


class csr_matrix(_Compressed, spmatrix):
    """Compressed sparse rows, with `*` as the matrix product."""

    format = "csr"


class csc_array(_Compressed, sparray):
    """Compressed sparse columns. A product keeps a second copy, by rows."""

    format = "csc"


class csc_matrix(_Compressed, spmatrix):
    """Compressed sparse columns, with `*` as the matrix product."""

    format = "csc"


class coo_array(_Coordinates, sparray):
    """Coordinates, which are sorted and merged at once and stored by rows."""


class coo_matrix(_Coordinates, spmatrix):
    """Coordinates, with `*` as the matrix product."""


for _class in (csr_array, csr_matrix, csc_array, csc_matrix, coo_array, coo_matrix):
    CLASSES[_class.format, _class._is_matrix] = _class


def issparse(x: object) -> bool:
    """Whether it is one of this module's sparse arrays or matrices."""
    return isinstance(x, Sparse)


def isspmatrix(x: object) -> bool:
    """Whether it is one whose `*` is the matrix product."""
    return isinstance(x, spmatrix)


def isspmatrix_csr(x: object) -> bool:
    """Whether it is a csr_matrix."""
    return isinstance(x, csr_matrix)
