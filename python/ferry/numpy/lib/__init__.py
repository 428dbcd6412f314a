"""The parts of numpy.lib that programs reach by attribute."""

from numpy.lib import NumpyVersion, array_utils

from .. import emath as scimath
from . import stride_tricks

__all__ = ["NumpyVersion", "array_utils", "scimath", "stride_tricks"]
