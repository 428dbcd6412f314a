"""The kernels of those ufuncs whose rules in NumPy are not the library's.

One of two operands may be a Python number.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ._base import core, ndarray, operand_of_type

Binary = Callable[[Any, Any], ndarray]


def _both(a: Any, b: Any) -> tuple[ndarray, ndarray]:
    peer = a if type(a) is ndarray else b
    return operand_of_type(a, peer.dtype, peer), operand_of_type(b, peer.dtype, peer)


def lexicographic(strictly: Binary, in_a_tie: Binary) -> Binary:
    """A comparison of complex numbers by their real parts, and then by their imaginary ones."""

    def compare(a: Any, b: Any) -> ndarray:
        a, b = _both(a, b)
        is_tied = core.equal(a.real, b.real)
        ordered = core.where(is_tied, in_a_tie(a.imag, b.imag), strictly(a.real, b.real))
        return core.bitwise_and(ordered, ~(core.isnan(a) | core.isnan(b)))

    return compare


def picking(strictly: Binary, in_a_tie: Binary, skips_nan: bool) -> Binary:
    """The one of two complex numbers that wins by `lexicographic`."""
    wins = lexicographic(strictly, in_a_tie)

    def pick(a: Any, b: Any) -> ndarray:
        a, b = _both(a, b)
        return core.where(wins(a, b) | core.isnan(b if skips_nan else a), a, b)

    return pick


def signed_power(a: Any, b: Any) -> ndarray:
    """An array of exponents is waited for, as a negative one is an error."""
    if core.any(b < 0, None, False) if type(b) is ndarray and b.ndim else b < 0:
        raise ValueError("power: integers cannot be raised to negative integer powers")
    return core.pow(a, b)


def real_floor_divide(a: Any, b: Any) -> ndarray:
    """With an infinite operand the library rounds the quotient, and NumPy follows the remainder."""
    if type(b) is not ndarray and b and math.isfinite(b):
        return core.where(core.isinf(a), math.nan, core.floor_divide(a, b))
    a, b = _both(a, b)
    quotient = core.where(core.isinf(b) & (a * b < 0), -1, core.floor_divide(a, b))
    return core.where(core.isinf(a) & (b != 0), math.nan, quotient)


def with_remainder(floor_divide: Binary) -> Callable[[Any, Any], tuple[ndarray, ndarray]]:
    """The kernel of divmod."""

    def divide(a: Any, b: Any) -> tuple[ndarray, ndarray]:
        """x1 // x2 and x1 % x2."""
        return floor_divide(a, b), core.remainder(a, b)

    return divide


def integer_reciprocal(x: ndarray) -> ndarray:
    """1 / x rounded towards zero, and 0 for 0."""
    return core.where(core.abs(x) == 1, x, 0)


def complex_exp2(z: ndarray) -> ndarray:
    """Only the angle is scaled, so a real power stays exact."""
    size, angle = core.exp2(z.real), z.imag * math.log(2)
    imaginary = core.where(angle == 0, angle, size * core.sin(angle))
    return core.make_complex(size * core.cos(angle), imaginary)


def complex_sign(z: ndarray) -> ndarray:
    """One infinite part gives the direction, whatever the other is."""
    is_across, is_up = core.isinf(z.real), core.isinf(z.imag)
    parts = (core.where(is_across, core.sign(z.real), 0), core.where(is_up, core.sign(z.imag), 0))
    return core.where(is_across ^ is_up, core.make_complex(*parts), core.sign(z))


def spacing(x: ndarray) -> ndarray:
    """The step to the next float away from zero; for float16, upwards."""
    if x.dtype.itemsize > 2:
        return core.spacing(x)
    return core.where(core.isinf(x), math.nan, core.nextafter(x, math.inf) - x)


def bitwise_count(x: ndarray) -> ndarray:
    """The number of 1 bits in abs(x)."""
    return core.astype(core.bitwise_count(x), "uint8")


def _scaled(x: ndarray, factor: float) -> ndarray:
    if x.dtype.itemsize > 2:
        return core.multiply(x, factor)
    return core.astype(core.multiply(core.astype(x, "float32"), factor), x.dtype)


def degrees(x: ndarray) -> ndarray:
    """Radians as degrees."""
    return _scaled(x, 180 / math.pi)


def radians(x: ndarray) -> ndarray:
    """Degrees as radians."""
    return _scaled(x, math.pi / 180)
