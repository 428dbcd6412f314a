"""What makes a result that NumPy would give as a scalar pass for a number."""

from __future__ import annotations

import numbers
from abc import ABCMeta
from typing import Any

from .. import _core
from ._base import TYPES, ndarray


def _class_among(family: ABCMeta) -> type:
    return family.register(type("ndarray", (ndarray,), {"__module__": "ferry.numpy"}))


_BY_KIND = {
    "b": _class_among(numbers.Number),
    **dict.fromkeys("iu", _class_among(numbers.Integral)),
    "f": _class_among(numbers.Real),
    "c": _class_among(numbers.Complex),
}
# A scalar's __class__, for each type of element. They have no instances.
CLASSES = tuple(_BY_KIND[each.kind] for each in TYPES)


def attribute(name: str) -> property:
    """An attribute of Python's int or float, which waits for the value."""

    def read(x: ndarray) -> Any:
        if not _core.is_scalar(x):
            raise AttributeError(f"{name}: only a scalar has this, not an array")
        value = x.item()
        # An int has is_integer only from Python 3.12.
        return getattr(float(value) if name == "is_integer" and type(value) is int else value, name)

    return property(read)
