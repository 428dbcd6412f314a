"""Distributions, shuffling and choice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sweep_cases import Array, Case, vectors


@dataclass
class Drawn(Case):
    """The libraries' numbers differ, so their means and deviations are compared."""

    def reference(self, inputs: list[Array]) -> None:
        return None

    def compared(self, result: Array) -> Array:
        """Large enough for the tolerance to be a relative one, also for a mean of 0."""
        return 100 * np.array([result.mean() + 2 * result.std(), result.std()])


def drawn(draw: Callable[[Any, Array], Array]) -> Case:
    """`draw` takes a generator, and fractions of the size that is wanted."""
    return Drawn(
        lambda xp, x: draw(xp.random.default_rng(1), x),
        vectors(1),
        "f8",
        (10_000_000,),
        tolerance=0.01,
        trial_size=1_000_000,
    )


def shares(x: Array) -> Array:
    return x / x.sum()


def cases() -> dict[str, Case]:
    draws: dict[str, Callable[[Any, Array], Array]] = {
        "exponential": lambda g, x: g.exponential(2, x.size),
        "gamma": lambda g, x: g.gamma(2.5, 1, x.size),
        "gamma, shapes below 1": lambda g, x: g.gamma(x),
        "beta": lambda g, x: g.beta(2, 3, x.size),
        "Student's t": lambda g, x: g.standard_t(9, x.size),
        "von Mises": lambda g, x: g.vonmises(0, 2, x.size),
        "Dirichlet": lambda g, x: g.dirichlet([1, 2, 3, 4], x.size // 4),
        "Poisson, small mean": lambda g, x: g.poisson(3, x.size),
        "Poisson, means to 100": lambda g, x: g.poisson(100 * x),
        "binomial": lambda g, x: g.binomial(1000, 0.3, x.size),
        "hypergeometric": lambda g, x: g.hypergeometric(100, 200, 50, x.size),
        "Zipf": lambda g, x: g.zipf(6, x.size),
        "multinomial": lambda g, x: g.multinomial(100, [0.1, 0.2, 0.3, 0.4], x.size // 4),
        "permutation": lambda g, x: g.permutation(x.size),
        "shuffle": lambda g, x: g.permutation(x),
        "weighted choice": lambda g, x: g.choice(1000, x.size, p=shares(x[:1000])),
        "distinct weighted choice": lambda g, x: g.choice(x, x.size // 10, False, shares(x)),
    }
    return {f"random {name}": drawn(draw) for name, draw in draws.items()}
