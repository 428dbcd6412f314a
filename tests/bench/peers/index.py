"""Picking elements by position, and adding to them."""

from typing import Any

from libraries import ARRAY_LIBRARIES, Array, peer


@peer("take", *ARRAY_LIBRARIES)
def take(library: Any, x: Array, y: Array) -> Array:
    places = y * len(x)
    return library.xp.take(x, places.long() if library.name == "PyTorch" else places.astype("i8"))


@peer("add_at_i32", "NumPy", "CuPy")
@peer("add_at_f32", "NumPy", "CuPy")
def add_at(library: Any, values: Array, places: Array) -> Array:
    sums = library.xp.zeros(4096, values.dtype)
    library.xp.add.at(sums, places, values)
    return sums
