"""Discrete Fourier transforms: the Array API's `fft` extension.

`norm` names the direction that is divided by the number of points; "ortho" divides both by its
square root.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Literal

from . import _core
from ._core import Array
from ._typing import DeviceLike, DTypeLike

__all__ = [
    "fft",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfftn",
    "provider",
    "rfft",
    "rfftfreq",
    "rfftn",
]

Norm = Literal["backward", "ortho", "forward"]
_NORMS = ("backward", "ortho", "forward")
_WHOLE = -1


def _norm(norm: Norm) -> int:
    if norm not in _NORMS:
        raise ValueError(f"norm is 'backward', 'ortho' or 'forward', not {norm!r}")
    return _NORMS.index(norm)


def _points(n: int | None) -> int:
    if n is not None and operator.index(n) < 1:
        raise ValueError(f"a transform needs at least 1 point, not {n}")
    return _WHOLE if n is None else n


def _lengths(s: Sequence[int] | None) -> Sequence[int]:
    return () if s is None else s


def fft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The transform of `n` points along an axis, which is cut or padded with zeros to suit."""
    return _core.fft(x, _points(n), axis, _norm(norm))


def ifft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `fft`."""
    return _core.ifft(x, _points(n), axis, _norm(norm))


def rfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The first `n // 2 + 1` elements of the transform of reals."""
    return _core.rfft(x, _points(n), axis, _norm(norm))


def irfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `rfft`: `n` reals, by default `2 * (m - 1)` from `m` elements."""
    return _core.irfft(x, _points(n), axis, _norm(norm))


def hfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The `n` real frequencies of a Hermitian signal, from its first half."""
    return _core.hfft(x, _points(n), axis, _norm(norm))


def ihfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `hfft`."""
    return _core.ihfft(x, _points(n), axis, _norm(norm))


def fftn(
    x: Array,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm = "backward",
) -> Array:
    """The transform along several axes, all by default. `s` has the `n` of each, or -1."""
    return _core.fftn(x, _lengths(s), axes, _norm(norm))


def ifftn(
    x: Array,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm = "backward",
) -> Array:
    """The inverse of `fftn`."""
    return _core.ifftn(x, _lengths(s), axes, _norm(norm))


def rfftn(
    x: Array,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm = "backward",
) -> Array:
    """`fftn` of reals, keeping half of the last axis listed."""
    return _core.rfftn(x, _lengths(s), axes, _norm(norm))


def irfftn(
    x: Array,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm = "backward",
) -> Array:
    """The inverse of `rfftn`. `s` has the lengths of the result."""
    return _core.irfftn(x, _lengths(s), axes, _norm(norm))


def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> Array:
    """The frequency of each element of `fft`, for `n` samples that lie `d` apart."""
    return _core.fftfreq(device, dtype, n, d)


def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> Array:
    """The frequency of each element of `rfft`, for `n` samples that lie `d` apart."""
    return _core.rfftfreq(device, dtype, n, d)


def fftshift(x: Array, /, *, axes: int | Sequence[int] | None = None) -> Array:
    """Rolls frequency 0 to the middle of each of the axes, all by default."""
    return _core.fftshift(x, axes)


def ifftshift(x: Array, /, *, axes: int | Sequence[int] | None = None) -> Array:
    """The inverse of `fftshift`."""
    return _core.ifftshift(x, axes)


def provider(device: DeviceLike = None) -> str:
    """What the device's large transforms are offered to: "cuFFT", "VkFFT" or "built-in"."""
    return _core.fft_provider(device)
