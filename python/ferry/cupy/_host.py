"""Code that serves both NumPy's arrays and a device's."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any

import numpy
from numpy.typing import NDArray

from .._core import Array
from .._interop import to_numpy

__all__ = ["asnumpy", "get_array_module"]


def asnumpy(a: Any) -> NDArray[Any]:
    """The values in a NumPy array."""
    return to_numpy(a) if isinstance(a, Array) else numpy.asarray(a)


def get_array_module(*args: object) -> ModuleType:
    """ferry.cupy if any argument is an array on a device, and otherwise numpy."""
    return sys.modules["ferry.cupy"] if any(isinstance(x, Array) for x in args) else numpy
