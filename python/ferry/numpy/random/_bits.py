"""Bit generators: seeds and states. Every one of them is the library's Philox4x32-10."""

from __future__ import annotations

import copy
import operator
import zlib
from typing import TYPE_CHECKING, Any

import numpy
from numpy.random import SeedSequence

from ... import _core
from ..._core import Array
from .._base import ndarray
from ._arguments import Size, finish, shape_of

if TYPE_CHECKING:
    from typing_extensions import Self

ALGORITHM = "Philox4x32"
_WORD = 2**64


def _sequence_of(seed: Any) -> SeedSequence:
    if isinstance(seed, SeedSequence):
        return seed
    if isinstance(seed, numpy.random.BitGenerator):
        seed = seed.random_raw(4)
    elif isinstance(seed, Array | numpy.ndarray | numpy.generic):
        seed = seed.tolist()
    return SeedSequence(seed)


class BitGenerator:
    """A sequence of random bits, which serves every device.

    The seed is an integer of any size, a sequence of them, a SeedSequence, or None for a fresh one.
    The subclasses carry the names that programs ask for, and differ only in where a seed starts.
    """

    def __init__(self, seed: Any = None) -> None:
        self._handle = _core.generator_new(0)
        self._restart(seed)

    def _restart(self, seed: Any) -> None:
        sequence = _sequence_of(seed)
        key, stream = sequence.generate_state(2, numpy.uint64).tolist()
        stream ^= zlib.crc32(type(self).__name__.encode()) << 32
        _core.generator_set_state(self._handle, key, stream, 0)
        self.seed_seq = sequence

    @property
    def state(self) -> dict[str, Any]:
        """Assign an earlier state to repeat the draws that followed it."""
        numbers = _core.generator_get_state(self._handle)
        named = dict(zip(("seed", "stream", "counter"), numbers, strict=True))
        return {"bit_generator": ALGORITHM, "state": named}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        if not isinstance(state, dict):
            raise TypeError(f"state: a dict is needed, not {type(state).__name__}")
        if (name := state.get("bit_generator")) != ALGORITHM:
            raise ValueError(f"state: Ferry's generator is {ALGORITHM}, and cannot follow {name}")
        numbers = (operator.index(state["state"][key]) for key in ("seed", "stream", "counter"))
        _core.generator_set_state(self._handle, *numbers)

    def random_raw(self, size: Size = None, output: bool = True) -> ndarray | None:
        """Random uint64 values, which are dropped unless `output` is set."""
        bits = _core.random_integers(self._handle, None, "uint64", shape_of(size), 0, _WORD - 1)
        return finish(bits, size) if output else None

    def spawn(self, n_children: int) -> list[Self]:
        """New generators that are independent of this one and of each other."""
        return [type(self)(child) for child in self.seed_seq.spawn(n_children)]

    def jumped(self, jumps: int = 1) -> Self:
        """A copy that many streams further on. Streams never overlap."""
        key, stream, counter = _core.generator_get_state(self._handle)
        other = copy.deepcopy(self)
        _core.generator_set_state(other._handle, key, (stream + jumps) % _WORD, counter)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.seed_seq,), self.state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.state = state


class MT19937(BitGenerator):
    """Philox4x32-10, under the name of RandomState's bit generator."""


class PCG64(BitGenerator):
    """Philox4x32-10, under the name of default_rng's bit generator."""


class PCG64DXSM(BitGenerator):
    """Philox4x32-10, under another of NumPy's names."""


class SFC64(BitGenerator):
    """Philox4x32-10, under another of NumPy's names."""


class Philox(BitGenerator):
    """Philox4x32-10. A key of 128 bits may stand for the seed, and the counter has 64."""

    def __init__(self, seed: Any = None, counter: int | None = None, key: int | None = None):
        if seed is not None and key is not None:
            raise ValueError("Philox: give a seed or a key, not both")
        super().__init__(seed if key is None else key)
        low, high, _ = _core.generator_get_state(self._handle)
        if key is not None:
            high, low = divmod(operator.index(key), _WORD)
        start = 0 if counter is None else operator.index(counter)
        if not (0 <= high < _WORD and 0 <= start < _WORD):
            raise ValueError("Philox: the key must fit 128 bits, and the counter 64")
        _core.generator_set_state(self._handle, low, high, start)
