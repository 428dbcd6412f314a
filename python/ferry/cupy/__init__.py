"""ferry.numpy, and what CuPy adds to NumPy. docs/numpy.md is the manual."""
# Each module lists its public names in __all__, and CuPy's replace NumPy's.
# ruff: noqa: F403
# mypy: disable-error-code="assignment"

from numpy.exceptions import AxisError as AxisError, ComplexWarning as ComplexWarning

from .. import __version__ as __version__
from ..numpy import *
from . import _host, _submodules, cuda as cuda
from ._helpers import *
from ._host import *
from ._kernels import *
from ._raw import *

_host.install()
_submodules.install()
