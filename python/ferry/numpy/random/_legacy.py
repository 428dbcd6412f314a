"""RandomState, whose methods on one instance are the old functions."""

from __future__ import annotations

import warnings
from typing import Any

import numpy

from .._base import ArrayLike, DTypeLike, ndarray
from . import _selection
from ._arguments import Size
from ._bits import MT19937, BitGenerator
from ._distributions import Distributions

_FIELDS = "seed", "stream", "counter"


class RandomState(Distributions):
    """NumPy's older interface to a bit generator. Without a seed, each run differs."""

    def __init__(self, seed: Any = None) -> None:
        self.bit_generator = seed if isinstance(seed, BitGenerator) else MT19937(seed)

    def __repr__(self) -> str:
        return f"RandomState({type(self.bit_generator).__name__})"

    def seed(self, seed: Any = None) -> None:
        """Starts again from a seed, or from a fresh one."""
        self.bit_generator._restart(seed)

    def get_state(self, legacy: bool = True) -> Any:
        """What set_state takes to repeat the draws from here on: a tuple, or else a dict."""
        state = self.bit_generator.state
        numbers = numpy.array([state["state"][field] for field in _FIELDS], numpy.uint64)
        return (state["bit_generator"], numbers, 0, 0, 0.0) if legacy else state

    def set_state(self, state: Any) -> None:
        """Returns to a state that get_state gave."""
        if isinstance(state, tuple | list):
            numbers = dict(zip(_FIELDS, state[1], strict=False))
            state = {"bit_generator": state[0], "state": numbers}
        self.bit_generator.state = state

    def random_sample(self, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Floats in [0, 1)."""
        return self._fractions(size, dtype)

    random = random_sample

    def rand(self, *args: int, dtype: DTypeLike = None) -> ndarray:
        """Floats in [0, 1), with an axis for each length given."""
        return self._fractions(args or None, dtype)

    def standard_normal(self, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Normal numbers with mean 0 and variance 1."""
        return self._normals(size, dtype)

    def randn(self, *args: int, dtype: DTypeLike = None) -> ndarray:
        """Standard normal numbers, with an axis for each length given."""
        return self._normals(args or None, dtype)

    def standard_exponential(self, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Exponential numbers with mean 1."""
        return self.exponential(1, size, dtype)

    def standard_gamma(
        self, shape: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Gamma numbers with scale 1."""
        return self.gamma(shape, 1, size, dtype)

    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Floats that are spread evenly from `low` towards `high`."""
        return self._uniform(low, high, size, dtype, ordered=False)

    def randint(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Size = None,
        dtype: DTypeLike = int,
    ) -> ndarray:
        """Integers in [low, high), or in [0, low) if that is the only end."""
        return self._integers(low, high, size, dtype, False)

    def random_integers(
        self, low: ArrayLike, high: ArrayLike | None = None, size: Size = None
    ) -> ndarray:
        """Integers in [low, high], or in [1, low] if that is the only end."""
        warnings.warn("random_integers is deprecated; use randint", DeprecationWarning, 2)
        low, high = (1, low) if high is None else (low, high)
        return self._integers(low, high, size, int, True)

    def tomaxint(self, size: Size = None) -> ndarray:
        """Any int64 values that are not negative."""
        return self._integers(0, 2**63, size, int, False)

    def choice(
        self, a: Any, size: Size = None, replace: bool = True, p: ArrayLike | None = None
    ) -> Any:
        """Elements of the vector `a`, or integers below it, with the probabilities `p`."""
        return _selection.choice(self.bit_generator, a, size, replace, p, None)

    def shuffle(self, x: Any) -> None:
        """Puts the rows of an array, or the items of a list, in random order."""
        _selection.shuffle(self.bit_generator, x, 0)

    def permutation(self, x: Any) -> Any:
        """The integers below `x`, or a copy of its rows, in random order."""
        return _selection.permutation(self.bit_generator, x, 0)
