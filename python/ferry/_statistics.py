"""Reductions, running totals, softmax and products. `axis=None` means every axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from . import _core
from ._core import Array
from ._manipulation import only_axis
from ._typing import Axes, DTypeLike, Operand


def _in_type(total: Callable[..., Array], x: Array, dtype: DTypeLike, *options: object) -> Array:
    if dtype is None:
        return total(x, *options)
    return _core.astype(total(_core.astype(x, dtype), *options), dtype)


def sum(
    x: Array, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    """The sum. Without `dtype`, bools and integers give 64 bits."""
    return _in_type(_core.sum, x, dtype, axis, keepdims)


def prod(
    x: Array, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    """The product. Without `dtype`, bools and integers give 64 bits."""
    return _in_type(_core.prod, x, dtype, axis, keepdims)


def mean(
    x: Array, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> Array:
    """The mean. Without `dtype`, bools and integers give the default float."""
    return _in_type(_core.mean, x, dtype, axis, keepdims)


def min(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The least element; NaN wins."""
    return _core.min(x, axis, keepdims)


def max(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest element; NaN wins."""
    return _core.max(x, axis, keepdims)


def argmin(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The position of the first least element or NaN."""
    return _core.argmin(x, axis, keepdims)


def argmax(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The position of the first greatest element or NaN."""
    return _core.argmax(x, axis, keepdims)


def any(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether any element is non-zero."""
    return _core.any(x, axis, keepdims)


def all(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether every element is non-zero."""
    return _core.all(x, axis, keepdims)


def count_nonzero(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """How many elements are non-zero."""
    return _core.count_nonzero(x, axis, keepdims)


def logsumexp(x: Array, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """log(sum(exp(x))), without overflow."""
    return _core.logsumexp(x, axis, keepdims)


def var(
    x: Array, /, axis: Axes = None, *, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The variance. `correction`, NumPy's ddof, is 1 for a sample."""
    return _core.var(x, axis, correction, keepdims)


def std(
    x: Array, /, axis: Axes = None, *, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The standard deviation. `correction`, NumPy's ddof, is 1 for a sample."""
    return _core.std(x, axis, correction, keepdims)


def cumulative_sum(
    x: Array, /, axis: int | None = None, *, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """The running sums along an axis, which only a vector may leave out."""
    axis = only_axis("cumulative_sum", x, axis)
    return _in_type(_core.cumulative_sum, x, dtype, axis, include_initial)


def cumulative_prod(
    x: Array, /, axis: int | None = None, *, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """The running products along an axis, which only a vector may leave out."""
    axis = only_axis("cumulative_prod", x, axis)
    return _in_type(_core.cumulative_prod, x, dtype, axis, include_initial)


def diff(
    x: Array,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """The differences of neighbours along an axis, taken `n` times over."""
    return _core.diff(x, n, axis, prepend, append)


def softmax(x: Array, /, axis: int = -1) -> Array:
    """exp(x) / sum(exp(x)) along an axis, without overflow."""
    return _core.softmax(x, axis)


def log_softmax(x: Array, /, axis: int = -1) -> Array:
    """The logarithm of softmax."""
    return _core.log_softmax(x, axis)


def matmul(x1: Array, x2: Array, /, *, allow_tf32: bool = False) -> Array:
    """x1 @ x2. `allow_tf32` lets NVIDIA's tensor cores round float32 operands, for speed."""
    return _core.matmul(x1, x2, allow_tf32)


def tensordot(
    x1: Array, x2: Array, /, axes: int | tuple[Sequence[int], Sequence[int]] = 2
) -> Array:
    """Sums products over pairs of axes. A number pairs the last of `x1` with the first of `x2`."""
    if isinstance(axes, Sequence):
        first, second = axes
        return _core.tensordot(x1, x2, first, second)
    if axes < 0:
        raise ValueError(f"tensordot: the number of axes is negative: {axes}")
    return _core.tensordot(x1, x2, range(-axes, 0), range(axes))


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The sum of conj(x1) * x2 along an axis."""
    return _core.vecdot(x1, x2, axis)
