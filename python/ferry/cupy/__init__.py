"""ferry.numpy, and what CuPy adds to NumPy. docs/numpy.md is the manual."""
# ruff: noqa: F403

from .._interop import to_numpy
from ..numpy import *

asnumpy = to_numpy
