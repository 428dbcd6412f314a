"""The cases of the sweeps. Each is written once, for NumPy and for Ferry's binding alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
Shapes = Callable[[int], list[tuple[int, ...]]]

SIZES = (1_000, 100_000, 1_000_000, 10_000_000)
ODD_SIZES = (1_001, 100_003, 1_000_003, 9_999_991)
ALL_SIZES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000, 50_000_000, 500_000_000)
# Larger inputs repeat a block of this prime length, and are not widened for the reference.
LONGEST_DRAW = 10_000_019
TOLERANCES = {"float16": 4e-3, "float32": 2e-5, "float64": 1e-12}


def draw(generator: Any, shape: tuple[int, ...], dtype: str) -> Array:
    count = min(math.prod(shape), LONGEST_DRAW)
    if np.dtype(dtype).kind == "f":
        values = generator.random(count, "f8" if dtype == "f8" else "f4").astype(dtype, copy=False)
    else:
        values = generator.integers(1, 100, count, dtype)
    return values.reshape(shape) if count < LONGEST_DRAW else np.resize(values, shape)


@dataclass
class Case:
    function: Callable[..., Array]  # of the namespace and the inputs
    shapes: Shapes  # of the inputs, for about that many elements
    dtype: str = "f4"
    sizes: tuple[int, ...] = SIZES
    indexed: bool = False  # whether the last input holds positions along the first one's axis 0
    fused: bool = False  # whether the result is all that the call may allocate
    tolerance: float | None = None  # in place of that of the result's type
    trial_size: int = 20_000  # for a small run, if no size is small

    def inputs(self, size: int) -> list[Array]:
        generator = np.random.default_rng(size)
        shapes = self.shapes(size)
        arrays = [draw(generator, shape, self.dtype) for shape in shapes]
        if self.indexed:
            arrays[-1] = generator.integers(0, shapes[0][0], shapes[-1])
        return arrays

    def reference(self, inputs: list[Array]) -> Array:
        """NumPy's result in f64, or None where its own result has to serve."""
        if np.dtype(self.dtype).kind != "f" or max(x.size for x in inputs) > LONGEST_DRAW:
            return None
        return self.function(np, *(x.astype("f8") if x.dtype.kind == "f" else x for x in inputs))

    def compared(self, result: Array) -> Array:
        """The part of a result, on the host, that must be the same as of NumPy's."""
        return result


def vectors(count: int) -> Shapes:
    return lambda size: [(size,)] * count


def squares(count: int) -> Shapes:
    return lambda size: [(math.isqrt(size),) * 2] * count


