"""The submodules that ferry.cupy has in common with ferry.numpy."""

import sys


def install() -> None:
    """Lets `import` find each of them under ferry.cupy too, unless that has one of its own."""
    for name, module in list(sys.modules.items()):
        if name.startswith("ferry.numpy.") and "._" not in name:
            sys.modules.setdefault(name.replace("numpy", "cupy", 1), module)
