"""SciPy's names, signatures and defaults, on any device. docs/scipy.md is the manual."""

from . import ndimage as ndimage, signal as signal, sparse as sparse
