"""NumPy's names, signatures, types and defaults, on any device. docs/numpy.md is the manual."""
# Each module lists its public names in __all__.
# ruff: noqa: F403

# Programs compare it to choose among NumPy's rules, which are those of the NumPy beside it.
from numpy import __version__ as __version__

from . import (
    _operators,
    emath as emath,
    fft as fft,
    lib as lib,
    linalg as linalg,
    polynomial as polynomial,
    random as random,
    testing as testing,
)
from ._averages import *
from ._creation import *
from ._differences import *
from ._editing import *
from ._einsum import *
from ._elementwise import *
from ._errors import *
from ._files import *
from ._flags import *
from ._functional import *
from ._grids import *
from ._histograms import *
from ._indexing import *
from ._iterator import *
from ._joining import *
from ._logic import *
from ._mathematics import *
from ._matrices import *
from ._moments import *
from ._nan import *
from ._ndarray import ndarray as ndarray
from ._padding import *
from ._polynomials import *
from ._positions import *
from ._printing import *
from ._products import *
from ._quantiles import *
from ._ranges import *
from ._reductions import *
from ._searching import *
from ._sets import *
from ._signals import *
from ._sorting import *
from ._types import *
from ._views import *

_operators.install()
