"""Short-time transforms, and estimates of spectra from them."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy

from ... import _core
from ..._core import Array
from ...numpy._base import (
    FLOAT32,
    ArrayLike,
    DType,
    as_dtype,
    convert,
    convert_all,
    core,
    implied,
    ndarray,
    on_host,
    one_axis,
    wrap,
)
from ...numpy._differences import unwrap
from ...numpy._padding import pad
from ...numpy._quantiles import median
from ...numpy.lib.stride_tricks import sliding_window_view
from .._base import place_of
from . import _filtering
from ._design import sampling_rate
from ._windows import Host, Window, host_window

__all__ = ["csd", "istft", "periodogram", "spectrogram", "stft", "welch"]

_Taper: TypeAlias = Window | ArrayLike
_Detrend: TypeAlias = str | bool | Callable[[ndarray], ndarray] | None


@dataclass
class _Frames:
    """How a signal is cut up. A window that was named or given on the host stays there."""

    window: ndarray | Host
    hop: int
    points: int
    two_sided: bool
    fs: float

    def scale(self, is_density: bool) -> ndarray | float:
        """What amplitudes are divided by."""
        window: Any = self.window
        square: ndarray | float = (
            self.fs * (window * window.conj()).sum().real if is_density else abs(window.sum()) ** 2
        )
        return square**0.5

    def frequencies(self, x: ndarray) -> ndarray:
        function = _core.fftfreq if self.two_sided else _core.rfftfreq
        return wrap(function(_core.device_of(x), as_dtype(None, x), self.points, 1 / self.fs))

    def times(self, spectra: ndarray, first: float) -> ndarray:
        return (_steps(spectra, spectra.shape[-2]) * self.hop + first) / self.fs


def _steps(x: ndarray, count: int) -> ndarray:
    return wrap(_core.arange(_core.device_of(x), as_dtype(None, x), 0, count, 1))


def _frames(
    function: str,
    window: _Taper,
    sizes: tuple[int | None, int | None, int | None],
    fs: float,
    length: int | None,
    two_sided: bool,
    overlap_share: int = 2,
) -> _Frames:
    """`sizes` are nperseg, noverlap and nfft, and `length` that of the signal, if there is one."""
    count, overlap, points = (None if each is None else int(each) for each in sizes)
    taper: ndarray | Host
    if isinstance(window, str | tuple):
        count = 256 if count is None else count
        if length is not None and count > length:
            warnings.warn(f"{function}: nperseg is cut from {count} to {length}", stacklevel=3)
            count = length
        taper = host_window(function, window, count, True)
    else:
        taper = convert(window) if isinstance(window, Array) else on_host(window)
        count = taper.size if count is None else count
    if taper.shape != (count,) or not 0 < count <= (length or count):
        raise ValueError(
            f"{function}: a window of shape {taper.shape} does not suit nperseg={count}"
            + (f" and {length} samples" if length else "")
        )
    overlap = count // overlap_share if overlap is None else overlap
    points = count if points is None else points
    if not overlap < count <= points:
        raise ValueError(
            f"{function}: noverlap < nperseg <= nfft does not hold for {overlap}, {count}, {points}"
        )
    return _Frames(taper, count - overlap, points, two_sided, sampling_rate(function, fs))


def _precision(*arrays: ndarray) -> DType:
    dtype = numpy.result_type(FLOAT32, *(x.dtype for x in arrays))
    return implied(numpy.finfo(dtype).dtype, arrays[0])


def _in_precision(x: ndarray, real: DType) -> ndarray:
    return x.astype(numpy.promote_types(real, "c8") if x.dtype.kind == "c" else real, copy=False)


def _samples_last(x: ndarray, axis: int, real: DType) -> ndarray:
    return _in_precision(core.moveaxis(x, one_axis(int(axis), x.ndim), -1), real)


def _is_two_sided(function: str, x: ndarray, return_onesided: bool) -> bool:
    if return_onesided and x.dtype.kind == "c":
        warnings.warn(f"{function}: complex input gives both sides of the spectrum", stacklevel=3)
    return not return_onesided or x.dtype.kind == "c"


def _spectra(
    x: ndarray, frames: _Frames, scale: ndarray | float, detrend: _Detrend, axis: int
) -> ndarray:
    """As (..., frames, frequencies). A function that detrends gets the samples along `axis`."""
    window = _in_precision(convert(frames.window / scale, None, x), x.real.dtype)
    if not detrend:
        return core.stft(x, window, frames.hop, frames.points, frames.two_sided)
    pieces = sliding_window_view(x, window.size, -1)[..., :: frames.hop, :]
    if callable(detrend):
        pieces = core.moveaxis(convert(detrend(core.moveaxis(pieces, -1, axis)), None, x), axis, -1)
    else:
        pieces = _filtering.detrend(pieces, -1, str(detrend))
    return core.stft(pieces, window, 1, frames.points, frames.two_sided)[..., 0, :]


def _powers(spectra: ndarray) -> ndarray:
    return spectra.real * spectra.real + spectra.imag * spectra.imag


def _folded(powers: ndarray, frames: _Frames) -> ndarray:
    """With those of the negative frequencies added, if they are left out."""
    if frames.two_sided:
        return powers
    bins = wrap(_core.arange_int(_core.device_of(powers), None, 0, powers.shape[-1], 1))
    return core.where((bins > 0) & (2 * bins < frames.points), 2 * powers, powers)


def _by_time(spectra: ndarray, axis: int) -> ndarray:
    """With the frequencies where the samples were, and the frames last."""
    return core.moveaxis(spectra, -1, one_axis(int(axis), spectra.ndim - 1))


def _nothing(x: ndarray) -> ndarray:
    return wrap(_core.zeros(_core.device_of(x), as_dtype(None, x), x.shape))


def stft(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Taper = "hann_periodic",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: _Detrend = False,
    return_onesided: bool = True,
    boundary: str | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: str = "spectrum",
) -> tuple[ndarray, ndarray, ndarray]:
    """The frequencies, the times, and the transform of each windowed frame."""
    is_density = place_of("stft", "scaling", scaling, ("spectrum", "psd")) == 1
    place_of("stft", "boundary", boundary, ("zeros", "even", "odd", "constant", None))
    given = convert(x)
    if given.size == 0:
        return _nothing(given), _nothing(given), _nothing(given)
    signal = _samples_last(given, axis, _precision(given))
    two_sided = _is_two_sided("stft", signal, return_onesided)
    frames = _frames("stft", window, (nperseg, noverlap, nfft), fs, signal.shape[-1], two_sided)
    count = frames.window.size
    edge = count // 2 if boundary else 0
    extra = -(signal.shape[-1] + 2 * edge - count) % frames.hop % count if padded else 0
    if boundary and boundary != "zeros":
        signal, edge = _filtering.extended(signal, boundary, edge, signal.ndim - 1), 0
    if edge or extra:
        signal = pad(signal, [(0, 0)] * (signal.ndim - 1) + [(edge, edge + extra)])
    spectra = _spectra(signal, frames, frames.scale(is_density), detrend, axis)
    times = frames.times(spectra, 0 if boundary else count / 2)
    return frames.frequencies(signal), times, _by_time(spectra, axis)


def _is_invertible(frames: _Frames, count: int, edge: int) -> bool:
    """Whether the window covers every sample but those at the edges. A few frames show it."""
    squares = on_host(frames.window) ** 2
    count = min(count, 2 * (squares.size // frames.hop + 1))
    norms = numpy.zeros((count - 1) * frames.hop + squares.size)
    for start in range(0, count * frames.hop, frames.hop):
        norms[start : start + squares.size] += squares
    return bool((norms[edge : norms.size - edge] > 1e-10).all())


def istft(
    Zxx: ArrayLike,
    fs: float = 1.0,
    window: _Taper = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: str = "spectrum",
) -> tuple[ndarray, ndarray]:
    """The times and the samples of the signal whose stft is nearest to `Zxx`."""
    is_density = place_of("istft", "scaling", scaling, ("spectrum", "psd")) == 1
    given = convert(Zxx)
    if given.ndim < 2:
        raise ValueError(f"istft: shape {given.shape} lacks axes for frequencies and times")
    real = _precision(given)
    spectra = _in_precision(core.moveaxis(given, (time_axis, freq_axis), (-2, -1)), real)
    whole = 2 * (spectra.shape[-1] - 1) if input_onesided else spectra.shape[-1]
    count = whole if nperseg is None else int(nperseg)
    if nfft is None:
        nfft = count if input_onesided and count == whole + 1 else whole
    frames = _frames("istft", window, (count, noverlap, nfft), fs, None, not input_onesided)
    taper = _in_precision(convert(frames.window, None, given), real)
    x = core.istft(spectra, taper, frames.hop, frames.points, frames.two_sided)
    edge = count // 2 if boundary else 0
    if not _core.is_recording() and not _is_invertible(frames, spectra.shape[-2], edge):
        warnings.warn("istft: the windows leave samples uncovered (NOLA fails)", stacklevel=2)
    x = x[..., edge : x.shape[-1] - edge] * convert(frames.scale(is_density), real, x)
    time_axis, freq_axis = time_axis % given.ndim, freq_axis % given.ndim
    x = core.moveaxis(x, -1, time_axis - (freq_axis < time_axis))
    return _steps(x, len(x)) / frames.fs, x


def spectrogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Taper = ("tukey_periodic", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    mode: str = "psd",
) -> tuple[ndarray, ndarray, ndarray]:
    """The frequencies, the times, and the power of each frame, or what else `mode` names."""
    place_of("spectrogram", "mode", mode, ("psd", "complex", "magnitude", "angle", "phase"))
    is_density = place_of("spectrogram", "scaling", scaling, ("spectrum", "density")) == 1
    given = convert(x)
    if given.size == 0:
        return _nothing(given), _nothing(given), _nothing(given)
    signal = _samples_last(given, axis, _precision(given))
    two_sided = _is_two_sided("spectrogram", signal, return_onesided)
    sizes = nperseg, noverlap, nfft
    frames = _frames("spectrogram", window, sizes, fs, signal.shape[-1], two_sided, 8)
    result = _spectra(signal, frames, frames.scale(is_density), detrend, axis)
    if mode == "psd":
        result = _folded(_powers(result), frames)
    elif mode != "complex":
        result = abs(result) if mode == "magnitude" else core.atan2(result.imag, result.real)
    if mode == "phase":
        result = unwrap(result, axis=-1)
    times = frames.times(result, frames.window.size / 2)
    return frames.frequencies(signal), times, _by_time(result, axis)


def _median_power(powers: ndarray) -> ndarray:
    """Over the frames, divided by what the median of that many is for noise of mean 1."""
    if powers.dtype.kind == "c":
        return core.make_complex(_median_power(powers.real), _median_power(powers.imag))
    terms = numpy.arange((powers.shape[-2] - 1) // 2 * 2 + 1)
    return median(powers, -2) / float(((-1.0) ** terms / (terms + 1)).sum())


def csd(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: _Taper = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> tuple[ndarray, ndarray]:
    """The frequencies, and the average over frames of conj(X) * Y."""
    name = "welch" if y is x else "csd"
    is_density = place_of(name, "scaling", scaling, ("spectrum", "density")) == 1
    place_of(name, "average", average, ("mean", "median"))
    given = convert_all(x) if y is x else convert_all(x, y)
    for each in given:
        if each.size == 0:
            return _nothing(each), _nothing(each)
    signals = [_samples_last(each, axis, _precision(*given)) for each in given]
    length = max(each.shape[-1] for each in signals)
    two_sided = not return_onesided or any(each.dtype.kind == "c" for each in signals)
    frames = _frames(name, window, (nperseg, noverlap, nfft), fs, length, two_sided)
    spectra = []
    for each in signals:
        widths = [(0, 0)] * (each.ndim - 1) + [(0, length - each.shape[-1])]
        whole = each if each.shape[-1] == length else pad(each, widths)
        spectra.append(_spectra(whole, frames, frames.scale(is_density), detrend, -1))
    powers = _powers(spectra[0]) if y is x else spectra[0].conj() * spectra[1]
    result = _folded(powers.mean(-2) if average == "mean" else _median_power(powers), frames)
    return frames.frequencies(result), core.moveaxis(result, -1, int(axis))


def welch(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Taper = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> tuple[ndarray, ndarray]:
    """The frequencies, and the average power over overlapping frames."""
    sizes = nperseg, noverlap, nfft
    return csd(x, x, fs, window, *sizes, detrend, return_onesided, scaling, axis, average)


def periodogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Taper | None = "boxcar",
    nfft: int | None = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
) -> tuple[ndarray, ndarray]:
    """The frequencies, and the power of the whole signal, or of its first `nfft` samples."""
    signal = convert(x)
    along = one_axis(axis, signal.ndim)
    if nfft is not None:
        signal = signal[(*[slice(None)] * along, slice(operator.index(nfft)))]
    taper = "boxcar" if window is None else window
    count = signal.shape[along]
    return welch(signal, fs, taper, count, 0, nfft, detrend, return_onesided, scaling, axis)
