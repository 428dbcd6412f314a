"""Cosine and sine transforms along the last axis, each through one Fourier transform."""

from __future__ import annotations

import math

from .. import numpy as xp
from ..numpy._base import core, ndarray


def resized(x: ndarray, n: int) -> ndarray:
    """`x` cut or padded with zeros to `n` points."""
    return x[..., :n] if n <= x.shape[-1] else _padded(x, 0, n - x.shape[-1])


def _padded(x: ndarray, before: int, after: int) -> ndarray:
    none = [0] * (x.ndim - 1)
    return core.pad_constant(x, [*none, before], [*none, after], 0)


def _positions(x: ndarray, count: int) -> ndarray:
    return xp.arange(count, device=x.device)


def _turns(x: ndarray, count: int, step: float, start: float = 0) -> ndarray:
    """exp(1j * (start + step * k)) for k below `count`, in the precision of `x`."""
    angles = core.astype(_positions(x, count), x.dtype) * step + start
    return core.make_complex(core.cos(angles), core.sin(angles))


def _alternated(x: ndarray) -> ndarray:
    return core.where(_positions(x, x.shape[-1]) & 1, -x, x)


def _with_ends_scaled(x: ndarray, factor: float, also_last: bool) -> ndarray:
    k = _positions(x, x.shape[-1])
    return core.where((k == 0) | (k == (x.shape[-1] - 1) * also_last), x * factor, x)


def _interleaved(even: ndarray, odd: ndarray) -> ndarray:
    shape = (*even.shape[:-1], even.shape[-1] + odd.shape[-1])
    result = xp.empty(shape, even.dtype, device=even.device)
    result[..., ::2], result[..., 1::2] = even, odd
    return result


def _first(x: ndarray, scale: float, orthogonal: bool) -> ndarray:
    x = _with_ends_scaled(x, math.sqrt(2), True) if orthogonal else x
    y = xp.fft.rfft(core.concat([x, x[..., -2:0:-1]], -1)).real * scale
    return _with_ends_scaled(y, math.sqrt(0.5), True) if orthogonal else y


def _second(x: ndarray, scale: float, orthogonal: bool) -> ndarray:
    """Makhoul's order, the even points and then the odd ones backwards, needs only n points."""
    n = x.shape[-1]
    turns = _turns(x, n // 2 + 1, -math.pi / (2 * n)) * (2 * scale)
    turns = _with_ends_scaled(turns, math.sqrt(0.5), False) if orthogonal else turns
    half = xp.fft.rfft(core.concat([x[..., ::2], x[..., 1::2][..., ::-1]], -1))
    half *= turns
    return core.concat([half.real, -half.imag[..., (n - 1) // 2 : 0 : -1]], -1)


def _third(x: ndarray, scale: float, orthogonal: bool) -> ndarray:
    """The steps of the second type, backwards."""
    n = x.shape[-1]
    turns = _turns(x, n // 2 + 1, math.pi / (2 * n)) * scale
    turns = _with_ends_scaled(turns, math.sqrt(2), False) if orthogonal else turns
    half = core.make_complex(x[..., : n // 2 + 1], -_padded(x[..., : (n - 1) // 2 : -1], 1, 0))
    mixed = xp.fft.irfft(half * turns, n, norm="forward")
    return _interleaved(mixed[..., : (n + 1) // 2], mixed[..., : (n - 1) // 2 : -1])


def _fourth(x: ndarray, scale: float, _: bool) -> ndarray:
    """An even number of points pair up as half as many complex ones."""
    n = x.shape[-1]
    step = -math.pi / n
    if n % 2:
        spectrum = xp.fft.fft(x * _turns(x, n, step / 2), 2 * n)[..., :n]
        return 2 * scale * (spectrum * _turns(x, n, step / 2, step / 4)).real
    pairs = core.make_complex(x[..., ::2], x[..., ::-2]) * _turns(x, n // 2, step, step / 4)
    spectrum = xp.fft.fft(pairs)
    spectrum *= 2 * scale * _turns(x, n // 2, step)
    return _interleaved(spectrum.real, -spectrum.imag[..., ::-1])


def transform(x: ndarray, type: int, is_sine: bool, scale: float, orthogonal: bool) -> ndarray:
    """The transform of a type from 1 to 4. If `orthogonal`, its ends are weighted to make it so.

    Those weights and the scale go into the turns, which spares a pass over the result.
    """
    if x.dtype.kind == "c":
        parts = [transform(part, type, is_sine, scale, orthogonal) for part in (x.real, x.imag)]
        return core.make_complex(*parts)
    cosine = (_first, _second, _third, _fourth)[type - 1]
    if not is_sine:
        return cosine(x, scale, orthogonal)
    if type == 1:
        return -2 * scale * xp.fft.rfft(_padded(x, 1, x.shape[-1] + 1)).imag[..., 1:-1]
    if type == 2:
        return core.copy(cosine(_alternated(x), scale, orthogonal)[..., ::-1])
    return _alternated(cosine(x[..., ::-1], scale, orthogonal))
