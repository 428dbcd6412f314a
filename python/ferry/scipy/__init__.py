"""SciPy's names, signatures and defaults, on any device. docs/scipy.md is the manual."""

from . import (
    _base,
    fft as fft,
    linalg as linalg,
    ndimage as ndimage,
    signal as signal,
    sparse as sparse,
    special as special,
)

_base.explain_missing_names(
    globals(),
    *map(vars, (fft, linalg, ndimage, signal, signal.windows, sparse, sparse.linalg, special)),
)
