"""Windows, which are worked out on the host from their few parameters."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy

from ..._typing import DeviceLike
from ...numpy._base import convert, ndarray
from .._base import unsupported

__all__ = ["get_window"]

Host: TypeAlias = "numpy.ndarray[Any, Any]"
Window: TypeAlias = str | float | tuple[Any, ...]


def _cosines(u: Host, terms: Sequence[float]) -> Host:
    return sum((term * numpy.cos(k * numpy.pi * u) for k, term in enumerate(terms)), 0 * u)


def _series(*terms: float) -> Callable[[Host], Host]:
    return lambda u: _cosines(u, terms)


def _tukey(u: Host, alpha: float = 0.5) -> Host:
    if alpha <= 0:
        return numpy.ones_like(u)
    return _cosines(numpy.maximum(0, 1 - (1 - abs(u)) / min(alpha, 1)), (0.5, 0.5))


def _exponential(u: Host, center: float | None = None, tau: float = 1) -> Host:
    middle = (u.size - 1) / 2 if center is None else center
    result: Host = numpy.exp(-abs(numpy.arange(u.size) - middle) / tau)
    return result


def _parzen(u: Host) -> Host:
    v = abs(u) * (1 - 1 / u.size)
    result: Host = numpy.where(v <= 0.5, 1 - 6 * v**2 * (1 - v), 2 * (1 - v) ** 3)
    return result


# Each is a function of points from -1 to 1, and of its parameters.
_SHAPES: dict[str, Callable[..., Host]] = {
    "boxcar box ones rect rectangular": _series(1),
    "hann han": _series(0.5, 0.5),
    "hamming hamm ham": _series(0.54, 0.46),
    "blackman black blk": _series(0.42, 0.5, 0.08),
    "blackmanharris blackharr bkh": _series(0.35875, 0.48829, 0.14128, 0.01168),
    "nuttall nutl nut": _series(0.3635819, 0.4891775, 0.1365995, 0.0106411),
    "flattop flat flt": _series(0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368),
    "general_cosine": _cosines,
    "general_hamming": lambda u, alpha: _cosines(u, (alpha, 1 - alpha)),
    "bartlett bart brt": lambda u: 1 - abs(u),
    "triang triangle tri": lambda u: 1 - abs(u) * (u.size - 1) / (u.size + u.size % 2),
    "barthann brthan bth": lambda u: _cosines(u, (0.62, 0.38)) - 0.24 * abs(u),
    "bohman bman bmn": lambda u: (
        (1 - abs(u)) * numpy.cos(numpy.pi * u) + numpy.sin(numpy.pi * abs(u)) / numpy.pi
    ),
    "cosine halfcosine": lambda u: numpy.cos(numpy.pi / 2 * u * (1 - 1 / u.size)),
    "lanczos sinc": numpy.sinc,
    "parzen parz par": _parzen,
    "tukey tuk": _tukey,
    "exponential poisson": _exponential,
    "kaiser ksr": lambda u, beta: numpy.i0(beta * numpy.sqrt(1 - u * u)) / numpy.i0(beta),
    "gaussian gauss gss": lambda u, std: numpy.exp(-((u * (u.size - 1) / std) ** 2) / 8),
    "general_gaussian general_gauss ggs": lambda u, power, std: numpy.exp(
        -(abs(u * (u.size - 1) / (2 * std)) ** (2 * power)) / 2
    ),
}
_BY_NAME = {name: shape for names, shape in _SHAPES.items() for name in names.split()}
_MISSING = ("chebwin", "cheb", "dpss", "taylor", "taylorwin", "kaiser_bessel_derived", "kbd")


def host_window(function: str, window: Window, count: int, periodic: bool) -> Host:
    """get_window, as a NumPy array."""
    if operator.index(count) < 1:
        raise ValueError(f"{function}: a window needs at least 1 point, not {count}")
    if not isinstance(window, tuple):
        window = (window,) if isinstance(window, str) else ("kaiser", float(window))
    name, *parameters = window
    name = str(name).replace(" ", "_")
    stem, _, ending = name.rpartition("_")
    if ending in ("periodic", "symmetric"):
        name, periodic = stem, ending == "periodic"
    if name in _MISSING:
        raise unsupported(function, f"the window {name!r}")
    if name not in _BY_NAME:
        raise ValueError(f"{function}: no window is called {name!r}")
    try:
        values = _BY_NAME[name](numpy.linspace(-1, 1, max(2, count + periodic)), *parameters)
    except TypeError:
        raise ValueError(f"{function}: the window {name!r} does not take {parameters}") from None
    return values[:count] if count > 1 else numpy.ones(1)


def get_window(
    window: Window, Nx: int, fftbins: bool = True, *, xp: object = None, device: DeviceLike = None
) -> ndarray:
    """`Nx` points of a window, by its name and parameters: periodic, or else symmetric."""
    if xp is not None:
        raise unsupported("get_window", "xp=")
    return convert(host_window("get_window", window, Nx, bool(fftbins)), None, device)
