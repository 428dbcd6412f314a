"""What sparse matrices of every format do."""

from __future__ import annotations

import importlib
import operator
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn

import numpy

from ... import _core, numpy as xp
from ..._devices import Device
from ...numpy._base import (
    DType,
    DTypeLike,
    all_axes,
    as_dtype,
    cast_to,
    convert,
    implied,
    ndarray,
    store,
    wrap,
)
from .._base import unsupported
from ._entries import Entries, in_type
from ._indexing import indexed, paired

if TYPE_CHECKING:
    from ..._core import _CSR as Handle

# By format, and by whether `*` is the matrix product.
CLASSES: dict[tuple[str, bool], type[Sparse]] = {}


def made(entries: Entries, is_matrix: bool, format: str = "csr") -> Sparse:
    """A matrix over the entries, which for "csc" are those of its transpose."""
    result = object.__new__(CLASSES[format, is_matrix])
    result._entries = entries
    return result


def is_sparse(x: object) -> bool:
    """Whether it is one of these, or one of SciPy's or CuPy's."""
    return hasattr(x, "tocsr")


def is_number(x: object) -> bool:
    """Whether it is a number or a 0-d array."""
    return numpy.isscalar(x) or getattr(x, "shape", None) == ()


def _refused(what: str) -> Callable[..., NoReturn]:
    def method(self: Sparse, *_: object) -> NoReturn:
        raise unsupported(type(self).__name__, what)

    return method


def _pairing(function: Any) -> Callable[..., Any]:
    return lambda self, other: self._paired(function, other)


def _choosing(function: Any) -> Callable[..., Any]:
    def method(self: Sparse, axis: Any = None, out: None = None, *, explicit: bool = False) -> Any:
        """The extreme element, or a sparse matrix of each line's."""
        if out is not None or explicit:
            raise unsupported(function.__name__, "out or explicit")
        if (axis := _axis(axis)) is not None and not self._is_matrix:
            raise unsupported(function.__name__, "a sparse result of one axis")
        extremes = self.tocoo()._entries.extremes(function, axis)
        if axis is None:
            return extremes
        return made(Entries(_core.csr_from_dense(xp.expand_dims(extremes, axis))), True, "coo")

    return method


def _axis(axis: Any) -> int | None:
    """None stands for both."""
    axes = all_axes(axis, 2)
    if not axes:
        raise unsupported("sparse", "a reduction over no axis")
    return None if len(axes) == 2 else axes[0]


