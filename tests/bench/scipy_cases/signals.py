"""Convolution, recursive filters and spectra."""

from sweep_cases import Array, Shapes, vectors, wide

from . import ScipyCase

SAMPLES = (4 * 1024 * 1024,)


def with_taps(count: int) -> ScipyCase:
    def convolved(xp: Array, x: Array, taps: Array) -> Array:
        return xp.signal.convolve(x, taps, "same")

    return ScipyCase(convolved, lambda size: [(size,), (count,)], "f8", SAMPLES)


def in_sections(shapes: Shapes, axis: int) -> ScipyCase:
    return ScipyCase(
        lambda xp, sections, x: xp.signal.sosfilt(sections, x, axis),
        shapes,
        "f8",
        SAMPLES,
        prepare=lambda xp, x: (xp.signal.butter(8, 0.2, output="sos"), x),
    )


def cases() -> dict[str, ScipyCase]:
    return {
        "convolve, 31 taps": with_taps(31),
        "convolve, 4,001 taps": with_taps(4001),
        "lfilter, one channel": ScipyCase(
            lambda xp, b, a, x: xp.signal.lfilter(b, a, x),
            vectors(1),
            "f8",
            SAMPLES,
            prepare=lambda xp, x: (*xp.signal.butter(4, 0.2), x),
        ),
        "sosfilt, channels first": in_sections(wide(2048), -1),
        "sosfilt, 64 channels last": in_sections(wide(64), 0),
        "spectrogram": ScipyCase(
            lambda xp, x: xp.signal.spectrogram(x, nperseg=512)[2], vectors(1), "f4", SAMPLES
        ),
    }
