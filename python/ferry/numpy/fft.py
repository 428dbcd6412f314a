"""numpy.fft. `norm` names the direction that is divided by the number of points."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from .._typing import Axes, DeviceLike
from ..fft import Norm, _norm, _points
from ._base import (
    ArrayLike,
    as_dtype,
    cast_to,
    convert,
    core,
    inexact,
    ndarray,
    one_axis,
    store,
    wrap,
)

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

_Lengths = Sequence[int] | None
_Out = ndarray | None


def _scaling(norm: Norm | None) -> int:
    return _norm("backward" if norm is None else norm)


def _along_one(name: str, summary: str) -> Callable[..., ndarray]:
    function = getattr(core, name)

    def transform(
        a: ArrayLike,
        n: int | None = None,
        axis: int = -1,
        norm: Norm | None = None,
        out: _Out = None,
    ) -> ndarray:
        x = inexact(convert(a))
        result = function(x, _points(n), one_axis(axis, x.ndim), _scaling(norm))
        # NumPy's real results keep even half precision.
        return store(result if result.dtype.kind == "c" else cast_to(result, x.real.dtype), out)

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = summary
    return transform


fft = _along_one("fft", "The transform of `n` points along an axis, cut or padded to suit.")
ifft = _along_one("ifft", "The inverse of fft.")
rfft = _along_one("rfft", "The first n // 2 + 1 elements of the transform of reals.")
irfft = _along_one("irfft", "The inverse of rfft: `n` reals, or 2 * (m - 1) from m elements.")
hfft = _along_one("hfft", "The `n` real frequencies of a Hermitian signal, from its first half.")
ihfft = _along_one("ihfft", "The inverse of hfft.")


def _steps(x: ndarray, s: _Lengths, axes: _Lengths, to_reals: bool) -> list[tuple[int, int]]:
    """The number of points and the axis of each transform."""
    if axes is None:
        axes = range(x.ndim) if s is None else range(-len(s), 0)
    places = [one_axis(axis, x.ndim) for axis in axes]
    if s is None:
        s = [x.shape[axis] for axis in places]
        if to_reals and s:
            s[-1] = 2 * max(s[-1] - 1, 0)
    if len(s) != len(places):
        raise ValueError(f"fft: there are {len(s)} lengths for {len(places)} axes")
    return [(x.shape[axis] if n == -1 else n, axis) for n, axis in zip(s, places, strict=True)]


def _along_several(
    name: str, default: _Lengths, last: Callable[..., ndarray], summary: str
) -> Callable[..., ndarray]:
    together = getattr(core, last.__name__ + "n")
    others = ifft if name.startswith("i") else fft

    def transform(
        a: ArrayLike,
        s: _Lengths = None,
        axes: _Lengths = default,
        norm: Norm | None = None,
        out: _Out = None,
    ) -> ndarray:
        x = convert(a)
        steps = _steps(x, s, axes, last is irfft)
        if not steps and last is not others:
            raise IndexError(f"{name}: it needs an axis")
        if len({axis for _, axis in steps}) == len(steps) > 1:
            lengths, places = [_points(n) for n, _ in steps], [axis for _, axis in steps]
            return store(together(inexact(x), lengths, places, _scaling(norm)), out)
        # The library takes an axis only once. Reals come first or last.
        for i, (n, axis) in list(enumerate(steps))[:: 1 if last is irfft else -1]:
            x = (last if i == len(steps) - 1 else others)(x, n, axis, norm)
        return store(x, out)

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = summary
    return transform


fftn = _along_several("fftn", None, fft, "The transform along several axes, of `s` points each.")
ifftn = _along_several("ifftn", None, ifft, "The inverse of fftn.")
rfftn = _along_several("rfftn", None, rfft, "fftn of reals, keeping half of the last axis listed.")
irfftn = _along_several("irfftn", None, irfft, "The inverse of rfftn, with a result of shape `s`.")
fft2 = _along_several("fft2", (-2, -1), fft, "fftn, by default of the last two axes.")
ifft2 = _along_several("ifft2", (-2, -1), ifft, "The inverse of fft2.")
rfft2 = _along_several("rfft2", (-2, -1), rfft, "rfftn, by default of the last two axes.")
irfft2 = _along_several("irfft2", (-2, -1), irfft, "The inverse of rfft2.")


def _frequencies(name: str, n: int, d: ArrayLike, device: DeviceLike) -> ndarray:
    if not hasattr(n, "__index__"):
        raise ValueError(f"{name}: n must be an integer, not {n!r}")
    function = getattr(core, name)
    if isinstance(d, int | float):
        if n * d == 0:
            raise ZeroDivisionError(f"{name}: the samples span no time")
        return wrap(function(device, as_dtype(None, device), n, d))
    spacing = convert(d, None, device)
    return wrap(function(spacing.device, as_dtype(None, spacing), n, 1)) / spacing


def fftfreq(n: int, d: ArrayLike = 1.0, device: DeviceLike = None) -> ndarray:
    """The frequency of each element of fft, for `n` samples that lie `d` apart."""
    return _frequencies("fftfreq", n, d, device)


def rfftfreq(n: int, d: ArrayLike = 1.0, device: DeviceLike = None) -> ndarray:
    """The frequency of each element of rfft, for `n` samples that lie `d` apart."""
    return _frequencies("rfftfreq", n, d, device)


def _shifted(value: ArrayLike, axes: Axes, direction: int) -> ndarray:
    x = convert(value)
    if axes is None:
        axes = range(x.ndim)
    listed = [operator.index(axes)] if hasattr(axes, "__index__") else axes
    places = [one_axis(axis, x.ndim) for axis in listed]
    shifts = [direction * (length // 2) * places.count(i) for i, length in enumerate(x.shape)]
    return core.roll(x, shifts, range(x.ndim)) if x.ndim else core.copy(x)


def fftshift(x: ArrayLike, axes: Axes = None) -> ndarray:
    """Rolls frequency 0 to the middle of each of the axes, all by default."""
    return _shifted(x, axes, 1)


def ifftshift(x: ArrayLike, axes: Axes = None) -> ndarray:
    """The inverse of fftshift."""
    return _shifted(x, axes, -1)
