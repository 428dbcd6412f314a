"""scipy.linalg. A matrix is an array's last two axes, and any axes before them make a stack.

No input is overwritten, whatever an `overwrite_` argument allows. `check_finite` waits for the
device.
"""

from numpy.linalg import LinAlgError as LinAlgError

# ruff: noqa: F403
from ._decompositions import *
from ._matrices import *
from ._systems import *
