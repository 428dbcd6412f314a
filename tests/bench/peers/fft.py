"""Fourier transforms along the last axis."""

import importlib
from typing import Any

from libraries import Array, peer

WITH_FFT = ("NumPy", "PyTorch", "CuPy")


def with_scipy(library: Any, x: Array) -> tuple[Any, Array]:
    return importlib.import_module("scipy.fft"), x


@peer("fft", *WITH_FFT)
@peer("fft_prime", *WITH_FFT)
def fft(library: Any, x: Array) -> Array:
    return library.xp.fft.fft(x)


@peer("fft", "SciPy", prepare=with_scipy)
@peer("fft_prime", "SciPy", prepare=with_scipy)
def scipy_fft(library: Any, module: Any, x: Array) -> Array:
    return module.fft(x, workers=-1)


@peer("fft_real", *WITH_FFT)
def rfft(library: Any, x: Array) -> Array:
    return library.xp.fft.rfft(x)


@peer("fft_real", "SciPy", prepare=with_scipy)
def scipy_rfft(library: Any, module: Any, x: Array) -> Array:
    return module.rfft(x, workers=-1)
