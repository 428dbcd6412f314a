"""The submodules that ferry.cupy has in common with ferry.numpy."""

import importlib
import sys

_OWN = ("random", "testing")


def install() -> None:
    """Lets `import` find each of them under ferry.cupy too, unless that has one of its own."""
    for name in _OWN:
        importlib.import_module(f"ferry.cupy.{name}")
    for name, module in list(sys.modules.items()):
        if name.startswith("ferry.numpy.") and "._" not in name:
            sys.modules.setdefault(name.replace("numpy", "cupy", 1), module)
