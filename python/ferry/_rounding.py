"""Python's round, with the results that NumPy gives."""

from __future__ import annotations

import math
import operator
from typing import Any

from . import _core, _dtypes
from ._core import Array


def _round_integers(x: Array, unit: int) -> Array:
    if unit // 2 > _dtypes.iinfo(x).max:
        return _core.zeros(x.device, x.dtype, x.shape)
    # Half a unit fits the type. Counting them tells both the side and, in a tie, the even multiple.
    halves, rest = divmod(x, unit // 2)
    is_up = (halves % 2 == 1) & ((rest != 0) | (halves % 4 == 3))
    return (halves // 2 + is_up) * 2 * (unit // 2)


def _round_floats(x: Array, digits: int) -> Array:
    wide = x if x.dtype.itemsize > 2 else _core.astype(x, _dtypes.float32)
    most = int(math.log10(_dtypes.finfo(wide).max))
    if digits < -most:
        return _core.where(_core.isfinite(x), x * 0, x)
    if digits < 0:
        return _core.astype(_core.round(wide / 10.0**-digits) * 10.0**-digits, x.dtype)
    # The scale comes in two parts, as tiny numbers have more digits than one can reach.
    first, second = 10.0 ** min(digits, most), 10.0 ** min(max(digits - most, 0), most)
    scaled = wide * first * second
    rounded = _core.where(_core.isfinite(scaled), _core.round(scaled) / first / second, wide)
    return _core.astype(rounded, x.dtype)


def __round__(self: Array, ndigits: int | None = None, /) -> Any:
    """Halves go to even. With no `ndigits` a 0-d array gives an int, as NumPy's scalars do."""
    if ndigits is None and self.ndim == 0:
        return round(self.item())
    digits = 0 if ndigits is None else operator.index(ndigits)
    if self.dtype.kind == "c":
        return _core.make_complex(
            _round_floats(self.real, digits), _round_floats(self.imag, digits)
        )
    if self.dtype.kind == "f":
        return _round_floats(self, digits)
    return _core.copy(self) if digits >= 0 else _round_integers(self, 10 ** min(-digits, 20))
