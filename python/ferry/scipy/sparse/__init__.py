"""Sparse matrices on any device, under SciPy's names."""
# ruff: noqa: F403

from . import linalg as linalg
from ._blocks import *
from ._construct import *
from ._formats import *
