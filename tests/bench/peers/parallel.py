"""The same results on one device, with nothing moved."""

from typing import Any

from libraries import Array, peer


@peer("parallel_map", "NumPy")
def squashed(library: Any, x: Array) -> Array:
    return library.xp.tanh(x)


@peer("all_reduce", "NumPy")
def summed(library: Any, a: Array, b: Array) -> Array:
    return a + b
