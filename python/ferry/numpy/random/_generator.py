"""Generator and default_rng."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy

from ... import _core
from ..._core import Array
from .._base import (
    INT64,
    ArrayLike,
    DType,
    DTypeLike,
    as_dtype,
    convert,
    ndarray,
    store,
    wrap,
)
from . import _selection
from ._arguments import Size, is_true, shape_of
from ._bits import PCG64, BitGenerator
from ._distributions import Distributions
from ._legacy import RandomState


def _into(
    name: str, draw: Callable[[Size, DType], ndarray], size: Size, dtype: DTypeLike, out: Any
) -> ndarray:
    """A standard draw, which is in float32 or float64 and may fill an array of just that form."""
    if out is not None and not isinstance(out, Array):
        raise TypeError(f"{name}: out must be an array on a device, not {type(out).__name__}")
    wanted = as_dtype(dtype, out)
    if wanted.char not in "fd":
        raise TypeError(f"{name}: needs float32 or float64, not {wanted}")
    if out is None:
        return draw(size, wanted)
    target = convert(out)
    if target.dtype != wanted:
        raise TypeError(f"{name}: out is {target.dtype}, but dtype is {wanted}")
    if not (target.is_contiguous or target.T.is_contiguous):
        raise ValueError(f"{name}: out must be contiguous")
    if size is not None and shape_of(size) != target.shape:
        raise ValueError(f"{name}: out has shape {target.shape}, but size is {size}")
    with target.device:
        return store(draw(target.shape, wanted), target)


class Generator(Distributions):
    """Random arrays from a bit generator. One of NumPy's own only supplies the seed."""

    def __init__(self, bit_generator: BitGenerator | numpy.random.BitGenerator) -> None:
        if isinstance(bit_generator, numpy.random.BitGenerator):
            bit_generator = PCG64(bit_generator)
        if not isinstance(bit_generator, BitGenerator):
            raise TypeError("Generator: needs a bit generator; default_rng takes a seed")
        self.bit_generator = bit_generator

    def __repr__(self) -> str:
        return f"Generator({type(self.bit_generator).__name__})"

    def spawn(self, n_children: int) -> list[Generator]:
        """New generators that are independent of this one and of each other."""
        return [type(self)(child) for child in self.bit_generator.spawn(n_children)]

    def random(self, size: Size = None, dtype: DTypeLike = float, out: Any = None) -> ndarray:
        """Floats in [0, 1)."""
        return _into("random", self._fractions, size, dtype, out)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike = float, out: Any = None
    ) -> ndarray:
        """Normal numbers with mean 0 and variance 1."""
        return _into("standard_normal", self._normals, size, dtype, out)

    def standard_exponential(
        self, size: Size = None, dtype: DTypeLike = float, method: str = "zig", out: Any = None
    ) -> ndarray:
        """Exponential numbers with mean 1. Both methods are inversion here."""
        if method not in ("zig", "inv"):
            raise ValueError(f"standard_exponential: method is 'zig' or 'inv', not {method!r}")
        return _into(
            "standard_exponential", lambda *form: self.exponential(1, *form), size, dtype, out
        )

    def standard_gamma(
        self, shape: ArrayLike, size: Size = None, dtype: DTypeLike = float, out: Any = None
    ) -> ndarray:
        """Gamma numbers with scale 1."""
        return _into("standard_gamma", lambda *form: self.gamma(shape, 1, *form), size, dtype, out)

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Size = None,
        dtype: DTypeLike = numpy.int64,
        endpoint: bool = False,
    ) -> ndarray:
        """Integers from `low` up to `high`, or from 0 up to `low` if that is the only end."""
        return self._integers(low, high, size, dtype, endpoint)

    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Floats that are spread evenly from `low` up to `high`."""
        return self._uniform(low, high, size, dtype, ordered=True)

    def choice(
        self,
        a: Any,
        size: Size = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        """Slices of `a`, or integers below it, with the probabilities `p`, in random order."""
        return _selection.choice(self.bit_generator, a, size, replace, p, operator.index(axis))

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Puts the slices of an array, or the items of a list, in random order."""
        _selection.shuffle(self.bit_generator, x, axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        """The integers below `x`, or a copy of its slices, in random order."""
        return _selection.permutation(self.bit_generator, x, axis)

    def permuted(self, x: ArrayLike, *, axis: int | None = None, out: Any = None) -> ndarray:
        """A copy with each line along the axis in a random order of its own."""
        return _selection.permuted(self.bit_generator, x, axis, out)

    def multivariate_hypergeometric(
        self, colors: ArrayLike, nsample: int, size: Size = None, method: str = "marginals"
    ) -> ndarray:
        """How many of each colour a sample without replacement has, along a last axis."""
        name, stock = "multivariate_hypergeometric", convert(colors)
        if method not in ("marginals", "count"):
            raise ValueError(f"{name}: method is 'marginals' or 'count', not {method!r}")
        if stock.ndim != 1 or (stock.size and stock.dtype.kind not in "iu") or is_true(stock < 0):
            raise ValueError(f"{name}: colors must be a vector of counts")
        stock = stock.astype(INT64)
        rest = stock.sum()
        if not isinstance(nsample, int | numpy.integer) or is_true(
            (nsample < 0) | (nsample > rest)
        ):
            raise ValueError(f"{name}: nsample must be an integer from 0 to the sum of colors")
        shape, wanted = shape_of(size), nsample
        result = wrap(_core.zeros(stock.device, INT64, shape + stock.shape))
        for colour, count in enumerate(stock):
            rest = rest - count
            drawn = result[..., colour] = self.hypergeometric(count, rest, wanted, shape)
            wanted = wanted - drawn  # type: ignore[assignment]
        return result


def default_rng(seed: Any = None) -> Generator:
    """A Generator for a seed, or over a bit generator. Without either, each run differs."""
    if isinstance(seed, Generator):
        return seed
    if isinstance(seed, RandomState | numpy.random.Generator):
        seed = seed.bit_generator
    return Generator(seed if isinstance(seed, BitGenerator) else PCG64(seed))
