"""Weighted means, covariances and correlations."""

from __future__ import annotations

import warnings
from typing import Any

import numpy

from .._typing import Axes
from ._base import (
    FLOAT64,
    ArrayLike,
    DTypeLike,
    all_axes,
    as_dtype,
    cast_to,
    convert,
    core,
    first_array,
    implied,
    ndarray,
    promote,
)

__all__ = ["average", "corrcoef", "cov"]


def weights_along(weights: ArrayLike, x: ndarray, axis: Axes) -> ndarray:
    """Weights for all of `x` or for its axes in the order given, ready to broadcast to it."""
    given = convert(weights, None, x)
    if given.shape == x.shape:
        return given
    if axis is None:
        raise TypeError(f"weights of shape {given.shape} for shape {x.shape} need an axis")
    axes = all_axes(axis, x.ndim)
    if given.shape != tuple(x.shape[each] for each in axes):
        raise ValueError(f"weights of shape {given.shape} do not fit axes {axes} of {x.shape}")
    lined_up = core.permute_dims(given, [axes.index(each) for each in sorted(axes)])
    return core.reshape(lined_up, [n if i in axes else 1 for i, n in enumerate(x.shape)])


def average(
    a: ArrayLike,
    axis: Axes = None,
    weights: ArrayLike | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean, and with `returned` the sum of the weights too."""
    x = convert(a, None, first_array((weights,)))
    if weights is None:
        result = x.mean(axis, keepdims=keepdims)
        scale = convert(x.size / result.size, result.dtype, x) if returned else result
    else:
        amounts = weights_along(weights, x, axis)
        least = (FLOAT64,) if x.dtype.kind in "biu" else ()
        dtype = implied(numpy.result_type(x.dtype, amounts.dtype, *least), x)
        amounts = cast_to(amounts, dtype)
        scale = amounts.sum(axis, keepdims=keepdims)
        if not scale.all():
            raise ZeroDivisionError("average: the weights add up to zero")
        result = (cast_to(x, dtype) * amounts).sum(axis, keepdims=keepdims) / scale
    return (result, core.copy(core.broadcast_to(scale, result.shape))) if returned else result


def _variables(x: ndarray, in_columns: bool) -> ndarray:
    if x.ndim > 2:
        raise ValueError(f"cov: the observations have at most two axes, not shape {x.shape}")
    return core.reshape(x, (1, -1)) if x.ndim < 2 else x.T if in_columns else x


def _sample_weights(name: str, given: ArrayLike, x: ndarray) -> ndarray:
    weights = convert(given, float, x)
    if name == "fweights" and (weights != core.round(weights)).any():
        raise TypeError("cov: fweights must be whole numbers")
    if weights.shape != x.shape[1:]:
        raise RuntimeError(f"cov: {name} have shape {weights.shape}, for {x.shape[1]} observations")
    if (weights < 0).any():
        raise ValueError(f"cov: {name} must not be negative")
    return weights


def cov(
    m: ArrayLike,
    y: ArrayLike | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike | None = None,
    aweights: ArrayLike | None = None,
    *,
    dtype: DTypeLike = None,
) -> ndarray:
    """The covariance of each pair of variables, which are the rows of `m` and `y` by default."""
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"cov: ddof must be a whole number, not {ddof}")
    lost = int(not bias) if ddof is None else int(ddof)
    peer = first_array((m, y, fweights, aweights))
    x = _variables(convert(m, None, peer), not rowvar)
    if y is not None and len(x):
        other = convert(y, None, x)
        other = _variables(other, not rowvar and other.shape[:1] != (1,))
        x = core.concat(promote(x, other), 0)
    wide = implied(numpy.promote_types(x.dtype, FLOAT64), x)
    x = cast_to(x, wide if dtype is None else as_dtype(dtype, x))
    if len(x) == 0:
        return core.reshape(convert(x.real, float), (0, 0))
    if x.dtype.kind not in "fc":
        raise TypeError(f"cov: dtype must be a float or complex type, not {x.dtype}")
    if fweights is None and aweights is None:
        weighted = centred = x - x.mean(1, keepdims=True)
        divisor: Any = max(x.shape[1] - lost, 0)
        if divisor == 0:
            warnings.warn("cov: no degrees of freedom are left", RuntimeWarning, stacklevel=2)
    else:
        often = 1 if fweights is None else _sample_weights("fweights", fweights, x)
        trust = 1 if aweights is None else _sample_weights("aweights", aweights, x)
        weights = convert(often * trust)
        centred = x - cast_to(average(x, 1, weights, keepdims=True), x.dtype)
        weighted, total = centred * weights, weights.sum()
        divisor = core.maximum(total - lost * (weights * trust).sum() / total, 0)
    return core.squeeze(centred @ core.conj(weighted.T) / divisor, None)


def corrcoef(
    x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, *, dtype: DTypeLike = None
) -> ndarray:
    """Pearson's correlation of each pair of variables, which are arranged as for cov."""
    covariances = cov(x, y, rowvar, dtype=dtype)
    if covariances.ndim == 0:
        return covariances / covariances
    spreads = core.sqrt(core.diagonal(covariances, 0).real)
    ratios = covariances / spreads[:, None] / spreads
    if ratios.dtype.kind == "c":
        return core.make_complex(core.clip(ratios.real, -1, 1), core.clip(ratios.imag, -1, 1))
    return core.clip(ratios, -1, 1)
