"""Convolution and correlation of any rank."""

from __future__ import annotations

import operator
from typing import Any

import numpy

from ... import _core
from ..._typing import Axes
from ...numpy._base import (
    INT64,
    ArrayLike,
    all_axes,
    convert,
    convert_all,
    core,
    inexact,
    ndarray,
    on_host,
    wrap,
)
from ...numpy._padding import pad
from ...numpy._products import conjugated, operands_of
from .._base import place_of, unsupported

__all__ = [
    "choose_conv_method",
    "convolve",
    "convolve2d",
    "correlate",
    "correlate2d",
    "correlation_lags",
    "fftconvolve",
    "oaconvolve",
]

# In the order of fy_convolve_mode and of fy_convolve_method.
_MODES = ("full", "same", "valid")
_METHODS = ("auto", "direct", "fft")
_PADDINGS = {"fill": "constant", "pad": "constant", "wrap": "wrap", "circular": "wrap"}
_PADDINGS |= {"symm": "symmetric", "symmetric": "symmetric"}


def _operands(in1: ArrayLike, in2: ArrayLike) -> list[ndarray]:
    """In their common type, except that reals stay real beside complex numbers."""
    given = convert_all(in1, in2)
    pairs = zip(given, operands_of(*given), strict=True)
    return [y.real if y.dtype.kind == "c" != x.dtype.kind else y for x, y in pairs]


def _convolved(
    function: str, a: ndarray, b: ndarray, mode: str, method: str, axes: Axes = None
) -> ndarray:
    part = place_of(function, "mode", mode, _MODES)
    return core.convolve(a, b, part, place_of(function, "method", method, _METHODS), axes)


def _wholly(function: str, a: ndarray, b: ndarray, mode: str, method: str) -> ndarray:
    """Along every axis, so that one of length 1 does not broadcast as it does in fftconvolve."""
    excess = [n - m for n, m in zip(a.shape, b.shape, strict=False)]
    if mode == "valid" and min(excess, default=0) < 0 < max(excess):
        raise ValueError(f"{function}: neither of shapes {a.shape} and {b.shape} fits in the other")
    return _convolved(function, a, b, mode, method)


def _mirrored(x: ndarray) -> ndarray:
    return conjugated(core.flip(x, None))


def convolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> ndarray:
    """The convolution of two arrays of one rank. Integers are exact by every method."""
    a, b = _operands(in1, in2)
    return _wholly("convolve", a, b, mode, method)


def correlate(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> ndarray:
    """The convolution of `in1` with `in2` reversed and conjugated."""
    a, b = _operands(in1, in2)
    return _wholly("correlate", a, _mirrored(b), mode, method)


def _by_transforms(function: str, in1: ArrayLike, in2: ArrayLike, mode: str, axes: Axes) -> ndarray:
    floats = (x.astype("f4") if x.dtype == "f2" else inexact(x) for x in convert_all(in1, in2))
    a, b = _operands(*floats)
    if axes is not None and not (axes := all_axes(axes, a.ndim)):
        raise ValueError(f"{function}: axes is empty")
    if a.ndim == b.ndim and 0 in (a.size, b.size):
        return convert([], None, a)
    result = _convolved(function, a, b, mode, "fft", axes)
    if mode != "same" or result.shape == a.shape:
        return result
    # SciPy cuts the axes that were broadcast too.
    lengths = zip(result.shape, a.shape, strict=True)
    return result[tuple(slice((whole - n) // 2, (whole + n) // 2) for whole, n in lengths)]


def fftconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: Axes = None) -> ndarray:
    """The convolution along the axes, in floats, by transforms of blocks or of whole axes."""
    return _by_transforms("fftconvolve", in1, in2, mode, axes)


def oaconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: Axes = None) -> ndarray:
    """The same as fftconvolve, which already takes blocks where they pay."""
    return _by_transforms("oaconvolve", in1, in2, mode, axes)


def choose_conv_method(
    in1: ArrayLike, in2: ArrayLike, mode: str = "full", measure: bool = False
) -> str:
    """The method that convolve would take on the operands' device: "direct" or "fft"."""
    if measure:
        raise unsupported("choose_conv_method", "measure=True")
    a, b = _operands(in1, in2)
    return _METHODS[
        _core.convolve_choice(a, b, place_of("choose_conv_method", "mode", mode, _MODES))
    ]


def _fill(function: str, fillvalue: ArrayLike, x: ndarray) -> Any:
    dtype = x.dtype if isinstance(x.dtype, numpy.dtype) else float  # NumPy has no bfloat16
    try:
        return numpy.array(on_host(fillvalue).item(), dtype)[()]
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{function}: fillvalue {fillvalue} is not one {x.dtype}") from None


def _in_two_axes(
    function: str, in1: ArrayLike, in2: ArrayLike, mode: str, boundary: str, fillvalue: ArrayLike
) -> ndarray:
    a, b = operands_of(in1, in2)
    if a.ndim != 2 or b.ndim != 2:
        raise ValueError(f"{function}: shapes {a.shape} and {b.shape} must have two axes each")
    if b.size == 0:
        raise ValueError(f"{function}: in2 has shape {b.shape}, and no elements")
    place_of(function, "mode", mode, _MODES)
    place_of(function, "boundary", boundary, list(_PADDINGS))
    correlates = function == "correlate2d"
    b = _mirrored(b) if correlates else b
    if mode != "valid":
        # The middle of an even kernel is on the other side in a correlation.
        starts = [0 if mode == "full" else (n - (not correlates)) // 2 for n in b.shape]
        pairs = zip(b.shape, starts, strict=True)
        widths = [(n - 1 - start, n - 1 if mode == "full" else start) for n, start in pairs]
        padding = _PADDINGS[boundary]
        fill = {"constant_values": _fill(function, fillvalue, a)} if padding == "constant" else {}
        a = pad(a, widths, padding, **fill)
    return _wholly(function, a, b, "valid", "direct")


def convolve2d(
    in1: ArrayLike,
    in2: ArrayLike,
    mode: str = "full",
    boundary: str = "fill",
    fillvalue: ArrayLike = 0,
) -> ndarray:
    """The direct convolution of two matrices, with `in1` filled, wrapped or mirrored outside."""
    return _in_two_axes("convolve2d", in1, in2, mode, boundary, fillvalue)


def correlate2d(
    in1: ArrayLike,
    in2: ArrayLike,
    mode: str = "full",
    boundary: str = "fill",
    fillvalue: ArrayLike = 0,
) -> ndarray:
    """The direct cross-correlation of two matrices, with the boundaries of convolve2d."""
    return _in_two_axes("correlate2d", in1, in2, mode, boundary, fillvalue)


def correlation_lags(in1_len: int, in2_len: int, mode: str = "full") -> ndarray:
    """The shift of the second vector that each element of correlate stands for."""
    n, m = operator.index(in1_len), operator.index(in2_len)
    middle = (n + m - 1) // 2 - n // 2 + 1 - m
    spans = (1 - m, n), (middle, middle + n), (min(0, n - m), max(0, n - m) + 1)
    start, stop = spans[place_of("correlation_lags", "mode", mode, _MODES)]
    return wrap(_core.arange_int(None, INT64, start, stop, 1))
