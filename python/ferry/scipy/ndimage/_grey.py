"""Grey morphology."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy

from ..._typing import Axes
from ...numpy._base import INT64, ArrayLike, DType, cast_to, core, ndarray
from ._footprints import extreme, window_of
from ._support import ByAxis, Modes, Output, deliver, real_image, result_type, rounded

__all__ = [
    "black_tophat",
    "grey_closing",
    "grey_dilation",
    "grey_erosion",
    "grey_opening",
    "morphological_gradient",
    "morphological_laplace",
    "white_tophat",
]


def _balance(
    added: list[ndarray], taken: list[ndarray], part: Callable[[ndarray], ndarray]
) -> ndarray:
    """The sum of a part of each term in one list, less that of the other."""
    result = functools.reduce(core.add, map(part, added))
    return functools.reduce(core.subtract, map(part, taken), result)


def _long_difference(added: list[ndarray], taken: list[ndarray], dtype: DType) -> ndarray:
    """Of 64-bit integers, which have no wider type: their high halves show where it wraps."""
    wrapped = _balance(added, taken, lambda term: cast_to(term, INT64))
    low = _balance(added, taken, lambda term: cast_to(term & 0xFFFFFFFF, INT64))
    high = _balance(added, taken, lambda term: cast_to(term >> 32, INT64)) + (low >> 32)
    if dtype.kind == "f":
        real = numpy.promote_types(dtype, "f4")
        return core.where(
            high == wrapped >> 32,
            cast_to(wrapped, real),
            cast_to(high, real) * 2.0**32 + cast_to(low & 0xFFFFFFFF, real),
        )
    wide = dtype if dtype.itemsize == 8 else INT64
    ends = numpy.iinfo(wide)
    result = core.where(high < ends.min >> 32, ends.min, cast_to(wrapped, wide))
    return core.where(high > ends.max >> 32, ends.max, result)


class _Call:
    """A function's arguments, and the steps that all are made of."""

    def __init__(
        self,
        function: str,
        input: ArrayLike,
        size: ByAxis | None,
        footprint: ArrayLike | None,
        structure: ArrayLike | None,
        output: Output,
        mode: Modes,
        cval: float,
        origin: ByAxis,
        axes: Axes,
    ) -> None:
        if size is None and footprint is None and structure is None:
            raise ValueError(f"{function}: give a size, a footprint or a structure")
        self.function, self.output, self.cval = function, output, cval
        self.x = real_image(function, input)
        self.window = window_of(function, self.x, size, footprint, structure, origin, mode, axes)

    def grey(self, name: str, output: Output = None) -> ndarray:
        return extreme(self.function, f"grey_{name}", self.x, self.window, self.cval, output)

    def difference(self, added: list[ndarray], taken: list[ndarray]) -> ndarray:
        """The result, as one sum less another. Integers saturate."""
        own, dtype = self.x.dtype, result_type(self.function, self.x, self.output)
        if own.kind == "u" and dtype == own and len(added) == 1:
            result = core.maximum(added[0], taken[0]) - taken[0]
        elif own.kind in "iu" and own.itemsize == 8 and dtype.kind != "c":
            result = _long_difference(added, taken, dtype)
        else:
            wide: DType = numpy.dtype(f"i{min(2 * own.itemsize, 8)}")
            if own.kind not in "biu":
                wide = dtype if dtype.kind == "f" and dtype.itemsize > own.itemsize else own
            result = _balance(added, taken, lambda term: cast_to(term, wide))
        return deliver(self.function, rounded(result, dtype), self.output)


def grey_erosion(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The least of each window's values less the structure's heights."""
    call = _Call(
        "grey_erosion", input, size, footprint, structure, output, mode, cval, origin, axes
    )
    return call.grey("erosion", output)


def grey_dilation(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The greatest of the values plus the heights, in each window turned about its origin."""
    call = _Call(
        "grey_dilation", input, size, footprint, structure, output, mode, cval, origin, axes
    )
    return call.grey("dilation", output)


def grey_opening(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """An erosion and then a dilation, which removes small bright details."""
    call = _Call(
        "grey_opening", input, size, footprint, structure, output, mode, cval, origin, axes
    )
    return call.grey("opening", output)


def grey_closing(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """A dilation and then an erosion, which removes small dark details."""
    call = _Call(
        "grey_closing", input, size, footprint, structure, output, mode, cval, origin, axes
    )
    return call.grey("closing", output)


def morphological_gradient(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The dilation less the erosion."""
    call = _Call(
        "morphological_gradient",
        input,
        size,
        footprint,
        structure,
        output,
        mode,
        cval,
        origin,
        axes,
    )
    return call.difference([call.grey("dilation")], [call.grey("erosion")])


def morphological_laplace(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The dilation plus the erosion, less twice the input."""
    call = _Call(
        "morphological_laplace", input, size, footprint, structure, output, mode, cval, origin, axes
    )
    return call.difference([call.grey("dilation"), call.grey("erosion")], [call.x, call.x])


def white_tophat(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The input less its opening: the small bright details."""
    call = _Call(
        "white_tophat", input, size, footprint, structure, output, mode, cval, origin, axes
    )
    return call.difference([call.x], [call.grey("opening")])


def black_tophat(
    input: ArrayLike,
    size: ByAxis | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The closing less the input: the small dark details."""
    call = _Call(
        "black_tophat", input, size, footprint, structure, output, mode, cval, origin, axes
    )
    return call.difference([call.grey("closing")], [call.x])
