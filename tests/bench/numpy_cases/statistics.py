"""Selection, reductions that skip NaN, counting and lexsort."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sweep_cases import Array, Case, vectors, wide

SIZES = (10_000_000,)


@dataclass
class Holed(Case):
    """A tenth of the elements are NaN."""

    def inputs(self, size: int) -> list[Array]:
        return [np.where(x < 0.1, np.nan, x) for x in super().inputs(size)]


@dataclass
class NearOne(Holed):
    """So that the product of the elements does not vanish."""

    def inputs(self, size: int) -> list[Array]:
        return [1 + x / size for x in super().inputs(size)]


@dataclass
class Binned(Case):
    """The first input holds the numbers of a thousand bins."""

    def inputs(self, size: int) -> list[Array]:
        fractions, weights = super().inputs(size)
        return [(fractions * 1000).astype("i8"), weights]


def middle(xp: Any, x: Array) -> Array:
    """The rest of a partition's order is each library's own."""
    return xp.partition(x, x.shape[-1] // 2)[..., x.shape[-1] // 2, None]


def middle_by_position(xp: Any, x: Array) -> Array:
    return x[xp.argpartition(x, x.size // 2)[x.size // 2, None]]


def skipping(name: str) -> Case:
    kind = NearOne if name == "nanprod" else Holed
    return kind(lambda xp, x: getattr(xp, name)(x, keepdims=True), vectors(1), "f8", SIZES)


def of_vectors(function: Callable[..., Array], dtype: str = "f8", count: int = 1) -> Case:
    return Case(function, vectors(count), dtype, SIZES)


def cases() -> dict[str, Case]:
    names = ("sum", "prod", "min", "max", "argmin", "argmax", "mean", "var", "std", "median")
    return {f"nan{name}": skipping(f"nan{name}") for name in names} | {
        "partition": of_vectors(middle),
        "partition_f32": of_vectors(middle, "f4"),
        "partition_rows": Case(middle, wide(1000), "f8", SIZES),
        "argpartition": of_vectors(middle_by_position),
        "median": of_vectors(lambda xp, x: xp.median(x, keepdims=True)),
        "median_rows": Case(lambda xp, x: xp.median(x, 1), wide(1000), "f8", SIZES),
        "percentiles": of_vectors(lambda xp, x: xp.percentile(x, [5, 25, 50, 75, 95])),
        "bincount": of_vectors(lambda xp, x: xp.bincount(x), "i8"),
        "bincount_weights": Binned(lambda xp, x, w: xp.bincount(x, w), vectors(2), "f8", SIZES),
        "equal_bins": of_vectors(lambda xp, x: xp.histogram(x, 1000)[0]),
        "lexsort": of_vectors(lambda xp, *keys: xp.lexsort(keys), "i4", 2),
    }
