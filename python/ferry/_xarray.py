"""The namespace that xarray gets for an array.

xarray calls NumPy's functions in it, which `ferry` lacks. It refuses operands from two namespaces,
though NumPy's functions turn an Array into an ndarray. And it names no device for the arrays that
it makes of numbers. So both classes give it ferry.numpy, bound to their device.
"""

from __future__ import annotations

import functools
import importlib
from types import ModuleType
from typing import Any

from . import _core
from ._core import Array
from ._devices import Device
from ._dispatch import Operands


class _Namespace(ModuleType):
    """A module of ferry.numpy whose functions run on a device, and keep their operands' class."""

    def __init__(self, module: ModuleType, device: Device) -> None:
        super().__init__(f"{module.__name__} on {device}")
        self._module, self._device = module, device

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._module, name)
        if isinstance(value, ModuleType):
            return _Namespace(value, self._device)
        if isinstance(value, type) or not callable(value):
            return value
        return functools.partial(_call, self._device, value)


def _call(device: Device, function: Any, /, *arguments: Any, **options: Any) -> Any:
    with device:
        result = function(*arguments, **options)
    is_plain = all(type(x) is Array for x in Operands(arguments, options).arrays)
    return _core.to_array(result) if is_plain and isinstance(result, Array) else result


@functools.cache
def namespace(device: Device) -> ModuleType:
    """The one for arrays on a device."""
    return _Namespace(importlib.import_module("ferry.numpy"), device)
