"""Random numbers."""

from typing import Any

import numpy as np
from libraries import ARRAY_LIBRARIES, Array, peer


def looks_uniform(got: Array, expected: Array) -> bool:
    """Each library has a generator of its own, so only the distributions can agree."""
    return bool(
        got.min() >= 0 and got.max() < 1 and max(abs(np.sort(got) - np.sort(expected))) < 0.08
    )


def with_generator(library: Any, *inputs: Array) -> tuple[Any, ...]:
    if library.name == "JAX":
        return library.jax.random.key(1), *inputs
    if library.name == "PyTorch":
        return library.xp.Generator(library.device).manual_seed(1), *inputs
    return library.xp.random.default_rng(1), *inputs


def draw_uniform(library: Any, generator: Any, shape: list[int]) -> Array:
    if library.name == "JAX":
        return library.jax.random.uniform(generator, shape, np.float32)
    if library.name == "PyTorch":
        return library.xp.rand(shape, generator=generator, device=library.device)
    return generator.random(shape, dtype=np.float32)


@peer("uniform", *ARRAY_LIBRARIES, prepare=with_generator, check=looks_uniform)
def uniform(library: Any, generator: Any, x: Array) -> Array:
    return draw_uniform(library, generator, library.shape)
