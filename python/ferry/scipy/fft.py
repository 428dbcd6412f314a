"""scipy.fft. No input is overwritten, and the device chooses its own number of workers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .._typing import DeviceLike
from ..fft import Norm
from ..numpy import fft as _numpy_fft
from ..numpy._base import FLOAT32, ArrayLike, cast_to, convert, core, inexact, ndarray, one_axis
from ..numpy._products import conjugated
from ..numpy.fft import fftshift, ifftshift
from . import _cosines
from ._base import unsupported

__all__ = [
    "dct", "dctn", "dst", "dstn", "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "hfft2",
    "hfftn", "idct", "idctn", "idst", "idstn", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft",
    "ihfft2", "ihfftn", "irfft", "irfft2", "irfftn", "next_fast_len", "prev_fast_len", "rfft",
    "rfft2", "rfftfreq", "rfftn",
]  # fmt: skip

_Several: TypeAlias = int | Sequence[int] | None
_Transform: TypeAlias = Callable[..., ndarray]
_OPPOSITE: dict[str | None, Norm] = {
    None: "forward",
    "backward": "forward",
    "ortho": "ortho",
    "forward": "backward",
}


def _signal(name: str, x: ArrayLike, norm: Norm | None, workers: Any, plan: object) -> ndarray:
    if plan is not None:
        raise unsupported(name, "a plan")
    if workers is not None and operator.index(workers) == 0:
        raise ValueError(f"{name}: workers must not be 0")
    if norm not in _OPPOSITE:
        raise ValueError(f"{name}: norm must be 'backward', 'ortho' or 'forward', not {norm!r}")
    signal = inexact(convert(x))
    return cast_to(signal, FLOAT32) if signal.dtype.itemsize == 2 else signal


def _listed(values: Any) -> list[int] | None:
    if values is None:
        return None
    return [operator.index(each) for each in (values if hasattr(values, "__iter__") else [values])]


def _places(name: str, x: ndarray, s: _Several, axes: _Several) -> tuple[Any, list[int]]:
    """The lengths or None, and the axes."""
    lengths, listed = _listed(s), _listed(axes)
    if listed is None:
        listed = list(range(-(x.ndim if lengths is None else len(lengths)), 0))
    places = [one_axis(axis, x.ndim) for axis in listed]
    if len(set(places)) < len(places):
        raise ValueError(f"{name}: an axis is named twice in {axes}")
    if lengths is not None and len(lengths) != len(places):
        raise ValueError(f"{name}: there are {len(lengths)} lengths for {len(places)} axes")
    return lengths, places


def _named(name: str, summary: str | None, transform: _Transform) -> _Transform:
    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = summary
    return transform


def _along_one(function: _Transform) -> _Transform:
    def transform(
        x: ArrayLike,
        n: int | None = None,
        axis: int = -1,
        norm: Norm | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
    ) -> ndarray:
        return function(_signal(function.__name__, x, norm, workers, plan), n, axis, norm)

    return _named(function.__name__, function.__doc__, transform)


def _along_several(name: str, function: _Transform) -> _Transform:
    default = (-2, -1) if name.endswith("2") else None

    def transform(
        x: ArrayLike,
        s: _Several = None,
        axes: _Several = default,
        norm: Norm | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
    ) -> ndarray:
        signal = _signal(name, x, norm, workers, plan)
        lengths, places = _places(name, signal, s, axes)
        if places:
            return function(signal, lengths, places, norm)
        if not name.startswith(("fft", "ifft")):
            raise ValueError(f"{name}: it needs an axis")
        return core.copy(signal)

    return _named(name, function.__doc__, transform)


def _hfftn(x: ndarray, s: Any, axes: Any, norm: Norm | None) -> ndarray:
    """The real frequencies of a Hermitian signal, from half of the last axis listed."""
    return _numpy_fft.irfftn(conjugated(x), s, axes, _OPPOSITE[norm])


def _ihfftn(x: ndarray, s: Any, axes: Any, norm: Norm | None) -> ndarray:
    """The inverse of hfftn."""
    return core.conj(_numpy_fft.rfftn(x, s, axes, _OPPOSITE[norm]))


fft = _along_one(_numpy_fft.fft)
ifft = _along_one(_numpy_fft.ifft)
rfft = _along_one(_numpy_fft.rfft)
irfft = _along_one(_numpy_fft.irfft)
hfft = _along_one(_numpy_fft.hfft)
ihfft = _along_one(_numpy_fft.ihfft)
fftn, fft2 = (_along_several("fft" + end, _numpy_fft.fftn) for end in "n2")
ifftn, ifft2 = (_along_several("ifft" + end, _numpy_fft.ifftn) for end in "n2")
rfftn, rfft2 = (_along_several("rfft" + end, _numpy_fft.rfftn) for end in "n2")
irfftn, irfft2 = (_along_several("irfft" + end, _numpy_fft.irfftn) for end in "n2")
hfftn, hfft2 = (_along_several("hfft" + end, _hfftn) for end in "n2")
ihfftn, ihfft2 = (_along_several("ihfft" + end, _ihfftn) for end in "n2")


def _trigonometric(name: str, summary: str) -> tuple[_Transform, _Transform]:
    """The transform along one axis, and along several."""

    def step(x: ndarray, type: int, n: int | None, axis: int, norm: Any, even: Any) -> ndarray:
        if type not in (1, 2, 3, 4):
            raise ValueError(f"{name}: type must be 1, 2, 3 or 4, not {type!r}")
        if name.startswith("i"):
            type, norm = {2: 3, 3: 2}.get(type, type), _OPPOSITE[norm]
        rows = core.moveaxis(x, axis, -1)
        n = rows.shape[-1] if n is None else operator.index(n)
        is_sine = name.endswith("st")
        if n < (2 if type == 1 and not is_sine else 1):
            raise ValueError(f"{name}: {n} points are too few for type {type}")
        even = norm == "ortho" if even is None else even
        period = 2 * (n + (type == 1) * (1 if is_sine else -1))
        scale = {"ortho": 1 / math.sqrt(period), "forward": 1 / period}.get(norm, 1)
        result = _cosines.transform(_cosines.resized(rows, n), type, is_sine, scale, even)
        return core.moveaxis(result, -1, axis)

    def one(
        x: ArrayLike,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> ndarray:
        signal = _signal(name, x, norm, workers, None)
        return step(signal, type, n, one_axis(axis, signal.ndim), norm, orthogonalize)

    def several(
        x: ArrayLike,
        type: int = 2,
        s: _Several = None,
        axes: _Several = None,
        norm: Norm | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> ndarray:
        signal = _signal(name + "n", x, norm, workers, None)
        lengths, places = _places(name + "n", signal, s, axes)
        for n, axis in zip(lengths or [-1] * len(places), places, strict=True):
            signal = step(signal, type, None if n == -1 else n, axis, norm, orthogonalize)
        return signal if places else core.copy(signal)

    return _named(name, summary, one), _named(name + "n", f"{name} along several axes.", several)


dct, dctn = _trigonometric("dct", "The discrete cosine transform of type 1, 2, 3 or 4.")
idct, idctn = _trigonometric("idct", "The inverse of dct.")
dst, dstn = _trigonometric("dst", "The discrete sine transform of type 1, 2, 3 or 4.")
idst, idstn = _trigonometric("idst", "The inverse of dst.")


def _check_namespace(name: str, xp: Any) -> None:
    if xp is not None and not xp.__name__.startswith("ferry"):
        raise unsupported(name, f"the arrays of {xp.__name__}")


def fftfreq(n: int, d: ArrayLike = 1.0, *, xp: Any = None, device: DeviceLike = None) -> ndarray:
    """The frequency of each element of fft, for `n` samples that lie `d` apart."""
    _check_namespace("fftfreq", xp)
    return _numpy_fft.fftfreq(n, d, device)


def rfftfreq(n: int, d: ArrayLike = 1.0, *, xp: Any = None, device: DeviceLike = None) -> ndarray:
    """The frequency of each element of rfft, for `n` samples that lie `d` apart."""
    _check_namespace("rfftfreq", xp)
    return _numpy_fft.rfftfreq(n, d, device)


def _odd_products(name: str, target: int, real: bool) -> list[int]:
    """The products of small odd primes that are at most twice the target."""
    if not 0 <= target < 2**62:
        raise ValueError(f"{name}: the target must lie from 0 to 2**62, not {target}")
    products = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for product in products:  # It grows meanwhile.
            if product * prime <= 2 * target:
                products.append(product * prime)
    return products


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` up with no prime factor above 11, or above 5 if `real`."""
    n = operator.index(target)
    odd = _odd_products("next_fast_len", n, real)
    return min(each << ((n - 1) // each).bit_length() for each in odd) if n else 0


def prev_fast_len(target: int, real: bool = False) -> int:
    """The greatest such length from `target` down."""
    n = operator.index(target)
    odd = _odd_products("prev_fast_len", n, real)
    return max((each << (n // each).bit_length() - 1 for each in odd if each <= n), default=0)
