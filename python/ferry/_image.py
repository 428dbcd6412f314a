"""Operations on images that SciPy has no name for. The others are in ferry.scipy.ndimage."""

from __future__ import annotations

from typing import Literal

from . import _core
from ._core import Array
from ._options import choice
from ._typing import DTypeLike, Operand, Shape

_METHODS = ("linear", "nearest", "nearest-exact", "cubic", "area")


def resize_image(
    x: Operand,
    /,
    shape: Shape,
    method: Literal["linear", "nearest", "nearest-exact", "cubic", "area"] = "linear",
    *,
    channels_last: bool = False,
    align_corners: bool = False,
    dtype: DTypeLike = None,
) -> Array:
    """`x` with 1 to 3 new lengths for its last axes, or for those before its channels.

    The methods are OpenCV's, and the height comes before the width. Integers round and saturate.
    """
    code = choice("resize_image: method", method, _METHODS)
    return _core.resize_image(x, shape, code, channels_last, align_corners, dtype)
