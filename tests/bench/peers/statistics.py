"""Moments, softmax and histograms."""

from typing import Any

from libraries import ARRAY_LIBRARIES, Array, peer


@peer("mean_square", *ARRAY_LIBRARIES)
def mean_square(library: Any, x: Array) -> Array:
    return ((x - 0.5) ** 2).mean()


@peer("softmax", "NumPy", "CuPy")
def softmax(library: Any, x: Array) -> Array:
    powers = x - x.max(1, keepdims=True)
    library.xp.exp(powers, out=powers)
    powers /= powers.sum(1, keepdims=True)
    return powers


@peer("softmax", "PyTorch", "JAX")
@peer("softmax_f16", "PyTorch")
def built_in_softmax(library: Any, x: Array) -> Array:
    return (library.jax.nn if library.name == "JAX" else library.xp).softmax(x, 1)


@peer("histogram", "NumPy", "CuPy")
def histogram(library: Any, x: Array, edges: Array) -> Array:
    return library.xp.histogram(x, edges)[0]
