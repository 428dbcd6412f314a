"""Elementwise functions, running extremes and views in another type."""

from collections.abc import Callable
from typing import Any

from sweep_cases import Array, Case, vectors

SIZES = (10_000_000,)


def greatest_of_groups(xp: Any, values: Array, groups: Array) -> Array:
    greatest = xp.zeros(100, values.dtype)
    xp.maximum.at(greatest, groups, values)
    return greatest


def cases() -> dict[str, Case]:
    table: dict[str, tuple[Callable[..., Array], str, int]] = {
        "cbrt": (lambda xp, x: xp.cbrt(x), "f8", 1),
        "exp2": (lambda xp, x: xp.exp2(x), "f4", 1),
        "fmod": (lambda xp, x, y: xp.fmod(x, y), "i4", 2),
        "fmax": (lambda xp, x, y: xp.fmax(x, y), "f4", 2),
        "fmin": (lambda xp, x, y: xp.fmin(x, y), "f8", 2),
        "gcd": (lambda xp, x, y: xp.gcd(x, y), "i8", 2),
        "lcm": (lambda xp, x, y: xp.lcm(x, y), "i4", 2),
        "ldexp": (lambda xp, x: xp.ldexp(x, 5), "f8", 1),
        "frexp": (lambda xp, x: xp.add(*xp.frexp(x)), "f8", 1),
        "modf": (lambda xp, x: xp.subtract(*xp.modf(x)), "f8", 1),
        "heaviside": (lambda xp, x, y: xp.heaviside(x, y), "f4", 2),
        "logaddexp2": (lambda xp, x, y: xp.logaddexp2(x, y), "f4", 2),
        "bitwise_count": (lambda xp, x: xp.bitwise_count(x), "i8", 1),
        "spacing": (lambda xp, x: xp.spacing(x * 2.0**60), "f8", 1),
        "sinc": (lambda xp, x: xp.sinc(x), "f8", 1),
        "i0": (lambda xp, x: xp.i0(x), "f4", 1),
        "isclose": (lambda xp, x, y: xp.isclose(x, y, atol=0.1), "f8", 2),
        "nan_to_num": (lambda xp, x: xp.nan_to_num(x), "f4", 1),
        "running maximum": (lambda xp, x: xp.maximum.accumulate(x), "f8", 1),
        "running minimum": (lambda xp, x: xp.minimum.accumulate(x), "i4", 1),
        "maximum.at": (greatest_of_groups, "i8", 2),
        "bits of floats": (lambda xp, x: x.view("u4") >> 23, "f8", 1),
    }
    return {
        name: Case(function, vectors(count), dtype, SIZES)
        for name, (function, dtype, count) in table.items()
    }
