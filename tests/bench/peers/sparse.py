"""Sparse products."""

import importlib
from typing import Any

from libraries import Array, peer


def compress(library: Any, values: Array, columns: Array, starts: Array, x: Array) -> Any:
    sparse = importlib.import_module(
        "cupyx.scipy.sparse" if library.name == "CuPy" else "scipy.sparse"
    )
    return sparse.csr_matrix((values, columns, starts), shape=(len(x), len(x))), x


@peer("csr_vector", "SciPy", "CuPy", prepare=compress)
@peer("csr_uneven", "SciPy", "CuPy", prepare=compress)
def multiplied(library: Any, matrix: Any, x: Array) -> Array:
    return matrix @ x
