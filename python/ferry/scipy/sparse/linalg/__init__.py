"""Linear operators, iterative solvers and norms of sparse matrices."""
# ruff: noqa: F403

from ._norms import *
from ._operators import *
from ._solvers import *
