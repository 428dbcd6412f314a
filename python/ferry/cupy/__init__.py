"""ferry.numpy, and what CuPy adds to NumPy. docs/numpy.md is the manual."""
# Each module lists its public names in __all__.
# ruff: noqa: F403

from ..numpy import *
from . import _submodules
from ._host import *

_submodules.install()
