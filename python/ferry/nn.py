"""Layers of neural networks, with PyTorch's layouts.

Operands are promoted to one type. float16 and bfloat16 are computed in float32 and rounded once.
"""

from __future__ import annotations

import math
from typing import Literal

from . import _core
from ._core import Array
from ._matmul import linear as linear
from ._options import choice
from ._typing import Operand

__all__ = ["attention", "gelu", "layer_norm", "linear", "rms_norm", "rotary", "silu"]

# The library takes 0 to mean an option's default, so this stands for a 0 that was asked for.
_NEARLY_ZERO = math.nextafter(0, 1)


def _not_a_shape(operation: str, weight: Operand | None) -> Operand | None:
    # PyTorch's functions take a shape here, which would pass for a weight and shift the bias.
    if isinstance(weight, (tuple, list)) and all(type(length) is int for length in weight):
        raise TypeError(f"{operation}: the second argument is the weight, not a shape")
    return weight


def rms_norm(
    x: Operand, /, weight: Operand | None = None, bias: Operand | None = None, *, eps: float = 1e-5
) -> Array:
    """x / sqrt(mean(x**2) + eps) along the last axis, times the weight, plus the bias."""
    weight = _not_a_shape("rms_norm", weight)
    return _core.rms_norm(x, weight, bias, _NEARLY_ZERO if eps == 0 else eps)


def layer_norm(
    x: Operand, /, weight: Operand | None = None, bias: Operand | None = None, *, eps: float = 1e-5
) -> Array:
    """`rms_norm` of x less its mean along the last axis."""
    weight = _not_a_shape("layer_norm", weight)
    return _core.layer_norm(x, weight, bias, _NEARLY_ZERO if eps == 0 else eps)


def gelu(x: Operand, /, *, approximate: Literal["none", "tanh"] = "none") -> Array:
    """x times the probability that a standard normal number is below it."""
    return _core.gelu(x, choice("gelu: approximate", approximate, ("none", "tanh")) == 1)


def silu(x: Operand, /) -> Array:
    """x times its sigmoid."""
    return _core.silu(x)


def rotary(
    x: Operand,
    /,
    start: int = 0,
    *,
    positions: Operand | None = None,
    base: float | None = None,
    frequencies: Operand | None = None,
    width: int | None = None,
    interleaved: bool = False,
) -> Array:
    """Turns pairs of elements of x, which is (..., positions, elements), by their row's position.

    Rows lie at `start`, `start` + 1 and so on, or at `start` + `positions`. Of the first `width`
    elements, i is paired with i + width / 2, or 2i with 2i + 1 if `interleaved`. Pair i turns by
    `frequencies[i]` radians a position, or by `base` ** (-2i / width), where the default is 10000.
    """
    if base == 0 or width == 0:
        raise ValueError("rotary: neither the base nor the width may be 0")
    return _core.rotary(x, start, positions, base or 0.0, frequencies, width or 0, interleaved)


def attention(
    queries: Operand,
    keys: Operand,
    values: Operand,
    /,
    mask: Operand | None = None,
    *,
    causal: bool = False,
    scale: float | None = None,
    length: Operand | None = None,
) -> Array:
    """softmax(scale * queries @ keys.mT) @ values, for shapes (..., heads, positions, width).

    Keys and values may have fewer heads. A mask is true where a query sees a key, or is added to
    the scores. Only the first `length` keys count. If `causal`, the last query sees all of those,
    and each one before it sees one fewer. The default scale is 1 / sqrt(width).
    """
    scale = 0.0 if scale is None else _NEARLY_ZERO if scale == 0 else scale
    return _core.attention(queries, keys, values, mask, length, scale, causal)
