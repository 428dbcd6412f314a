"""Matrices that are known only by their products."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy

from .... import numpy as xp
from ....numpy._base import DTypeLike, convert, ndarray
from .._matrix import Sparse, from_foreign, is_number, is_sparse

__all__ = ["LinearOperator", "aslinearoperator"]

Product = Callable[[ndarray], Any]


class LinearOperator:
    """A linear function with a shape and a type. Its functions get arrays on a device.

    Make one as LinearOperator(shape, matvec, rmatvec, matmat, dtype, rmatmat), or derive a class
    with `_matvec` or `_matmat`.
    """

    ndim = 2
    __array_ufunc__ = None

    def __new__(cls, *_: Any, **__: Any) -> Any:
        return super().__new__(_FromFunctions if cls is LinearOperator else cls)

    def __init__(self, dtype: DTypeLike, shape: tuple[int, ...]) -> None:
        if len(shape) != 2 or min(shape) < 0:
            raise ValueError(f"LinearOperator: {shape} is not the shape of a matrix")
        self.dtype = None if dtype is None else numpy.dtype(dtype)
        self.shape = tuple(map(int, shape))

    def _matvec(self, x: ndarray) -> Any:
        if type(self)._matmat is LinearOperator._matmat:
            raise NotImplementedError("LinearOperator: a class needs _matvec or _matmat")
        return self.matmat(x.reshape(-1, 1))

    def _matmat(self, x: ndarray) -> Any:
        return xp.stack([self.matvec(column) for column in x.T], axis=1)

    def _rmatvec(self, x: ndarray) -> Any:
        if type(self)._adjoint is LinearOperator._adjoint:
            raise NotImplementedError("LinearOperator: it was given no rmatvec")
        return self.H.matvec(x)

    def _rmatmat(self, x: ndarray) -> Any:
        return xp.stack([self.rmatvec(column) for column in x.T], axis=1)

    def _adjoint(self) -> LinearOperator:
        return _FromFunctions(
            self.shape[::-1], self.rmatvec, self.matvec, self.rmatmat, self.dtype, self.matmat
        )

    def _apply(self, function: Product, operand: Any, axis: int, is_vector: bool) -> ndarray:
        x, length = convert(operand), self.shape[axis]
        if x.shape not in ((length,), (length, 1)) if is_vector else x.shape[:-1] != (length,):
            raise ValueError(f"LinearOperator: shapes {self.shape} and {x.shape} do not align")
        return convert(function(x), None, x).reshape(self.shape[1 - axis], *x.shape[1:])

    def matvec(self, x: Any) -> ndarray:
        """The product with a vector, or with one column."""
        return self._apply(self._matvec, x, 1, True)

    def rmatvec(self, x: Any) -> ndarray:
        """The same for the conjugate transpose."""
        return self._apply(self._rmatvec, x, 0, True)

    def matmat(self, X: Any) -> ndarray:
        """The product with a dense matrix."""
        return self._apply(self._matmat, X, 1, False)

    def rmatmat(self, X: Any) -> ndarray:
        """The same for the conjugate transpose."""
        return self._apply(self._rmatmat, X, 0, False)

    def adjoint(self) -> LinearOperator:
        """The conjugate transpose."""
        return self._adjoint()

    def transpose(self) -> LinearOperator:
        """The transpose."""
        return _FromFunctions(
            self.shape[::-1],
            lambda x: self.rmatvec(x.conj()).conj(),
            lambda x: self.matvec(x.conj()).conj(),
            dtype=self.dtype,
        )

    H = property(adjoint)
    T = property(transpose)

    def dot(self, x: Any) -> Any:
        """The product with a vector or a matrix, or as an operator with a number or an operator."""
        if is_number(x):
            return _FromFunctions(
                self.shape,
                lambda v: x * self.matvec(v),
                lambda v: x.conjugate() * self.rmatvec(v),
                dtype=numpy.result_type(self.dtype, getattr(x, "dtype", x)),
            )
        if isinstance(x, LinearOperator) or is_sparse(x):
            other = aslinearoperator(x)
            if self.shape[1] != other.shape[0]:
                raise ValueError(f"dot: shapes {self.shape} and {other.shape} do not align")
            return _FromFunctions(
                (self.shape[0], other.shape[1]),
                lambda v: self.matvec(other.matvec(v)),
                lambda v: other.rmatvec(self.rmatvec(v)),
                dtype=numpy.result_type(self.dtype, other.dtype),
            )
        dense = convert(x)
        return self.matvec(dense) if dense.shape[1:] in ((), (1,)) else self.matmat(dense)

    __call__ = __mul__ = __matmul__ = dot

    def __rmul__(self, x: Any) -> Any:
        if is_sparse(x):
            return aslinearoperator(x).dot(self)
        return self.dot(x) if is_number(x) else self.T.dot(convert(x).T).T

    __rmatmul__ = __rmul__

    def __truediv__(self, number: Any) -> Any:
        if not is_number(number):
            raise ValueError("LinearOperator: only a number can divide it")
        return self.dot(1 / number)

    def __neg__(self) -> Any:
        return self.dot(-1)

    def __add__(self, other: LinearOperator) -> LinearOperator:
        if not isinstance(other, LinearOperator):
            return NotImplemented
        if other.shape != self.shape:
            raise ValueError(f"add: shapes {self.shape} and {other.shape} differ")
        return _FromFunctions(
            self.shape,
            lambda v: self.matvec(v) + other.matvec(v),
            lambda v: self.rmatvec(v) + other.rmatvec(v),
            dtype=numpy.result_type(self.dtype, other.dtype),
        )

    def __sub__(self, other: LinearOperator) -> LinearOperator:
        return self.__add__(-other)

    def __repr__(self) -> str:
        return f"<LinearOperator of shape {self.shape} and type {self.dtype}>"


class _FromFunctions(LinearOperator):
    def __init__(
        self,
        shape: tuple[int, ...],
        matvec: Product | None,
        rmatvec: Product | None = None,
        matmat: Product | None = None,
        dtype: DTypeLike = None,
        rmatmat: Product | None = None,
    ) -> None:
        super().__init__(dtype, shape)
        given = {"_matvec": matvec, "_rmatvec": rmatvec, "_matmat": matmat, "_rmatmat": rmatmat}
        vars(self).update({name: function for name, function in given.items() if function})
        if dtype is None:  # the narrowest input shows what the function itself brings
            self.dtype = self.matvec(xp.zeros(self.shape[1], numpy.int8)).dtype


class FromMatrix(LinearOperator):
    """One whose matrix a solver can use without calling Python."""

    def __init__(self, matrix: Sparse | ndarray) -> None:
        super().__init__(matrix.dtype, matrix.shape)
        self.A = matrix

    def _matmat(self, x: ndarray) -> Any:
        return self.A @ x

    def _rmatmat(self, x: ndarray) -> Any:
        return (self.A.T @ x.conj()).conj()

    _matvec, _rmatvec = _matmat, _rmatmat


def aslinearoperator(A: Any) -> LinearOperator:
    """An operator for a sparse or dense matrix, or for an object with `shape` and `matvec`."""
    if isinstance(A, LinearOperator):
        return A
    if is_sparse(A):
        return FromMatrix(A if isinstance(A, Sparse) else from_foreign(A, None))
    if not hasattr(A, "shape"):
        raise TypeError(f"aslinearoperator: a {type(A).__name__} is no matrix or operator")
    if hasattr(A, "matvec"):
        rmatvec, dtype = getattr(A, "rmatvec", None), getattr(A, "dtype", None)
        return _FromFunctions(A.shape, A.matvec, rmatvec, dtype=dtype)
    return FromMatrix(xp.atleast_2d(convert(A)))
