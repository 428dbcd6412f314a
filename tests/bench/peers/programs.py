"""Whole programs. JAX compiles each of them whole, loops included."""

import importlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from libraries import ARRAY_LIBRARIES, WRITING_LIBRARIES, Array, peer

from .random import draw_uniform, with_generator

RATE, VOLATILITY = 0.02, 0.3
CLUSTERS = 16
NORM_EPSILON = 1e-5
SPECIAL_FUNCTIONS = {
    "NumPy": "scipy.special",
    "PyTorch": "torch.special",
    "JAX": "jax.scipy.special",
    "CuPy": "cupyx.scipy.special",
}


def repeat(library: Any, count: int, step: Callable[[Any], Any], state: Any) -> Any:
    if library.name == "JAX":
        return library.jax.lax.fori_loop(0, count, lambda _, state: step(state), state)
    for _ in range(count):
        state = step(state)
    return state


def nearly_all_equal(got: Array, expected: Array) -> bool:
    """A compiler that fuses a multiply and an add changes the fate of points at the set's edge."""
    return bool(np.mean(got == expected) > 0.99)


@peer("mandelbrot", "JAX", check=nearly_all_equal)
@peer("mandelbrot", *WRITING_LIBRARIES)
def mandelbrot(library: Any, x: Array, y: Array) -> Array:
    where = library.xp.where
    a, b = x * 3 - 2.25, y * 3 - 1.5

    def step(state: Any) -> Any:
        u, v, steps = state
        uu, vv = u * u, v * v
        inside = uu + vv <= 4
        return where(inside, uu - vv + a, u), where(inside, u * v * 2 + b, v), steps + inside

    return repeat(library, 100, step, (a, b, library.xp.zeros_like(a)))[2]


@peer("black_scholes", *ARRAY_LIBRARIES)
def black_scholes(library: Any, spot: Array, strike: Array, years: Array) -> Array:
    xp = library.xp
    erf = importlib.import_module(SPECIAL_FUNCTIONS[library.name]).erf

    def normal_share(x: Array) -> Array:
        return 0.5 * (1 + erf(math.sqrt(0.5) * x))

    deviation = VOLATILITY * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (RATE + VOLATILITY**2 / 2) * years) / deviation
    return spot * normal_share(d1) - strike * xp.exp(-RATE * years) * normal_share(d1 - deviation)


def advance(u: Array, before: Array, speed: Array) -> Array:
    """The interior of the next step."""
    centre = u[1:-1, 1:-1]
    around = (u[:-2, 1:-1] + u[2:, 1:-1]) + (u[1:-1, :-2] + u[1:-1, 2:])
    return 2 * centre - before[1:-1, 1:-1] + speed * (around - 4 * centre)


def zeros(library: Any, *shape: int) -> Array:
    return library.upload(np.zeros(shape, np.float32))


@peer("wave", *WRITING_LIBRARIES)
def wave(library: Any, speed: Array, signal: Array) -> Array:
    side = library.shape[0]
    u, other = zeros(library, side, side), zeros(library, side, side)
    traces = zeros(library, len(signal), side // 8)
    for step in range(len(signal)):
        other[1:-1, 1:-1] = advance(u, other, speed)
        other[side // 2, side // 2] += signal[step]
        traces[step] = other[side // 4, 4::8]
        u, other = other, u
    return traces


@peer("wave", "JAX")
def jax_wave(library: Any, speed: Array, signal: Array) -> Array:
    side = library.shape[0]

    def step(state: Any, strength: Array) -> Any:
        u, before = state
        after = library.xp.pad(advance(u, before, speed), 1).at[side // 2, side // 2].add(strength)
        return (after, u), after[side // 4, 4::8]

    # Three steps bring the three grids back to their places, which spares XLA its copies.
    still = library.xp.zeros((side, side), np.float32)
    return library.jax.lax.scan(step, (still, still), signal, unroll=3)[1]


def with_cluster_numbers(library: Any, points: Array) -> tuple[Array, Array]:
    return points, library.upload(np.arange(CLUSTERS))


@peer("kmeans", *ARRAY_LIBRARIES, prepare=with_cluster_numbers)
def kmeans(library: Any, points: Array, numbers: Array) -> Array:
    def step(centres: Array) -> Array:
        distances = (centres * centres).sum(1) - 2 * (points @ centres.T)
        matches = distances.argmin(1)[:, None] == numbers
        members = matches.float() if library.name == "PyTorch" else matches.astype(np.float32)
        return members.T @ points / members.sum(0)[:, None]

    return repeat(library, 10, step, points[:CLUSTERS])


@peer("mlp", "NumPy", "JAX", "CuPy")
def mlp(library: Any, x: Array, hidden: Array, last: Array, vectors: Array) -> Array:
    xp = library.xp
    for weights, (bias, gain, shift) in zip(hidden, vectors, strict=True):
        x = x @ weights + bias
        x = x - x.mean(-1, keepdims=True)
        x = x / xp.sqrt((x * x).mean(-1, keepdims=True) + NORM_EPSILON) * gain + shift
        x = 0.5 * x * (1 + xp.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * (x * x * x))))
    return x @ last


@peer("mlp", "PyTorch")
def torch_mlp(library: Any, x: Array, hidden: Array, last: Array, vectors: Array) -> Array:
    functional = library.xp.nn.functional
    for weights, (bias, gain, shift) in zip(hidden, vectors, strict=True):
        x = functional.layer_norm(bias.addmm(x, weights), gain.shape, gain, shift, NORM_EPSILON)
        x = functional.gelu(x, approximate="tanh")
    return x @ last


@peer("monte_carlo_pi", *ARRAY_LIBRARIES, prepare=with_generator)
def monte_carlo_pi(library: Any, generator: Any) -> Array:
    points = library.shape[0]
    x, y = draw_uniform(library, generator, [2, points])
    return library.xp.count_nonzero(x * x + y * y < 1) * (4 / points)
