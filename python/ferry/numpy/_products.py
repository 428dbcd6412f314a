"""Products of vectors, matrices and tensors."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy

from ._base import (
    BOOL,
    FLOAT64,
    ArrayLike,
    DType,
    DTypeLike,
    as_dtype,
    cast_to,
    convert,
    convert_all,
    core,
    implied,
    ndarray,
    one_axis,
    promote,
    store,
)
from ._layout import copy_as, is_in_order, order_letter
from ._loops import call_types

__all__ = [
    "cross",
    "dot",
    "inner",
    "kron",
    "matmul",
    "matvec",
    "outer",
    "tensordot",
    "trace",
    "vdot",
    "vecdot",
    "vecmat",
]

_Product = Callable[[ndarray, ndarray, DType], ndarray]
# By their letters: float32 widens halves and bytes, and the 32-bit integers widen bytes.
_WIDENED = {"f": "eEbB", "i": "bB", "I": "bB"}


def operands_of(*values: object) -> list[ndarray]:
    """The values in their common type. In a product Python's numbers are not weak."""
    arrays = convert_all(*values)
    dtype = arrays[0].dtype
    for x in arrays:
        if x.dtype is not dtype:
            return promote(*arrays)
    return arrays


def _is_widened(x: ndarray, dtype: DType) -> bool:
    """Whether a product in that type reads `x` where it lies. A cast would be stored."""
    return x.dtype.char in _WIDENED.get(dtype.char, "")


def factors_of(*values: object) -> list[ndarray]:
    """As `operands_of`, but for narrow operands beside one that has the common type."""
    arrays = convert_all(*values)
    dtype = arrays[0].dtype
    if all(x.dtype is dtype for x in arrays):
        return arrays
    promoted = promote(*arrays)
    factors = [
        x if _is_widened(x, cast.dtype) else cast for x, cast in zip(arrays, promoted, strict=True)
    ]
    return factors if any(x.dtype is promoted[0].dtype for x in factors) else promoted


def in_order(x: ndarray, order: str | None) -> ndarray:
    """A new result, laid out as an `order=` asks."""
    letter = order_letter(order, "K")
    return x if is_in_order(x, letter) else copy_as(x, letter, x.dtype)


def _generalized(
    name: str,
    product: _Product,
    ranks: tuple[int, int, int],
    operands: Sequence[ndarray],
    out: Any,
    *,
    axes: Sequence[Any] | None = None,
    axis: int | None = None,
    keepdims: bool = False,
    casting: Any = "same_kind",
    order: str | None = "K",
    dtype: DTypeLike = None,
    subok: bool = True,
    signature: Any = None,
) -> ndarray:
    """A product of the last `ranks` axes of two operands, with a generalized ufunc's options."""
    if (axis is not None or keepdims) and ranks != (1, 1, 0):
        raise TypeError(f"{name}: axis and keepdims need operands that share their only core axis")
    if axis is not None and axes is not None:
        raise TypeError(f"{name}: give axis or axes, not both")
    if dtype is not None and signature is not None:
        raise TypeError(f"{name}: give dtype or signature, not both")
    if any(x.ndim < max(rank, 1) for x, rank in zip(operands, ranks, strict=False)):
        raise ValueError(f"{name}: shapes {[x.shape for x in operands]} have too few axes")
    if dtype is not None:
        signature = (None, None, as_dtype(dtype, operands[0]))
    loop = call_types(numpy.matmul, operands, signature, casting, operands[0])[-1]
    operands = [x if _is_widened(x, loop) else cast_to(x, loop) for x in operands]
    ends = [tuple(range(-rank, 0)) for rank in (*ranks[:2], ranks[2] + keepdims)]
    places = ends if axis is None else [(axis,), (axis,), (axis,) * keepdims]
    if axes is not None:
        places = [tuple(x) if isinstance(x, Iterable) else (x,) for x in axes]
        places += ends[2:] if len(places) == 2 and not ranks[2] else []
        if list(map(len, places)) != list(map(len, ends)):
            raise ValueError(f"{name}: axes must list {ranks} axes for the operands and the result")
    a, b = map(_moved, operands, places, ends)
    result = product(a, b, loop)
    result = _moved(result[..., None] if keepdims else result, ends[2], places[2])
    return store(
        in_order(result, order), out[0] if type(out) is tuple and len(out) == 1 else out, casting
    )


