"""Sorting."""

from typing import Any

from libraries import ARRAY_LIBRARIES, Array, peer


@peer("sort", *ARRAY_LIBRARIES)
def sort(library: Any, x: Array) -> Array:
    result = library.xp.sort(x)
    return result.values if library.name == "PyTorch" else result
