"""SciPy's names, signatures and defaults, on any device. docs/scipy.md is the manual."""

from . import (
    fft as fft,
    linalg as linalg,
    ndimage as ndimage,
    signal as signal,
    sparse as sparse,
    special as special,
)