def _moved(x: ndarray, source: Sequence[int], destination: Sequence[int]) -> ndarray:
    if source == destination:
        return x
    return core.moveaxis(
        x, *([one_axis(i, x.ndim) for i in each] for each in (source, destination))
    )


def _matmul(a: ndarray, b: ndarray, dtype: DTypeLike = None) -> ndarray:
    return core.matmul(a, b, False, dtype)


def matmul(x1: ArrayLike, x2: ArrayLike, /, out: Any = None, **options: Any) -> ndarray:
    """The matrix product, of stacks too. The options are a generalized ufunc's."""
    plain = out is None and not options
    # The operator is quickest, but comes back here for other types.
    if plain and type(x1) is ndarray and type(x2) is ndarray and x1.dtype is x2.dtype is not BOOL:
        return x1 @ x2
    a, b = convert_all(x1, x2)
    left, right = min(a.ndim, 2), min(b.ndim, 2)
    return _generalized("matmul", _matmul, (left, right, left + right - 2), (a, b), out, **options)


def vecdot(x1: ArrayLike, x2: ArrayLike, /, out: Any = None, **options: Any) -> ndarray:
    """The sum of conj(x1) * x2 along the last axis, or along `axis=`."""

    def product(a: ndarray, b: ndarray, dtype: DType) -> ndarray:
        return core.vecdot(cast_to(a, dtype), cast_to(b, dtype), -1)

    return _generalized("vecdot", product, (1, 1, 0), convert_all(x1, x2), out, **options)


def matvec(x1: ArrayLike, x2: ArrayLike, /, out: Any = None, **options: Any) -> ndarray:
    """Each matrix of a stack times each vector of another."""

    def product(a: ndarray, b: ndarray, dtype: DType) -> ndarray:
        return _matmul(a, b[..., None], dtype)[..., 0]

    return _generalized("matvec", product, (2, 1, 1), convert_all(x1, x2), out, **options)


def vecmat(x1: ArrayLike, x2: ArrayLike, /, out: Any = None, **options: Any) -> ndarray:
    """The conjugate of each vector of a stack times each matrix of another."""

    def product(a: ndarray, b: ndarray, dtype: DType) -> ndarray:
        return _matmul(conjugated(a)[..., None, :], b, dtype)[..., 0, :]

    return _generalized("vecmat", product, (1, 2, 1), convert_all(x1, x2), out, **options)


def conjugated(x: ndarray) -> ndarray:
    """The complex conjugate, or a real `x` itself."""
    return core.conj(x) if x.dtype.kind == "c" else x


def doubled(x: ndarray) -> ndarray:
    """`x` in double precision, if its device has that."""
    return cast_to(x, implied(numpy.promote_types(x.dtype, FLOAT64), x))


def flat(x: ndarray) -> ndarray:
    """The elements along one axis."""
    return x if x.ndim == 1 else core.reshape(x, (x.size,))


