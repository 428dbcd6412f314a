"""ferry.numpy.random, and what CuPy adds to it. One state serves every device."""
# ruff: noqa: F403

from ..numpy import random as _random
from ..numpy.random import *
from ..numpy.random import BitGenerator, RandomState

_current = _random._state


class XORWOW(BitGenerator):
    """Philox4x32-10, under the name of CuPy's default bit generator."""


class MRG32k3a(BitGenerator):
    """Philox4x32-10, under another of CuPy's names."""


class Philox4x3210(BitGenerator):
    """Philox4x32-10."""


def get_random_state() -> RandomState:
    """The state that the functions of this module draw from."""
    if _current.bit_generator is _random.get_bit_generator():
        return _current
    return _random._state


def set_random_state(rs: RandomState) -> None:
    """Has the functions of this module draw from another."""
    global _current
    if not isinstance(rs, RandomState):
        raise TypeError(f"set_random_state: needs a RandomState, not {type(rs).__name__}")
    _random.set_bit_generator(rs.bit_generator)
    _current = rs


def reset_states() -> None:
    """Gives the functions of this module a new state, with a fresh seed."""
    set_random_state(RandomState())