def wide(columns: int, *others: tuple[int, ...]) -> Shapes:
    return lambda size: [(size // columns, columns), *others]


def tall(rows: int) -> Shapes:
    return lambda size: [(rows, size // rows)]


def fused(xp: Any, x: Array) -> Array:
    return xp.exp(-x * x) * xp.sin(x) + xp.tanh(x)


def add(xp: Any, x: Array, y: Array) -> Array:
    return x + y


def total(xp: Any, x: Array) -> Array:
    return x.sum()


def product(xp: Any, x: Array, y: Array) -> Array:
    return x @ y


def reduction(name: str, axis: int | None) -> Callable[..., Array]:
    return lambda xp, x: getattr(xp, name)(x, axis=axis)


def scatter_add(xp: Any, bins: Array, values: Array, places: Array) -> Array:
    sums = xp.zeros_like(bins)
    (np.add.at if xp is np else xp.add_at)(sums, places, values)
    return sums


def size_cases() -> dict[str, Case]:
    return {
        "double": Case(lambda xp, x: 2 * x, vectors(1), sizes=ALL_SIZES, fused=True),
        "fused": Case(fused, vectors(1), sizes=ALL_SIZES, fused=True),
        "sum": Case(total, vectors(1), sizes=ALL_SIZES),
        "add": Case(add, vectors(2), fused=True),
        "exp": Case(lambda xp, x: xp.exp(x), vectors(1)),
        "sqrt": Case(lambda xp, x: xp.sqrt(x), vectors(1)),
        "compare": Case(lambda xp, x, y: x < y, vectors(2)),
        "where": Case(lambda xp, x, y: xp.where(x < y, x, 2 * y), vectors(2), fused=True),
        "add_odd": Case(add, vectors(2), sizes=ODD_SIZES),
        "fused_odd": Case(fused, vectors(1), sizes=ODD_SIZES, fused=True),
        "sum_odd": Case(total, vectors(1), sizes=ODD_SIZES),
    }


def type_cases() -> dict[str, Case]:
    cases = {}
    for name, dtype in {"f64": "f8", "i32": "i4", "u8": "u1", "f16": "f2"}.items():
        cases[f"add_{name}"] = Case(add, vectors(2), dtype, ALL_SIZES if name == "u8" else SIZES)
        cases[f"chain_{name}"] = Case(lambda xp, x, y: x * y + 3 * x, vectors(2), dtype, fused=True)
        # A sum of this many f16 values would overflow.
        cases[f"total_{name}"] = Case(
            reduction("mean" if name == "f16" else "sum", None), vectors(1), dtype
        )
        cases[f"max_{name}"] = Case(reduction("max", None), vectors(1), dtype)
        cases[f"cast_{name}"] = Case(lambda xp, x: x.astype(xp.float32), vectors(1), dtype)
    cases["fused_f64"] = Case(fused, vectors(1), "f8", fused=True)
    cases["divide_i32"] = Case(lambda xp, x: x // 7, vectors(1), "i4")
    return cases


def layout_cases() -> dict[str, Case]:
    def with_column(columns: int) -> Shapes:
        return lambda size: [(size // columns, columns), (size // columns, 1)]

    return {
        "broadcast_row": Case(add, wide(500, (500,)), fused=True),
        "broadcast_column": Case(add, with_column(500), fused=True),
        "broadcast_short_row": Case(add, wide(3, (3,)), fused=True),
        "broadcast_short_column": Case(add, with_column(3), fused=True),
        "broadcast_outer": Case(add, lambda n: [(math.isqrt(n), 1), (math.isqrt(n),)], fused=True),
        "view_reversed": Case(lambda xp, x: 2 * x[::-1], vectors(1), fused=True),
        "view_every_second": Case(lambda xp, x: 2 * x[::2], vectors(1), fused=True),
        "view_shifted": Case(lambda xp, x: x[1:, 1:] - x[:-1, :-1], squares(1), fused=True),
        "view_transposed": Case(lambda xp, x: 2 * x.T, squares(1), fused=True),
        "view_transposed_add": Case(lambda xp, x, y: x.T + y, squares(2), fused=True),
        "view_transposed_copy": Case(lambda xp, x: x.T.copy(), squares(1)),
        "view_transposed_sum": Case(lambda xp, x: x.T.sum(axis=1), squares(1)),
        "view_reversed_sum": Case(lambda xp, x: x[::-1].sum(), vectors(1)),
    }


def reduction_cases() -> dict[str, Case]:
    layouts = {
        "rows": (squares(1), 1),
        "columns": (squares(1), 0),
        "short_rows": (wide(4), 1),
        "long_columns": (wide(4), 0),
        "long_rows": (tall(4), 1),
        "short_columns": (tall(4), 0),
    }
    cases = {
        f"{name}_{layout}": Case(reduction(name, axis), shapes)
        for name in ("sum", "max", "argmax")
        for layout, (shapes, axis) in layouts.items()
    }
    return cases | {
        name: Case(reduction(name, None), vectors(1)) for name in ("max", "argmax", "var")
    }


def index_cases() -> dict[str, Case]:
    def take(xp: Any, x: Array, places: Array) -> Array:
        return xp.take(x, places, axis=0)

    return {
        "take": Case(take, vectors(2), indexed=True),
        "take_rows": Case(take, lambda n: [(n // 50, 50), (n // 50,)], indexed=True),
        "take_masked": Case(lambda xp, x: x[x < 0.5], vectors(1)),
        "scatter_add": Case(scatter_add, vectors(3), indexed=True),
        "scatter_add_few": Case(scatter_add, lambda n: [(1000,), (n,), (n,)], indexed=True),
        "tile": Case(lambda xp, x: xp.tile(x, (10,)), lambda n: [(n // 10,)]),
        "tile_matrix": Case(lambda xp, x: xp.tile(x, (2, 2)), lambda n: squares(1)(n // 4)),
    }


def matmul_cases() -> dict[str, Case]:
    def batches(side: int) -> Shapes:
        return lambda size: [(max(size // side**2, 1), side, side)] * 2

    shapes: dict[str, Shapes] = {
        "thin": wide(16, (16, 16)),
        "thin_inner": lambda n: [(16, n // 16), (n // 16, 16)],
        "thin_outer": lambda n: [(math.isqrt(n), 8), (8, math.isqrt(n))],
        "vector": lambda n: [*squares(1)(n), (math.isqrt(n),)],
        "vector_left": lambda n: [(math.isqrt(n),), *squares(1)(n)],
        **{f"batched_{side}": batches(side) for side in (4, 16, 64)},
    }
    cases = {f"matmul_{name}": Case(product, sizes) for name, sizes in shapes.items()}
    return cases | {"matmul_small": Case(product, squares(2), sizes=ALL_SIZES[:4])}
