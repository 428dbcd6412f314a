"""The arguments that ndimage's functions share: borders, values by axis, `axes=` and `output=`."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy

from ..._core import Array
from ...numpy._base import DType, DTypeLike, as_dtype, convert, core, ndarray
from .._base import unsupported

Output: TypeAlias = Array | DTypeLike
Modes: TypeAlias = str | Sequence[str]
ByAxis: TypeAlias = int | Sequence[int]

# The values of fy_border. A filter reads whole pixels, so the grid modes are no different to it.
_BORDERS = {"reflect": 0, "constant": 1, "nearest": 2, "mirror": 3, "wrap": 4}
_BORDERS |= {"grid-mirror": 0, "grid-constant": 1, "grid-wrap": 4}


def by_axis(function: str, name: str, value: Any, count: int) -> list[Any]:
    """An argument that is one value, or one for each of `count` axes, as a list."""
    if isinstance(value, Array | numpy.ndarray):
        value = value.tolist()
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value] * count
    values = list(value)
    if len(values) != count:
        raise RuntimeError(f"{function}: {name} has {len(values)} values for {count} axes")
    return values


def borders(function: str, mode: Modes, count: int) -> list[int]:
    """A filter's `mode=` as an fy_border for each of `count` axes."""
    modes = by_axis(function, "mode", mode, count)
    for each in modes:
        if not isinstance(each, str) or each not in _BORDERS:
            raise RuntimeError(f"{function}: mode {each!r} is not one of {', '.join(_BORDERS)}")
    return [_BORDERS[each] for each in modes]


def check_origin(function: str, origin: int, size: int) -> int:
    """An origin that lies within a window of that size."""
    if not 0 <= size // 2 + operator.index(origin) < size:
        raise ValueError(f"{function}: origin {origin} lies outside a window of {size}")
    return origin


def real_image(function: str, input: object) -> ndarray:
    """The input on its device."""
    x = convert(input)
    if x.dtype.kind == "c":
        raise TypeError(f"{function}: the input must be real, not {x.dtype}")
    return x


def rounded(x: ndarray, dtype: DType) -> ndarray:
    """A new array with real values as pixels of a type: integers round and saturate."""
    if x.dtype == dtype:
        return x.copy()
    if dtype.kind == "b":
        return x > 0.5
    if dtype.kind in "iu" and x.dtype.kind == "f":
        x = core.round(x)
    elif dtype.kind in "iu" and x.dtype.kind in "iu":
        own, ends = numpy.iinfo(x.dtype), numpy.iinfo(dtype)
        x = core.minimum(core.maximum(x, max(own.min, ends.min)), min(own.max, ends.max))
    return core.astype(x, dtype)


def result_type(function: str, x: ndarray, output: Output, default: DType | None = None) -> DType:
    """The type that `output=` asks for. If it is None, the default or else that of `x`."""
    if isinstance(output, numpy.ndarray):
        raise TypeError(f"{function}: output must be a type or an array on a device")
    if isinstance(output, Array):
        return convert(output).dtype
    if output is None:
        return x.dtype if default is None else default
    return as_dtype(output, x)


def deliver(function: str, result: ndarray, output: Output) -> ndarray:
    """What a function returns: `result`, or the array `output` once that holds it."""
    if not isinstance(output, Array):
        return result
    target = convert(output)
    if target.shape != result.shape:
        raise RuntimeError(f"{function}: output has shape {target.shape}, not {result.shape}")
    target[...] = result
    return target


def spanned(axes: Sequence[int], ndim: int) -> list[int]:
    """A window's axes, which ascend, with any between them if that spares a copy; at least one."""
    if not axes:
        return [ndim - 1]
    return list(range(axes[0], axes[-1] + 1) if axes[-1] - axes[0] < 3 else axes)


def along(
    function: str, x: ndarray, axes: Sequence[int], run: Callable[[ndarray, bool], ndarray]
) -> ndarray:
    """`run(images, channels_last)`, with these axes of `x`, which ascend, as the spatial ones.

    It may change their lengths. Neighbouring axes need no copy of a contiguous array.
    """
    if len(axes) > 3:
        raise unsupported(function, f"{len(axes)} spatial axes at once; the most is 3")
    end = axes[-1] + 1
    if end - axes[0] != len(axes):
        order = [axis for axis in range(end) if axis not in axes] + [*axes, *range(end, x.ndim)]
        together = along(function, core.permute_dims(x, order), range(end - len(axes), end), run)
        return core.permute_dims(together, numpy.argsort(order).tolist())
    if end == x.ndim:
        return run(x, False)
    result = run(x.reshape(*x.shape[:end], math.prod(x.shape[end:])), True)
    return result.reshape(*result.shape[:end], *x.shape[end:])
