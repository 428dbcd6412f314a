"""Stored pickles name a result's class, or a function, by the module that defined it in a release.

Such a module gives every public name. Private functions that pickles name stay where they are.
"""

import sys
from types import ModuleType

_RELEASED_MODULES = (
    *("_convolution", "_creation", "_exchange", "_files"),
    *("_kernels", "_manipulation", "_searching", "_statistics"),
)


def _public(name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(sys.modules["ferry"], name)


def install() -> None:
    """Lets pickle find those modules. The others of the package have been imported."""
    for module in _RELEASED_MODULES:
        name = f"ferry.{module}"
        vars(sys.modules.setdefault(name, ModuleType(name)))["__getattr__"] = _public
