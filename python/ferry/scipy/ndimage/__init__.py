"""Filters, morphology, resampling and measurements of images."""

# Each module lists its public names in __all__.
# ruff: noqa: F403

from ._derivatives import *
from ._distances import *
from ._filters import *
from ._grey import *
from ._interpolation import *
from ._measurements import *
from ._morphology import *
from ._ranks import *
