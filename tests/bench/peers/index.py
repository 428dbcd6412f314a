"""Picking elements by position."""

from typing import Any

from libraries import ARRAY_LIBRARIES, Array, peer


@peer("take", *ARRAY_LIBRARIES)
def take(library: Any, x: Array, y: Array) -> Array:
    places = y * len(x)
    return library.xp.take(x, places.long() if library.name == "PyTorch" else places.astype("i8"))
