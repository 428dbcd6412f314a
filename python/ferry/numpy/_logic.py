"""Tests of values and of whole arrays, and bits packed into bytes."""

from __future__ import annotations

import math
import operator
from typing import Any

from . import _elementwise as ufuncs
from ._base import (
    ArrayLike,
    convert,
    convert_all,
    core,
    first_array,
    inexact,
    is_weak,
    ndarray,
    one_axis,
    promote,
)
from ._products import flat

__all__ = [
    "allclose",
    "array_equal",
    "array_equiv",
    "isclose",
    "iscomplex",
    "isneginf",
    "isposinf",
    "isreal",
    "packbits",
    "unpackbits",
]


def isclose(
    a: ArrayLike, b: ArrayLike, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False
) -> ndarray:
    """Whether abs(a - b) <= atol + rtol * abs(b), or the two are the same infinity."""
    peer = first_array((a, b, rtol, atol))
    reference = b * 1.0 if type(b) is int else b if is_weak(b) else inexact(convert(b, None, peer))
    x, y = promote(a if is_weak(a) else convert(a, None, peer), reference)
    tolerances = (each if is_weak(each) else convert(each, None, x) for each in (rtol, atol))
    return core.isclose(x, y, *tolerances, equal_nan)


def _everywhere(x: ndarray) -> bool:
    return bool(core.all(x, None, False))


def allclose(
    a: ArrayLike, b: ArrayLike, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether isclose holds for every element."""
    return _everywhere(isclose(a, b, rtol, atol, equal_nan))


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    """Whether the two have one shape and the same elements."""
    if a1 is None or a2 is None:
        return a1 is a2
    x, y = convert_all(a1, a2)
    if x.shape != y.shape:
        return False
    return _everywhere((x == y) | (core.isnan(x) & core.isnan(y)) if equal_nan else x == y)


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    """Whether the two broadcast together and then have the same elements."""
    x, y = convert_all(a1, a2)
    lengths = zip(x.shape[::-1], y.shape[::-1], strict=False)
    return all(m == n or 1 in (m, n) for m, n in lengths) and _everywhere(x == y)


def iscomplex(x: ArrayLike) -> ndarray:
    """Whether each element has an imaginary part."""
    return core.not_equal(convert(x).imag, 0)


def isreal(x: ArrayLike) -> ndarray:
    """Whether each element lacks an imaginary part."""
    return core.equal(convert(x).imag, 0)


def _equals_infinity(name: str, x: ArrayLike, infinity: float, out: Any) -> ndarray:
    values = convert(x, None, out)
    if values.dtype.kind == "c":
        raise TypeError(f"{name}: a complex number has no sign")
    found: ndarray = ufuncs.equal(values, infinity, out=out)
    return found


def isneginf(x: ArrayLike, out: Any = None) -> ndarray:
    """Whether each element is minus infinity."""
    return _equals_infinity("isneginf", x, -math.inf, out)


def isposinf(x: ArrayLike, out: Any = None) -> ndarray:
    """Whether each element is plus infinity."""
    return _equals_infinity("isposinf", x, math.inf, out)


def _rows_of_bits(x: ndarray, axis: int | None, bitorder: str) -> tuple[ndarray, int]:
    """A view with the axis last, and that axis."""
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder is 'big' or 'little', not {bitorder!r}")
    x = flat(x) if axis is None or x.ndim == 0 else x
    axis = one_axis(axis or 0, x.ndim)
    return core.moveaxis(x, axis, -1), axis


def _with_length(rows: ndarray, length: int) -> ndarray:
    """The rows cut short, or filled up with zeros."""
    missing = length - rows.shape[-1]
    if missing <= 0:
        return rows[..., :length]
    return core.pad_constant(rows, [0] * rows.ndim, [0] * (rows.ndim - 1) + [missing], 0)


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: str = "big") -> ndarray:
    """Packs each eight elements along an axis into a byte, with a 1 bit for each that is not 0."""
    x = convert(a)
    if x.dtype.kind not in "biu":
        raise TypeError(f"packbits: it takes bools and integers, not {x.dtype}")
    rows, axis = _rows_of_bits(x, axis, bitorder)
    bits = _with_length(core.astype(rows != 0, "uint8"), -(-rows.shape[-1] // 8) * 8)
    # The product brings the low bit of each byte of a word to its own place in the top byte.
    gatherer = 0x8040201008040201 if bitorder == "big" else 0x0102040810204080
    packed = core.reinterpret(bits, "uint64") * gatherer >> 56
    return core.astype(core.moveaxis(packed, -1, axis), "uint8")


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> ndarray:
    """The bits of each byte as eight elements along an axis; a negative `count` drops so many."""
    x = convert(a)
    if x.dtype != "uint8":
        raise TypeError(f"unpackbits: it takes uint8, not {x.dtype}")
    rows, axis = _rows_of_bits(x, axis, bitorder)
    whole = 8 * rows.shape[-1]
    length = whole if count is None else operator.index(count) + whole * (count < 0)
    if length < 0:
        raise ValueError(f"unpackbits: {whole} bits are too few for a count of {count}")
    # Each byte of a word keeps its own bit of a copy, and the sum carries that to its top.
    own_bits = 0x0102040810204080 if bitorder == "big" else 0x8040201008040201
    ones = 0x0101010101010101
    words = ((core.astype(rows, "uint64") * ones & own_bits) + 0x7F * ones) >> 7 & ones
    return core.copy(
        core.moveaxis(_with_length(core.reinterpret(words, "uint8"), length), -1, axis)
    )
