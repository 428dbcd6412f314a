"""NumPy's floating-point error state. A device raises no flags, so it governs only the host."""

from __future__ import annotations

from typing import Any

import numpy
from numpy import geterr

from ._base import unsupported

__all__ = ["errstate", "geterr", "seterr"]


def _check(function: str, modes: dict[str, Any]) -> None:
    """A program that relies on being told of an error must not run untold."""
    for mode in modes.values():
        if mode in ("raise", "call", "log"):
            raise unsupported(function, f"{mode!r}, as devices report no floating-point errors")


def errstate(**modes: Any) -> numpy.errstate:
    """numpy.errstate, for the modes that change no program's course."""
    _check("errstate", modes)
    return numpy.errstate(**modes)


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """numpy.seterr, for the modes that change no program's course."""
    modes = {"all": all, "divide": divide, "over": over, "under": under, "invalid": invalid}
    _check("seterr", modes)
    return numpy.seterr(**modes)