class Sparse:
    """A matrix on a device that stores only some of its elements."""

    format: ClassVar[str]
    _is_matrix: ClassVar[bool]
    _entries: Entries
    ndim = 2
    __array_ufunc__ = None  # so that the operators of arrays give way

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and of columns."""
        return self._entries.shape[:: -1 if self.format == "csc" else 1]

    @property
    def dtype(self) -> DType:
        """The type of the values."""
        return self._entries.values.dtype

    @property
    def device(self) -> Device:
        """Where it lives."""
        return self._entries.values.device

    @property
    def nnz(self) -> int:
        """The number of entries, stored zeros included."""
        return self._entries.count

    size = nnz

    @property
    def data(self) -> ndarray:
        """The value of each entry. Writing to it changes the matrix."""
        return self._entries.expose()

    @data.setter
    def data(self, values: Any) -> None:
        if values is not self._entries.values:
            array = self._beside(values)
            self._entries = self._with(array)._entries
            self._entries.values, self._entries.is_exposed = array, True

    def _beside(self, value: object) -> ndarray:
        return convert(value, None, self._entries.values)

    def _sparse(self, other: Any) -> Sparse:
        """Another library's matrix comes to this one's device."""
        return other if isinstance(other, Sparse) else from_foreign(other, self.device)

    def _by_rows(self, dtype: DType | None = None) -> Handle:
        handle = self._entries.flipped() if self.format == "csc" else self._entries.current()
        return handle if dtype is None else in_type(handle, dtype)

    def _with(self, values: ndarray) -> Sparse:
        """The same entries with other values."""
        handle = _core.csr_with_values(self._entries.pattern, values)
        return made(Entries(handle, self._entries.is_canonical), self._is_matrix, self.format)

    def _map(self, function: Callable[[ndarray], Any]) -> Sparse:
        """For a function that is not linear, and so must see each element whole."""
        self.sum_duplicates()
        return self._with(function(self._entries.values))

    def _result(self, handle: Handle, is_canonical: bool = True) -> Sparse:
        result = made(Entries(handle, is_canonical), self._is_matrix)
        return result.tocsc() if self.format == "csc" else result

    def _common(self, other: Sparse | ndarray) -> DType:
        return implied(numpy.result_type(self.dtype, other.dtype), self.device)

    def _combine(self, function: Callable[[Handle, Handle], Handle], other: object) -> Sparse:
        second = self._sparse(other)
        dtype = self._common(second)
        return self._result(function(self._by_rows(dtype), second._by_rows(dtype)))

    def copy(self) -> Sparse:
        """The same matrix with values of its own."""
        return self._with(self._entries.values)

    def astype(self, dtype: DTypeLike, casting: Any = "unsafe", copy: bool = True) -> Sparse:
        """The matrix with its elements cast."""
        wanted = as_dtype(dtype, self.device)
        if wanted == self.dtype:
            return self.copy() if copy else self
        return self._map(lambda values: values.astype(wanted, casting=casting))

    def asformat(self, format: str | None, copy: bool = False) -> Sparse:
        """The matrix as "csr", "csc" or "coo"."""
        if format is None or format == self.format:
            return self.copy() if copy else self
        if (format, False) not in CLASSES:
            raise unsupported("asformat", f"the format {format!r}")
        entries = self._entries
        if "csc" in (format, self.format):
            entries = Entries(entries.flipped(), entries.is_canonical)
        else:
            entries = self.copy()._entries
        if format == "coo":
            entries.merge()
        return made(entries, self._is_matrix, format)

    def tocsr(self, copy: bool = False) -> Sparse:
        """The matrix by compressed rows."""
        return self.asformat("csr", copy)

    def tocsc(self, copy: bool = False) -> Sparse:
        """The matrix by compressed columns."""
        return self.asformat("csc", copy)

    def tocoo(self, copy: bool = True) -> Sparse:
        """The matrix by coordinates."""
        return self.asformat("coo", copy)

    def toarray(
        self, order: Literal["C", "F"] | None = None, out: ndarray | None = None
    ) -> ndarray:
        """All the elements as an array."""
        dense = wrap(_core.csr_dense(self._entries.current()))
        dense = dense.T if self.format == "csc" else dense
        return store(dense if order is None else xp.asarray(dense, order=order), out)

    todense = toarray

    def get(self) -> Any:
        """A copy on the host as SciPy's class of the same name. Only this needs SciPy."""
        handle = self._by_rows()
        arrays = _core.csr_values(handle), _core.csr_columns(handle), _core.csr_starts(handle)
        scipy = importlib.import_module("scipy.sparse")
        kind = scipy.csr_matrix if self._is_matrix else scipy.csr_array
        return kind(tuple(each.get() for each in arrays), self.shape).asformat(self.format)

    def transpose(self, axes: tuple[int, int] | None = None, copy: bool = False) -> Sparse:
        """Rows for columns. CSR becomes CSC and the reverse, over the same values."""
        if axes not in (None, (1, 0)):
            raise ValueError(f"transpose: a sparse matrix takes only the axes (1, 0), not {axes}")
        if self.format == "coo":
            return made(Entries(self._entries.flipped()), self._is_matrix, "coo")
        entries = (self.copy() if copy else self)._entries
        return made(entries, self._is_matrix, "csc" if self.format == "csr" else "csr")

    @property
    def T(self) -> Sparse:
        """The transpose."""
        return self.transpose()

    @property
    def real(self) -> Sparse:
        """The real parts."""
        return self._with(self._entries.values.real)

    @property
    def imag(self) -> Sparse:
        """The imaginary parts."""
        return self._with(self._entries.values.imag)

    def conjugate(self, copy: bool = True) -> Sparse:
        """The complex conjugate of each element."""
        if self.dtype.kind == "c":
            return self._with(self._entries.values.conj())
        return self.copy() if copy else self

    conj = conjugate

    def sum_duplicates(self) -> None:
        """Sorts the entries, and adds up those at one place."""
        self._entries.merge()

    def eliminate_zeros(self) -> None:
        """Drops the entries that are zero."""
        self._entries.drop_zeros()

    def count_nonzero(self, axis: int | None = None) -> ndarray:
        """The number of elements that are not zero."""
        counts = self.astype(bool).sum(axis)
        return counts if axis is None else counts.ravel()

    def getnnz(self, axis: int | None = None) -> Any:
        """The number of entries, or of those in each line along an axis."""
        ones = xp.ones_like(self._entries.values, bool)
        return self.nnz if axis is None else self._with(ones).sum(axis).ravel()

    def nonzero(self) -> tuple[ndarray, ndarray]:
        """The rows and the columns of the elements that are not zero."""
        entries = self.tocoo()._entries
        entries.drop_zeros()
        return entries.coordinates()

    def diagonal(self, k: int = 0) -> ndarray:
        """The elements at (i, i + k)."""
        return wrap(_core.csr_diagonal(self._entries.current(), -k if self.format == "csc" else k))

    def trace(self, offset: int = 0) -> ndarray:
        """The sum of a diagonal."""
        return self.diagonal(offset).sum()

    def sum(
        self, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
    ) -> ndarray:
        """The sum of all the elements, or along an axis, which a matrix class keeps."""
        if (axis := _axis(axis)) is None:
            return store(self._entries.values.sum(dtype=dtype), out)
        handle = self._entries.current()
        wanted = None if dtype is None else as_dtype(dtype, self.device)
        handle = handle if wanted is None else in_type(handle, wanted)
        sums = wrap(_core.csr_sum(handle, 1 - axis if self.format == "csc" else axis))
        sums = sums if wanted is None else cast_to(sums, wanted)
        return store(xp.expand_dims(sums, axis) if self._is_matrix else sums, out)

    def mean(
        self, axis: int | None = None, dtype: DTypeLike = None, out: ndarray | None = None
    ) -> ndarray:
        """The same over the number of elements, zeros included."""
        axis = _axis(axis)
        count = self.shape[0] * self.shape[1] if axis is None else self.shape[axis]
        means = self.sum(axis, None if self.dtype.kind in "fc" else float) / count
        return store(convert(means, dtype), out)

    def power(self, n: Any, dtype: DTypeLike = None) -> Sparse:
        """Each entry to a power."""
        if not is_number(n) or n == 0:
            raise unsupported("power", "an exponent that is 0 or an array")
        return self._map(lambda values: convert(values, dtype) ** n)

    def multiply(self, other: Any) -> Sparse:
        """The product element by element, with a number, an array or a sparse matrix."""
        if is_number(other):
            return self._with(self._entries.values * other)
        if is_sparse(other):
            product: Sparse = self._paired(xp.multiply, other)
            return product
        factor = self._beside(other)
        if numpy.broadcast_shapes(factor.shape, self.shape) != self.shape:
            raise unsupported("multiply", "a factor that is larger than the matrix")
        dtype = self._common(factor)
        handle = _core.csr_scale(self._by_rows(dtype), cast_to(factor, dtype))
        return self._result(handle, self._entries.is_canonical)

    def _paired(self, function: Any, other: Any) -> Any:
        """Element by element. Only a dense operand gives a dense result."""
        if is_number(other):
            if function(xp.zeros_like(self._entries.values, shape=()), other):
                raise unsupported(
                    function.__name__, "a result that is not zero where the matrix is"
                )
            result = self._map(lambda values: function(values, other))
            result.eliminate_zeros()
            return result
        if not is_sparse(other):
            return function(self.toarray(), self._beside(other))
        if other.shape != self.shape:
            numpy.broadcast_shapes(other.shape, self.shape)
            raise unsupported(function.__name__, "sparse matrices of two shapes")
        if function in (xp.equal, xp.less_equal, xp.greater_equal):
            raise unsupported(
                function.__name__, "a result that is true where both matrices are zero"
            )
        first, second = (each.tocoo()._entries for each in (self, self._sparse(other)))
        return self._result(paired(function, first, second))

    maximum, minimum = _pairing(xp.maximum), _pairing(xp.minimum)
    __eq__, __ne__ = _pairing(xp.equal), _pairing(xp.not_equal)
    __lt__, __le__ = _pairing(xp.less), _pairing(xp.less_equal)
    __gt__, __ge__ = _pairing(xp.greater), _pairing(xp.greater_equal)
    max, min = _choosing(xp.maximum), _choosing(xp.minimum)

    def dot(self, other: Any) -> Any:
        """The matrix product, or the product with a number."""
        return self.multiply(other) if is_number(other) else self @ other

    def __matmul__(self, other: Any) -> Any:
        if is_number(other):
            raise ValueError("matmul: a number has no axes; use * to scale a matrix")
        if is_sparse(other):
            return self._combine(_core.csr_product, other)
        if hasattr(other, "matvec"):
            return NotImplemented
        dense = self._beside(other)
        dtype = self._common(dense)
        return _core.csr_matmul(self._by_rows(dtype), cast_to(dense, dtype))

    def __rmatmul__(self, other: Any) -> Any:
        if is_sparse(other):
            return self._sparse(other) @ self
        return (self.T @ self._beside(other).T).T

    def __mul__(self, other: Any) -> Any:
        return self.dot(other) if self._is_matrix else self.multiply(other)

    def __rmul__(self, other: Any) -> Any:
        if self._is_matrix and not is_number(other):
            return self.__rmatmul__(other)
        return self.multiply(other)

    def __truediv__(self, other: Any) -> Sparse:
        if is_sparse(other):
            raise unsupported("divide", "a sparse divisor")
        if is_number(other):
            values = self._entries.values  # which SciPy widens, unless they are complex
            return self._with(
                (values if values.dtype.kind == "c" else convert(values, float)) / other
            )
        return self.multiply(1 / self._beside(other))

    def __imul__(self, other: Any) -> Any:
        return self._in_place(operator.imul, other) if is_number(other) else self * other

    def __itruediv__(self, other: Any) -> Any:
        return self._in_place(operator.itruediv, other) if is_number(other) else self / other

    def _in_place(self, function: Callable[[ndarray, Any], Any], number: Any) -> Sparse:
        function(self.data, number)
        return self

    def __pow__(self, n: Any) -> Sparse:
        if not self._is_matrix:
            return self.power(n)
        if self.shape[0] != self.shape[1] or operator.index(n) < 0:
            raise ValueError("power: the matrix must be square, and the exponent not negative")
        if n == 0:
            one = xp.ones_like(self._entries.values, shape=())
            return self._result(_core.csr_from_diagonals([one], numpy.zeros(1, "i8"), self.shape))
        result: Sparse = self.copy() if n == 1 else (half := self ** (n // 2)) @ half
        return result @ self if n > 1 and n % 2 else result

    def _add(self, other: Any, subtracts: bool) -> Any:
        if is_sparse(other):
            return self._combine(_core.csr_sub if subtracts else _core.csr_add, other)
        if not is_number(other):
            dense = xp.broadcast_to(self._beside(other), self.shape)
            return self.toarray() - dense if subtracts else self.toarray() + dense
        if other != 0:
            raise unsupported("add", "adding a number other than 0 to a sparse matrix")
        return self.copy()

    def __add__(self, other: Any) -> Any:
        return self._add(other, False)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self._add(other, True)

    def __rsub__(self, other: Any) -> Any:
        if is_sparse(other):
            return self._sparse(other) - self
        return -self + other if is_number(other) else self._beside(other) - self.toarray()

    def __neg__(self) -> Sparse:
        return self._with(-self._entries.values)

    def __abs__(self) -> Sparse:
        return self._map(abs)

    def __getitem__(self, key: Any) -> Any:
        result = indexed(self._entries, key, self.format == "csc", self._is_matrix)
        if isinstance(result, Entries):
            return made(result, self._is_matrix, self.format)
        if result.ndim == 2:
            return self._result(_core.csr_from_dense(result))
        return result[None] if self._is_matrix and result.ndim == 1 else result

    def __iter__(self) -> Iterator[Sparse]:
        return (self[row] for row in range(self.shape[0]))

    __setitem__ = setdiag = _refused("assigning to the elements of a sparse matrix")

    def __bool__(self) -> bool:
        if self.shape != (1, 1):
            raise ValueError("a matrix of several elements is neither true nor false")
        return self.nnz > 0

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} is not made dense unasked: call toarray()")

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} of shape {self.shape} with {self.nnz} entries of "
            f"{self.dtype} on {self.device.name}>"
        )


def from_foreign(matrix: Any, device: Device | None) -> Sparse:
    """A copy of another library's sparse matrix, by rows."""
    rows = matrix.tocsr()
    values, columns, starts = (
        convert(each, None, device) for each in (rows.data, rows.indices, rows.indptr)
    )
    handle = _core.csr_from_arrays(values, columns, starts, rows.shape)
    return made(Entries(handle, False), "matrix" in type(matrix).__name__)
