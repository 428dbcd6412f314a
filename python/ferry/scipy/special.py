"""scipy.special, for real arguments. ferry/special.h states the accuracy of the functions in C."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy

from .._typing import Axes
from ..numpy._base import (
    FLOAT32,
    FLOAT64,
    ArrayLike,
    DType,
    all_axes,
    cast_to,
    convert,
    core,
    inexact,
    ndarray,
    one_axis,
    promote,
)
from ..numpy._loops import Kernel
from ..numpy._products import doubled
from ..numpy._ufunc import ufunc
from ._base import unsupported

__all__ = [
    "betaln", "cbrt", "digamma", "entr", "erf", "erfc", "erfcinv", "erfcx", "erfinv", "exp2",
    "expit", "expm1", "gamma", "gammaln", "i0", "i0e", "i1", "i1e", "kl_div", "log1p", "log_expit",
    "log_ndtr", "log_softmax", "logit", "logsumexp", "ndtr", "ndtri", "psi", "rel_entr", "softmax",
    "xlog1py", "xlogy",
]  # fmt: skip

# SciPy gives these the first loop that holds their operands. The others are in double precision
# unless every operand is in single.
_SINGLE_FIRST = ("entr", "erfcinv", "erfinv", "kl_div", "ndtri", "rel_entr")
_TAKE_COMPLEX = ("expm1", "log1p", "xlog1py")


class _Model:
    """What a ufunc asks of NumPy's function of its name, where NumPy has none."""

    nout, identity, signature = 1, None, None

    def __init__(self, name: str, nin: int) -> None:
        self.__name__, self.nin, self.nargs = name, nin, nin + 1
        codes = "fdFD" if name in _TAKE_COMPLEX else "fd"
        self.types = [f"{code * nin}->{code}" for code in codes]

    def __call__(self, *operands: object, **options: object) -> None:
        raise unsupported(self.__name__, "masked arrays, or those of other packages")

    def _loop(self, given: list[Any]) -> DType:
        samples = [each() if isinstance(each, type) else each for each in given]
        if all(isinstance(each, type) for each in given):
            return numpy.result_type(*samples, FLOAT64)
        narrow = numpy.result_type(numpy.result_type(*samples), FLOAT32)
        is_single = all(isinstance(each, numpy.dtype) and each.char in "fF" for each in given)
        if is_single or self.__name__ in _SINGLE_FIRST:
            return narrow
        return numpy.result_type(narrow, FLOAT64)

    def resolve_dtypes(self, dtypes: Any, *, signature: Any = None, **options: Any) -> Any:
        if signature is None:
            loop = self._loop([each for each in dtypes[: self.nin] if each is not None])
            signature = (loop,) * self.nargs
        like: Any = numpy.exp if self.nin == 1 else numpy.power
        types = like.resolve_dtypes(dtypes, signature=signature, **options)
        if types[0].kind == "c" and self.__name__ not in _TAKE_COMPLEX:
            raise unsupported(self.__name__, "complex arguments")
        if types[0].kind not in "fc":
            raise TypeError(f"{self.__name__}: it cannot compute in {types[0]}")
        return types


def _ufunc(name: str, kernel: Kernel, nin: int = 1) -> ufunc:
    made = ufunc(_Model(name, nin), kernel)
    made.__module__ = __name__
    return made


def _unary(formula: Callable[[ndarray], ndarray]) -> ufunc:
    return _ufunc(formula.__name__, formula)


def _binary(formula: Callable[[ndarray, ndarray], ndarray]) -> ufunc:
    made = _ufunc(formula.__name__, lambda x, y: formula(*promote(x, y)), 2)
    made.__doc__ = formula.__doc__
    return made


cbrt = _ufunc("cbrt", core.cbrt)
erf = _ufunc("erf", core.erf)
erfc = _ufunc("erfc", core.erfc)
erfcx = _ufunc("erfcx", core.erfcx)
erfinv = _ufunc("erfinv", core.erfinv)
exp2 = _ufunc("exp2", core.exp2)
expit = _ufunc("expit", core.sigmoid)
expm1 = _ufunc("expm1", core.expm1)
gamma = _ufunc("gamma", core.gamma)
gammaln = _ufunc("gammaln", core.gammaln)
i0e = _ufunc("i0e", core.i0e)
i1e = _ufunc("i1e", core.i1e)
log1p = _ufunc("log1p", core.log1p)
logit = _ufunc("logit", core.logit)
ndtr = _ufunc("ndtr", core.ndtr)
ndtri = _ufunc("ndtri", core.ndtri)
psi = digamma = _ufunc("psi", core.digamma)
xlogy = _ufunc("xlogy", core.xlogy, 2)


@_unary
def i0(x: ndarray) -> ndarray:
    """The modified Bessel function of the first kind and order 0. An infinity gives NaN."""
    return core.where(core.isinf(x), math.nan, core.i0(x))


@_unary
def i1(x: ndarray) -> ndarray:
    """The modified Bessel function of the first kind and order 1. An infinity gives NaN."""
    return core.where(core.isinf(x), math.nan, core.i1(x))


@_unary
def erfcinv(y: ndarray) -> ndarray:
    """The inverse of erfc."""
    return core.ndtri(y * 0.5) * -math.sqrt(0.5)


@_unary
def log_ndtr(x: ndarray) -> ndarray:
    """log(ndtr(x)), which stays accurate in both tails."""
    left = core.log(core.erfcx(x * -math.sqrt(0.5)) * 0.5) - x * 0.5 * x
    return core.where(x < -1, left, core.log1p(-core.ndtr(-x)))


@_unary
def log_expit(x: ndarray) -> ndarray:
    """log(expit(x)), which stays accurate in both tails."""
    return -core.logaddexp(-x, 0.0)