def dot(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """Sums products over the last axis of `a` and the last but one of `b`, or its only one."""
    if type(a) is ndarray and type(b) is ndarray and out is None and a.ndim and 0 < b.ndim < 3:
        return a @ b
    x, y = factors_of(a, b)
    if x.ndim == 0 or y.ndim == 0:
        result = core.multiply(x, y)
    else:
        result = _matmul(x, y) if y.ndim < 3 else core.tensordot(x, y, (-1,), (-2,))
    if type(out) is ndarray and (out.dtype is not result.dtype or not out.is_contiguous):
        raise ValueError(f"dot: out must be a contiguous array of type {result.dtype}")
    return store(result, out)


def vdot(a: ArrayLike, b: ArrayLike, /) -> ndarray:
    """The sum of conj(a) * b over all elements."""
    return core.vecdot(*map(flat, operands_of(a, b)), -1)


def inner(a: ArrayLike, b: ArrayLike, /) -> ndarray:
    """Sums products over the last axis of each."""
    x, y = factors_of(a, b)
    if x.ndim == 0 or y.ndim == 0:
        return core.multiply(x, y)
    return x @ y if y.ndim == 1 else core.tensordot(x, y, (-1,), (-1,))


def outer(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The matrix of the products of each element of `a` with each of `b`."""
    if type(a) is ndarray and type(b) is ndarray and out is None and a.ndim == b.ndim == 1:
        return a[:, None] * b
    return store(core.outer(*map(flat, operands_of(a, b))), out)


def tensordot(a: ArrayLike, b: ArrayLike, axes: int | Sequence[Any] = 2) -> ndarray:
    """Sums products over pairs of axes. A number pairs the last of `a` with the first of `b`."""
    x, y = factors_of(a, b)
    if isinstance(axes, Iterable):
        first, second = (list(each) if isinstance(each, Iterable) else [each] for each in axes)
    else:
        first, second = list(range(-axes, 0)), list(range(axes))
    first, second = [one_axis(i, x.ndim) for i in first], [one_axis(i, y.ndim) for i in second]
    return core.tensordot(x, y, first, second)


def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
) -> ndarray:
    """The sum of a diagonal of the matrices that two axes make."""
    x = convert(a)
    if x.ndim < 2:
        raise ValueError(f"trace: shape {x.shape} has fewer than two axes")
    if (x.ndim, axis1, axis2) != (2, 0, 1):
        x = _moved(x, (axis1, axis2), (-2, -1))
    if dtype is None:
        return store(core.trace(x, offset), out, "unsafe")
    wanted = as_dtype(dtype, x)
    total = core.sum(cast_to(core.diagonal(x, offset), wanted), -1, False)
    return store(cast_to(total, wanted), out, "unsafe")


def kron(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The Kronecker product: a block of `b` for each element of `a`, scaled by it."""
    x, y = operands_of(a, b)
    rank = max(x.ndim, y.ndim)
    first, second = ((1,) * (rank - each.ndim) + each.shape for each in (x, y))
    # The lengths that each takes along the interleaved axes, but for those where both have 1.
    pairs = [
        pair
        for m, n in zip(first, second, strict=True)
        for pair in ((m, 1), (1, n))
        if pair != (1, 1)
    ]
    spread = (core.reshape(each, [pair[i] for pair in pairs]) for i, each in enumerate((x, y)))
    return core.reshape(core.multiply(*spread), tuple(map(operator.mul, first, second)))


def cross(
    a: ArrayLike,
    b: ArrayLike,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> ndarray:
    """The cross product of vectors of 3 elements. Vectors of 2 lie in the plane z = 0."""
    if axis is not None:
        axisa = axisb = axisc = axis
    x, y = operands_of(a, b)
    if x.ndim == 0 or y.ndim == 0:
        raise ValueError("cross: an operand has no axes")
    x, y = _moved(x, (axisa,), (-1,)), _moved(y, (axisb,), (-1,))
    lengths = {x.shape[-1], y.shape[-1]}
    if not lengths <= {2, 3}:
        raise ValueError(
            f"cross: vectors have 2 or 3 elements, not {x.shape[-1]} and {y.shape[-1]}"
        )
    if 2 in lengths:
        warnings.warn("cross: NumPy 2 deprecates vectors of 2 elements", DeprecationWarning, 2)
        if lengths == {2}:
            return x[..., 0] * y[..., 1] - x[..., 1] * y[..., 0]
        if x.shape[-1] == 2:
            parts = (x[..., 1] * y[..., 2], 0 - x[..., 0] * y[..., 2])
        else:
            parts = (0 - x[..., 2] * y[..., 1], x[..., 2] * y[..., 0])
        result = core.stack((*parts, x[..., 0] * y[..., 1] - x[..., 1] * y[..., 0]), -1)
    else:
        result = core.cross(x, y, -1)
    return _moved(result, (-1,), (axisc,))
