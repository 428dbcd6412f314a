"""Binary sparse arrays and CSR matrices, kept on a device. docs/sparse.md is the manual."""

from __future__ import annotations

import math
from typing import Any, Literal, NoReturn, TypeAlias

from . import _core
from ._core import Array
from ._devices import Device
from ._dtypes import DType
from ._exchange import asarray
from ._io import Path, system_path
from ._operands import beside
from ._typing import DeviceLike, Operand, Shape

__all__ = [
    "BinaryArray",
    "CSRMatrix",
    "conv1d_above",
    "conv2d_above",
    "csr_from_arrays",
    "csr_from_coo",
    "from_positions",
    "load_npz",
    "max_pool1d",
    "max_pool2d",
    "to_csr",
    "to_sparse",
]

Padding: TypeAlias = Shape | Literal["valid", "same"]


class _Sparse:
    """What the two kinds share. Neither ever changes."""

    __slots__ = ("_info",)
    # NumPy's operators then give way, in place of making an array of objects.
    __array_ufunc__ = None

    _info: tuple[Any, ...]

    @property
    def device(self) -> Device:
        """Where it lives, and where its products run."""
        return Device(self._info[0])

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the dense form."""
        return tuple(self._info[1])

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements of the dense form."""
        return math.prod(self.shape)

    @property
    def nnz(self) -> int:
        """The number of ones, or of a CSR matrix's entries."""
        return int(self._info[2])

    @property
    def nbytes(self) -> int:
        """The memory that it takes on its device."""
        return int(self._info[3])

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} is not made dense unasked: call dense()")


class BinaryArray(_Sparse):
    """Zeros and ones of any rank, stored as the positions of the ones.

    to_sparse and from_positions make one. ferry.conv1d and ferry.conv2d take it as their input.
    """

    __slots__ = ("_handle",)

    def __init__(self, handle: _core._Sparse) -> None:
        self._handle = handle
        self._info = _core.sparse_info(handle)

    @property
    def density(self) -> float:
        """The share of ones."""
        return float(self._info[4])

    @property
    def sparsity(self) -> float:
        """The share of zeros."""
        return float(self._info[5])

    def dense(self) -> Array:
        """The zeros and ones as a new uint8 array."""
        return _core.sparse_dense(self._handle)

    def positions(self) -> Array:
        """The row-major positions of the ones, ascending."""
        return _core.sparse_positions(self._handle)

    def to(self, device: DeviceLike) -> BinaryArray:
        """The same value on a device. Only the positions travel."""
        return BinaryArray(_core.sparse_to(self._handle, device))

    def reshape(self, *shape: Shape) -> BinaryArray:
        """The same ones in row-major order. One dimension may be -1."""
        dims: Any = shape[0] if len(shape) == 1 else shape
        return BinaryArray(_core.sparse_reshape(self._handle, dims))

    def __matmul__(self, weights: Operand) -> Array:
        """Sums the rows of a dense vector or matrix that the ones along the last axis pick."""
        return _core.sparse_matmul(self._handle, on_device(self.device, weights))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_positions, (self.positions(), self.shape)

    def __repr__(self) -> str:
        return f"BinaryArray(shape={self.shape}, nnz={self.nnz}, device={self.device.name!r})"


class CSRMatrix(_Sparse):
    """A matrix in compressed sparse row form. to_csr, csr_from_coo and csr_from_arrays make one."""

    __slots__ = ("_handle",)

    def __init__(self, handle: _core._CSR) -> None:
        self._handle = handle
        self._info = _core.csr_info(handle)

    @property
    def dtype(self) -> DType:
        """The type of the values."""
        dtype: DType = self._info[4]
        return dtype

    def dense(self) -> Array:
        """The whole matrix as a new array."""
        return _core.csr_dense(self._handle)

    def arrays(self) -> tuple[Array, Array, Array]:
        """Copies of the values, the columns and the rows' starts: SciPy's data, indices, indptr."""
        handle = self._handle
        return _core.csr_values(handle), _core.csr_columns(handle), _core.csr_starts(handle)

    def to(self, device: DeviceLike) -> CSRMatrix:
        """The same value on a device."""
        return CSRMatrix(_core.csr_to(self._handle, device))

    def __matmul__(self, dense: Operand) -> Array:
        """The product with a dense vector or matrix."""
        if not isinstance(dense, Array):
            dense = beside(_core.zeros(self.device, self.dtype, ()), dense)
        return _core.csr_matmul(self._handle, dense)

    def __reduce__(self) -> tuple[Any, ...]:
        return csr_from_arrays, (*self.arrays(), self.shape)

    def __repr__(self) -> str:
        return (
            f"CSRMatrix(shape={self.shape}, nnz={self.nnz}, dtype={self.dtype}, "
            f"device={self.device.name!r})"
        )


def on_device(device: DeviceLike, value: object) -> Array:
    """A Ferry array stays where it is, so that a mix of devices is an error."""
    return value if isinstance(value, Array) else asarray(value, device=device)


