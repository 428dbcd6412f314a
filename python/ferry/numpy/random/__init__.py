"""Random arrays, drawn on the current device."""

from __future__ import annotations

from typing import Any

import numpy

from ... import _core
from .._base import as_dtype, convert, core, ndarray, wrap


class Generator:
    def __init__(self, seed: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        key = numpy.random.SeedSequence(seed).generate_state(1, numpy.uint64)
        self._handle = _core.generator_new(int(key[0]))

    def random(self, size: Any = None, dtype: Any = float) -> ndarray:
        shape = () if size is None else size
        return wrap(_core.random_uniform(self._handle, None, as_dtype(dtype), shape))

    def standard_normal(self, size: Any = None, dtype: Any = float) -> ndarray:
        shape = () if size is None else size
        return wrap(_core.random_normal(self._handle, None, as_dtype(dtype), shape))

    def integers(self, low: int, high: Any = None, size: Any = None, dtype: Any = int) -> ndarray:
        low, high = (0, low) if high is None else (low, high)
        shape = () if size is None else size
        ends = int(low), int(high) - 1
        return wrap(_core.random_integers(self._handle, None, as_dtype(dtype), shape, *ends))

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> ndarray:
        return self.random(size) * (high - low) + low  # type: ignore[no-any-return]

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> ndarray:
        return self.standard_normal(size) * scale + loc  # type: ignore[no-any-return]

    def choice(self, a: Any, size: Any = None, replace: bool = True) -> ndarray:
        count = a if isinstance(a, int) else len(a)
        if replace:
            picks = self.integers(count, size=size)
        else:
            picks = core.argsort(self.random(count), 0, False)[: numpy.prod(size)].reshape(size)
        return picks if isinstance(a, int) else convert(a)[picks]


default_rng = Generator
_global = Generator()
seed, random, randint = _global.seed, _global.random, _global.integers
uniform, normal, choice = _global.uniform, _global.normal, _global.choice


def rand(*shape: int) -> ndarray:
    return _global.random(shape)


def randn(*shape: int) -> ndarray:
    return _global.standard_normal(shape)
