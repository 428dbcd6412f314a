"""Functions that give complex results if any element lies outside their real domain.

Each waits for the device, as that decides the result's type.
"""

from __future__ import annotations

from typing import Any

import numpy

from . import _elementwise as ufuncs
from ._base import ArrayLike, cast_to, convert, convert_all, core, implied, inexact, ndarray

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _complex_if(x: ndarray, is_outside: ndarray) -> ndarray:
    if x.dtype.kind == "c" or not core.any(is_outside, None, False):
        return x
    is_single = x.dtype.char in "fbBhH"
    return cast_to(x, implied(numpy.dtype("complex64" if is_single else "complex128"), x))


def _signed(value: ArrayLike) -> ndarray:
    x = convert(value)
    return _complex_if(x, x.real < 0)


def _beyond_one(value: ArrayLike) -> ndarray:
    x = convert(value)
    return _complex_if(x, core.abs(x) > 1)


def sqrt(x: ArrayLike) -> Any:
    """The square root."""
    return ufuncs.sqrt(_signed(x))


def log(x: ArrayLike) -> Any:
    """The natural logarithm."""
    return ufuncs.log(_signed(x))


def log2(x: ArrayLike) -> Any:
    """The logarithm to base 2."""
    return ufuncs.log2(_signed(x))


def log10(x: ArrayLike) -> Any:
    """The logarithm to base 10."""
    return ufuncs.log10(_signed(x))


def logn(n: ArrayLike, x: ArrayLike) -> Any:
    """The logarithm to base `n`."""
    base, values = convert_all(n, x)
    return log(values) / log(base)


def power(x: ArrayLike, p: ArrayLike) -> Any:
    """x ** p, where integers may have negative exponents."""
    base, exponent = convert_all(x, p)
    if exponent.dtype.kind == "i" and core.any(exponent < 0, None, False):
        exponent = inexact(exponent)
    return ufuncs.power(_signed(base), exponent)


def arcsin(x: ArrayLike) -> Any:
    """The inverse sine."""
    return ufuncs.arcsin(_beyond_one(x))


def arccos(x: ArrayLike) -> Any:
    """The inverse cosine."""
    return ufuncs.arccos(_beyond_one(x))


def arctanh(x: ArrayLike) -> Any:
    """The inverse hyperbolic tangent."""
    return ufuncs.arctanh(_beyond_one(x))
