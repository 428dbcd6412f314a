"""Products."""

from __future__ import annotations

from collections.abc import Sequence

from . import _core
from ._core import Array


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