def _together(device: DeviceLike, *values: object) -> list[Array]:
    """The values on `device`, or with None where the first Ferry array among them is."""
    if device is not None:
        return [asarray(value, device=device) for value in values]
    found = next((value.device for value in values if isinstance(value, Array)), None)
    return [on_device(found, value) for value in values]


def to_sparse(x: Operand, /, threshold: Operand = 0, *, device: DeviceLike = None) -> BinaryArray:
    """Has a one wherever x > threshold. The threshold is a number, or broadcasts to `x`."""
    (dense,) = _together(device, x)
    return BinaryArray(_core.sparse_from_dense(dense, threshold))


def from_positions(positions: Operand, shape: Shape, *, device: DeviceLike = None) -> BinaryArray:
    """Has ones at row-major positions, which come in any order and may repeat."""
    (ones,) = _together(device, positions)
    return BinaryArray(_core.sparse_from_positions(ones, shape))


def conv_options(
    name: str, stride: Shape, padding: Padding, dilation: Shape, groups: int
) -> tuple[Shape, Shape, Shape, int, bool]:
    """The same options as the extension takes them, and then whether the padding is "same"."""
    if groups == 0:  # which the C library takes for the default
        raise ValueError(f"{name}: the number of groups is 0")
    if not isinstance(padding, str):
        return stride, padding, dilation, groups, False
    if padding not in ("valid", "same"):
        raise ValueError(f"{name}: the padding {padding!r} is neither 'valid' nor 'same'")
    return stride, 0, dilation, groups, padding == "same"


def conv1d_above(
    x: BinaryArray,
    w: Operand,
    threshold: Operand,
    /,
    stride: Shape = 1,
    padding: Padding = 0,
    dilation: Shape = 1,
    groups: int = 1,
    *,
    bias: Operand | None = None,
) -> BinaryArray:
    """Has a one where ferry.conv1d is above a number, or one for each output channel."""
    options = conv_options("conv1d_above", stride, padding, dilation, groups)
    w = on_device(x.device, w)
    return BinaryArray(_core.sparse_conv1d_above(x._handle, w, threshold, bias, *options, False))


def conv2d_above(
    x: BinaryArray,
    w: Operand,
    threshold: Operand,
    /,
    stride: Shape = 1,
    padding: Padding = 0,
    dilation: Shape = 1,
    groups: int = 1,
    *,
    bias: Operand | None = None,
) -> BinaryArray:
    """Has a one where ferry.conv2d is above a number, or one for each output channel."""
    options = conv_options("conv2d_above", stride, padding, dilation, groups)
    w = on_device(x.device, w)
    return BinaryArray(_core.sparse_conv2d_above(x._handle, w, threshold, bias, *options, False))


def max_pool1d(
    x: BinaryArray,
    /,
    kernel_size: Shape,
    stride: Shape | None = None,
    padding: Shape = 0,
    dilation: Shape = 1,
    ceil_mode: bool = False,
) -> BinaryArray:
    """Has a one for each window of ferry.max_pool1d that holds any."""
    options = () if stride is None else stride, padding, dilation, ceil_mode
    return BinaryArray(_core.sparse_max_pool1d(x._handle, kernel_size, *options))


def max_pool2d(
    x: BinaryArray,
    /,
    kernel_size: Shape,
    stride: Shape | None = None,
    padding: Shape = 0,
    dilation: Shape = 1,
    ceil_mode: bool = False,
) -> BinaryArray:
    """Has a one for each window of ferry.max_pool2d that holds any."""
    options = () if stride is None else stride, padding, dilation, ceil_mode
    return BinaryArray(_core.sparse_max_pool2d(x._handle, kernel_size, *options))


def to_csr(x: object, /, *, device: DeviceLike = None) -> CSRMatrix:
    """The elements of a dense matrix that are not zero, or the entries of a SciPy sparse one."""
    if hasattr(x, "tocsr"):
        matrix = x.tocsr()
        arrays = matrix.data, matrix.indices, matrix.indptr
        return csr_from_arrays(*arrays, matrix.shape, device=device)
    return CSRMatrix(_core.csr_from_dense(*_together(device, x)))


def csr_from_coo(
    values: Operand, rows: Operand, columns: Operand, shape: Shape, *, device: DeviceLike = None
) -> CSRMatrix:
    """Has values[i] at (rows[i], columns[i]), in any order. Values at one place are added."""
    values, rows, columns = _together(device, values, rows, columns)
    return CSRMatrix(_core.csr_from_coo(values, rows, columns, shape))


def csr_from_arrays(
    values: Operand, columns: Operand, starts: Operand, shape: Shape, *, device: DeviceLike = None
) -> CSRMatrix:
    """From SciPy's data, indices and indptr, all of which are checked."""
    values, columns, starts = _together(device, values, columns, starts)
    return CSRMatrix(_core.csr_from_arrays(values, columns, starts, shape))


def load_npz(path: Path, /, *, device: DeviceLike = None) -> CSRMatrix:
    """The matrix in a file of scipy.sparse.save_npz, in any of its formats."""
    with system_path(path) as name:
        return CSRMatrix(_core.csr_load(device, name))
