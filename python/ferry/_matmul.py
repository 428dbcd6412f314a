"""Products."""

from __future__ import annotations

from collections.abc import Sequence

from . import _core
from ._core import Array
from ._typing import DTypeLike


def matmul(x1: Array, x2: Array, /, *, allow_tf32: bool = False, dtype: DTypeLike = None) -> Array:
    """x1 @ x2, as `dtype` if given. `allow_tf32` lets NVIDIA's tensor cores round float32."""
    return _core.matmul(x1, x2, allow_tf32, dtype)


def quantize(x: Array, /, bits: int = 8) -> Array:
    """Each 32 values along the last axis as a block of GGUF's Q8_0 or Q4_0: 34 or 18 uint8."""
    return _core.quantize(x, bits)


def dequantize(blocks: Array, /, dtype: DTypeLike = None) -> Array:
    """The values that blocks from `quantize` or a GGUF file stand for."""
    return _core.dequantize(blocks, dtype)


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


def linear(
    x: Array, weights: Array, bias: Array | None = None, *, dtype: DTypeLike = None
) -> Array:
    """x @ weights.T + bias, for (outputs, inputs) weights in any type or in `quantize`'s blocks."""
    return _core.linear(x, weights, bias, dtype)
