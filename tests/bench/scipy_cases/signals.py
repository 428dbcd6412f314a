"""Convolution, recursive filters and spectra."""

from scipy.signal import butter
from sweep_cases import wide

from . import ScipyCase

SAMPLES = (4 * 1024 * 1024,)
SECTIONS = butter(8, 0.2, output="sos")
ABOVE, BELOW = butter(4, 0.2)


def with_taps(count: int) -> ScipyCase:
    def convolved(xp, x, taps):
        return xp.signal.convolve(x, taps, "same")

    return ScipyCase(convolved, lambda size: [(size,), (count,)], "f8", SAMPLES)


def cases() -> dict[str, ScipyCase]:
    def one_line(size):
        return [(size,)]

    return {
        "convolve, 31 taps": with_taps(31),
        "convolve, 4,001 taps": with_taps(4001),
        "lfilter, one channel": ScipyCase(
            lambda xp, x: xp.signal.lfilter(ABOVE, BELOW, x), one_line, "f8", SAMPLES
        ),
        "sosfilt, channels first": ScipyCase(
            lambda xp, x: xp.signal.sosfilt(SECTIONS, x), wide(2048), "f8", SAMPLES
        ),
        "sosfilt, 64 channels last": ScipyCase(
            lambda xp, x: xp.signal.sosfilt(SECTIONS, x, 0), wide(64), "f8", SAMPLES
        ),
        "spectrogram": ScipyCase(
            lambda xp, x: xp.signal.spectrogram(x, nperseg=512)[2], one_line, "f4", SAMPLES
        ),
    }
