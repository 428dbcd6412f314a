"""Random arrays. A seed gives the same uniform numbers and integers on every device."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

from . import _core
from ._core import Array
from ._typing import DeviceLike, DTypeLike, Shape

__all__ = ["Generator", "State", "default_generator", "integers", "normal", "random", "seed"]


class State(NamedTuple):
    """All that a generator's later draws depend on. Each stream is a separate sequence."""

    seed: int
    stream: int
    counter: int


class Generator:
    """A sequence of random numbers, apart from the global one."""

    def __init__(self, seed: int = 0, stream: int = 0, counter: int = 0) -> None:
        self._handle = _core.generator_new(seed)
        self.state = State(seed, stream, counter)

    @property
    def state(self) -> State:
        """Assign an earlier state to repeat the draws that followed it."""
        return State(*_core.generator_get_state(self._handle))

    @state.setter
    def state(self, state: State) -> None:
        _core.generator_set_state(self._handle, *state)

    def random(
        self, shape: Shape = (), *, dtype: DTypeLike = None, device: DeviceLike = None
    ) -> Array:
        """Floats in [0, 1)."""
        return _core.random_uniform(self._handle, device, dtype, shape)

    def normal(
        self, shape: Shape = (), *, dtype: DTypeLike = None, device: DeviceLike = None
    ) -> Array:
        """Floats with mean 0 and variance 1."""
        return _core.random_normal(self._handle, device, dtype, shape)

    def integers(
        self,
        low: int,
        high: int | None = None,
        shape: Shape = (),
        *,
        dtype: DTypeLike = None,
        device: DeviceLike = None,
    ) -> Array:
        """Integers in [low, high), or in [0, low) if there is no `high`."""
        if high is None:
            low, high = 0, low
        low, high = operator.index(low), operator.index(high)
        if low >= high:
            raise ValueError(f"integers: there are none from {low} up to {high}")
        return _core.random_integers(self._handle, device, dtype, shape, low, high - 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, tuple(self.state)


def seed(n: int | None = None) -> int:
    """Restarts the global generator and returns the seed. With none, the system picks one."""
    return _core.seed_from_entropy() if n is None else _core.seed(n)


default_generator = Generator.__new__(Generator)
default_generator._handle = _core.generator_global()
random = default_generator.random
normal = default_generator.normal
integers = default_generator.integers