@_unary
def entr(x: ndarray) -> ndarray:
    """-x * log(x), which is 0 at 0 and -inf below it."""
    return core.where(x < 0, -math.inf, core.xlogy(-x, x))


@_binary
def xlog1py(x: ndarray, y: ndarray) -> ndarray:
    """x * log1p(y), which is 0 where x is, unless y is NaN."""
    return core.where((x == 0) & (y == y), 0, x * core.log1p(y))


def _divergence(x: ndarray, y: ndarray, excess: Any, at_zero: Any) -> ndarray:
    ratio = x / y
    is_normal = (ratio > float(numpy.finfo(x.dtype).tiny)) & (ratio < math.inf)
    logarithm = core.log(core.where(is_normal, ratio, x)) - core.log(core.where(is_normal, 1, y))
    # Near 1, this restores what rounding the ratio lost.
    logarithm = logarithm + core.where(
        (ratio > 0.5) & (ratio < 2), (x - y - (ratio - 1) * y) / x, 0
    )
    outside = core.where((x == 0) & (y >= 0), at_zero, math.inf)
    result = core.where((x > 0) & (y > 0), x * logarithm + excess, outside)
    return core.where(core.isnan(x) | core.isnan(y), math.nan, result)


@_binary
def rel_entr(x: ndarray, y: ndarray) -> ndarray:
    """x * log(x / y). It is 0 where x is 0 and y is not negative, and inf at other edges."""
    return _divergence(x, y, 0, core.minimum(core.abs(x), 0))


@_binary
def kl_div(x: ndarray, y: ndarray) -> ndarray:
    """rel_entr(x, y) - x + y."""
    return _divergence(x, y, y - x, y)


def _stirling_error(x: ndarray) -> ndarray:
    """What Stirling's formula lacks of gammaln(x), from 20 up."""
    z = 1 / (x * x)
    return (1 / 12 - z * (1 / 360 - z * (1 / 1260 - z * (1 / 1680 - z / 1188)))) / x


@_binary
def betaln(a: ndarray, b: ndarray) -> ndarray:
    """log(abs(beta(a, b))), without subtracting the gammaln of a large argument from another."""
    low, high = doubled(core.minimum(a, b)), doubled(core.maximum(a, b))
    # Where a pole above cancels one below, the magnitude is that of a reflected pair.
    cancels = (low == core.floor(low)) & (high == core.floor(high)) & (high > 0) & (low + high <= 0)
    low = core.where(cancels, 1 - low - high, low)
    low, high = core.minimum(low, high), core.maximum(low, high)
    total = low + high
    apart = low - (high - 0.5) * core.log1p(low / high) - low * core.log(total)
    apart = apart + (_stirling_error(high) - _stirling_error(total))
    is_large = (high >= 20) & (total >= 20)
    rest = core.where(is_large, apart, core.gammaln(high) - core.gammaln(total))
    rest = core.where(high == math.inf, -low * math.inf, rest)
    at_pole = (low <= 0) & (low == core.floor(low))
    return cast_to(core.where(at_pole, math.inf, core.gammaln(low) + rest), a.dtype)


def _reals(name: str, x: ndarray) -> ndarray:
    if x.dtype.kind == "c":
        raise unsupported(name, "complex arguments")
    return inexact(x)


def logsumexp(
    a: ArrayLike,
    axis: Axes = None,
    b: ArrayLike | None = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Any:
    """log(sum(b * exp(a))) without overflow, or with `return_sign` its magnitude's and its sign."""
    given = promote(a) if b is None else promote(a, b)
    shape = numpy.broadcast_shapes((1,), *(each.shape for each in given))
    x, *weights = (core.broadcast_to(_reals("logsumexp", each), shape) for each in given)
    axes = all_axes(axis, x.ndim)
    if not weights or x.size == 0:
        result = core.logsumexp(x, axes, keepdims)
        sign = core.where(result == -math.inf, -(x.size == 0), core.sign(core.abs(result) + 1))
        return (result, sign) if return_sign else result
    x = core.where(weights[0] == 0, -math.inf, x)
    top = core.max(x, axes, True)
    top = core.where(core.isfinite(top), top, 0)
    total = (weights[0] * core.exp(x - top)).sum(axes, keepdims=keepdims)
    result = core.log(core.abs(total) if return_sign else total) + core.reshape(top, total.shape)
    return (result, core.sign(total)) if return_sign else result


def _over_axes(name: str, values: ArrayLike, axis: Axes) -> ndarray:
    x = _reals(name, convert(values))
    function: Callable[..., ndarray] = getattr(core, name)
    if isinstance(axis, int):
        return function(x, one_axis(axis, x.ndim))
    axes = all_axes(axis, x.ndim)
    last = range(-len(axes), 0)
    moved = core.moveaxis(x, axes, last)
    kept = x.ndim - len(axes)
    rows = core.reshape(moved, (*moved.shape[:kept], math.prod(moved.shape[kept:])))
    return core.moveaxis(core.reshape(function(rows, -1), moved.shape), last, axes)


def softmax(x: ArrayLike, axis: Axes = None) -> ndarray:
    """exp(x) / sum(exp(x)) over the axes, all by default."""
    return _over_axes("softmax", x, axis)


def log_softmax(x: ArrayLike, axis: Axes = None) -> ndarray:
    """The logarithm of softmax, which does not underflow."""
    values = _reals("log_softmax", convert(x))
    top = values.max(all_axes(axis, values.ndim), keepdims=True)
    # Ferry's own gives NaN throughout a row that holds +inf.
    is_outweighed = (top == math.inf) & (values < top)
    result: ndarray = core.where(is_outweighed, -math.inf, _over_axes("log_softmax", values, axis))
    return result
