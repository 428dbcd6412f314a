"""The design of filters, which is worked out on the host from their few parameters."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy

from ...numpy._base import ArrayLike, convert, ndarray, on_host
from .._base import place_of, unsupported
from ._windows import Host, Window, host_window

__all__ = ["butter", "firwin"]

_KINDS = {
    "lowpass": ("lowpass", "low", "lp", "l"),
    "highpass": ("highpass", "high", "hp", "h"),
    "bandpass": ("bandpass", "band", "pass", "bp"),
    "bandstop": ("bandstop", "stop", "bands", "bs"),
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names}


def _edges(function: str, given: ArrayLike, nyquist: float | None) -> Host:
    """Ascending frequencies, as fractions of Nyquist's unless the filter is analog."""
    edges: Host = numpy.atleast_1d(on_host(given)).astype(float) / (nyquist or 1)
    ends = numpy.concatenate([[0], edges.ravel(), [1 if nyquist else numpy.inf]])
    if edges.ndim > 1 or edges.size == 0 or not (numpy.diff(ends) > 0).all():
        raise ValueError(f"{function}: the frequencies must ascend, between 0 and fs / 2")
    return edges


def sampling_rate(function: str, fs: float) -> float:
    """The argument `fs`, once it is checked."""
    if numpy.ndim(fs) > 0 or not float(fs) > 0:
        raise ValueError(f"{function}: fs is {fs}, but must be a positive number")
    return float(fs)


def _nyquist(function: str, fs: float | None) -> float:
    return 1 if fs is None else sampling_rate(function, fs) / 2


def _analog_butterworth(order: int, kind: str, edges: Host) -> tuple[Host, Host, float]:
    """Zeros, poles and gain. The prototype's poles lie on the unit circle, in conjugate pairs."""
    poles = -numpy.exp(0.5j * numpy.pi * numpy.arange(1 - order, order, 2) / order)
    width = edges[-1] - edges[0] if edges.size == 2 else edges[0]
    passes = kind in ("lowpass", "bandpass")
    poles, gain = (width * poles, width**order) if passes else (width / poles, 1)
    zeros = numpy.zeros(0 if kind == "lowpass" else order)
    if edges.size == 1:
        return zeros, poles, gain
    spread = numpy.sqrt(poles**2 / 4 - edges.prod())
    if not passes:
        zeros = numpy.repeat([1j, -1j], order) * numpy.sqrt(edges.prod())
    return zeros, numpy.concatenate([poles / 2 + spread, poles / 2 - spread]), gain


def _take_pair(roots: list[complex], distance: Callable[[complex], float]) -> list[complex]:
    """Removes the nearest root and its partner. The list has one of each conjugate pair."""
    first = min(roots, key=distance)
    roots.remove(first)
    if first.imag:
        return [first, first.conjugate()]
    second = min((root for root in roots if not root.imag), key=distance)
    roots.remove(second)
    return [first, second]


def _sections(zeros: Host, poles: Host, gain: float) -> Host:
    """The sharpest poles go last, and each pair has the zeros that lie nearest."""

    def upper_half(roots: Host) -> list[complex]:
        roots = numpy.append(roots, [0] * (roots.size % 2))
        roots = numpy.where(abs(roots.imag) > 1e-14 * abs(roots), roots, roots.real)
        return [complex(root) for root in numpy.sort_complex(roots) if root.imag >= 0]

    zeros_left, poles_left = upper_half(zeros), upper_half(poles)

    def next_row() -> Host:
        below = _take_pair(poles_left, lambda pole: abs(1 - abs(pole)))
        above = _take_pair(zeros_left, lambda zero: abs(zero - below[0]))
        return numpy.concatenate([numpy.poly(above), numpy.poly(below)]).real

    rows = [next_row() for _ in range((poles.size + 1) // 2)] or [numpy.array([1.0, 0, 0] * 2)]
    rows[-1][:3] *= gain
    return numpy.array(rows[::-1])


def butter(
    N: int,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """A Butterworth filter, as (b, a), as "sos" or as "zpk": zeros, poles and gain."""
    place_of("butter", "btype", btype.lower(), list(_KIND_OF))
    place_of("butter", "output", output, ("ba", "sos", "zpk"))
    kind = _KIND_OF[btype.lower()]
    if abs(int(N)) != N:
        raise ValueError(f"butter: the order is {N}, but must be a whole number from 0 on")
    if analog and fs is not None:
        raise ValueError("butter: an analog filter has no fs")
    if analog and output == "sos":
        raise unsupported("butter", "analog sections")
    edges = _edges("butter", Wn, None if analog else _nyquist("butter", fs))
    if edges.size != 1 + kind.startswith("band"):
        raise ValueError(f"butter: a {kind} filter cannot have {edges.size} frequencies")
    warped = edges if analog else numpy.tan(numpy.pi / 2 * edges)
    zeros, poles, gain = _analog_butterworth(int(N), kind, warped)
    if not analog:
        gain *= (numpy.prod(1 - zeros) / numpy.prod(1 - poles)).real
        zeros = numpy.append((1 + zeros) / (1 - zeros), [-1] * (poles.size - zeros.size))
        poles = (1 + poles) / (1 - poles)
    if output == "sos":
        return convert(_sections(zeros, poles, gain))
    if output == "zpk":
        return convert(zeros), convert(poles), float(gain)
    b, a = (numpy.atleast_1d(numpy.poly(roots)).real for roots in (zeros, poles))
    return convert(gain * b), convert(a)


def _kaiser_beta(taps: int, width: float) -> float:
    """Kaiser's formulas, from the width of the transition to decibels and on to the shape."""
    decibels = 2.285 * (taps - 1) * numpy.pi * width + 7.95
    excess = max(0, decibels - 21)
    return 0.1102 * (decibels - 8.7) if decibels > 50 else 0.5842 * excess**0.4 + 0.07886 * excess


def firwin(
    numtaps: int,
    cutoff: ArrayLike,
    *,
    width: float | None = None,
    window: Window = "hamming",
    pass_zero: bool | str = True,
    scale: bool = True,
    fs: float | None = None,
) -> ndarray:
    """The taps of a windowed ideal filter, which passes and stops the bands in turn."""
    nyquist = _nyquist("firwin", fs)
    edges = _edges("firwin", cutoff, nyquist).tolist()
    place_of("firwin", "pass_zero", pass_zero, (True, False, *_KINDS))
    if isinstance(pass_zero, str):
        if pass_zero.startswith("band") != (len(edges) > 1):
            raise ValueError(f"firwin: a {pass_zero} filter cannot have {len(edges)} frequencies")
        pass_zero = pass_zero in ("lowpass", "bandstop")
    edges = [0, *edges] if pass_zero else edges
    if len(edges) % 2:
        if operator.index(numtaps) % 2 == 0:
            raise ValueError("firwin: an even number of taps cannot pass the Nyquist frequency")
        edges.append(1)
    if width is not None:
        window = ("kaiser", _kaiser_beta(numtaps, width / nyquist))
    taps = host_window("firwin", window, numtaps, False)
    times = numpy.arange(numtaps) - (numtaps - 1) / 2
    taps *= sum((-1) ** (i + 1) * edge * numpy.sinc(edge * times) for i, edge in enumerate(edges))
    if scale:
        low, high = edges[:2]
        middle = 0 if low == 0 else 1 if high == 1 else (low + high) / 2
        taps /= taps @ numpy.cos(numpy.pi * middle * times)
    return convert(taps)
