"""scipy.signal.windows: the common windows by their own names. They are symmetric by default."""

from __future__ import annotations

from ..._typing import DeviceLike
from ...numpy._base import ndarray
from ._windows import get_window as get_window


class _Plain:
    """A window of M points that has no parameter."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(
        self, M: int, sym: bool = True, *, xp: object = None, device: DeviceLike = None
    ) -> ndarray:
        return get_window(self.__name__, M, not sym, xp=xp, device=device)


barthann, bartlett, blackman = map(_Plain, ("barthann", "bartlett", "blackman"))
blackmanharris, bohman, boxcar = map(_Plain, ("blackmanharris", "bohman", "boxcar"))
cosine, flattop, hamming, hann = map(_Plain, ("cosine", "flattop", "hamming", "hann"))
lanczos, nuttall, parzen, triang = map(_Plain, ("lanczos", "nuttall", "parzen", "triang"))


def gaussian(
    M: int, std: float, sym: bool = True, *, xp: object = None, device: DeviceLike = None
) -> ndarray:
    """A bell whose standard deviation is `std` points."""
    return get_window(("gaussian", std), M, not sym, xp=xp, device=device)


def kaiser(
    M: int, beta: float, sym: bool = True, *, xp: object = None, device: DeviceLike = None
) -> ndarray:
    """Kaiser's window, which narrows as `beta` grows."""
    return get_window(("kaiser", beta), M, not sym, xp=xp, device=device)


def tukey(
    M: int, alpha: float = 0.5, sym: bool = True, *, xp: object = None, device: DeviceLike = None
) -> ndarray:
    """A flat top, with the share `alpha` of the points in its two cosine slopes."""
    return get_window(("tukey", alpha), M, not sym, xp=xp, device=device)
