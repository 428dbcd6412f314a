"""The distributions that Generator and RandomState share. Each takes CuPy's `dtype` too."""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy

from ... import _core
from ..._core import Array
from .. import linalg
from .._base import (
    INT64,
    ArrayLike,
    DType,
    DTypeLike,
    as_dtype,
    cast_to,
    convert,
    core,
    device_of,
    first_array,
    ndarray,
    wrap,
)
from ._arguments import Size, finish, is_true, parameter, shape_of
from ._bits import BitGenerator

# In the order of fy_distribution.
_NAMES = """uniform normal lognormal exponential laplace logistic gumbel cauchy rayleigh weibull
    pareto power triangular wald vonmises gamma beta chisquare noncentral_chisquare standard_t f
    dirichlet poisson binomial negative_binomial geometric hypergeometric zipf logseries multinomial
    integers"""
_CODES = {name: code for code, name in enumerate(_NAMES.split())}


def _parameters(*values: Any, whole: int = 0) -> list[Any]:
    """The first `whole` of them count things."""
    where = first_array(values)
    return [parameter(value, where, n < whole) for n, value in enumerate(values)]


def float_type(name: str, dtype: DTypeLike, where: Array | None = None) -> DType:
    """The type of a draw of real numbers."""
    wanted = as_dtype(dtype, where)
    if wanted.kind != "f":
        raise TypeError(f"{name}: needs a real float type, not {wanted}")
    return wanted


class Distributions:
    """Draws from a bit generator, on the device of the parameters or else on the current one."""

    bit_generator: BitGenerator

    def _from(self, name: str, size: Size, dtype: DType, parameters: list[Any]) -> ndarray:
        where, shape = device_of(first_array(parameters)), shape_of(size, parameters)
        handle, checks = self.bit_generator._handle, not _core.is_recording()
        drawn = _core.random_from(handle, where, dtype, shape, _CODES[name], parameters, checks)
        return finish(drawn, size)

    def _reals(self, name: str, size: Size, dtype: DTypeLike, *values: Any) -> ndarray:
        wanted = float_type(name, dtype, first_array(values))
        return self._from(name, size, wanted, _parameters(*values))

    def _counts(
        self, name: str, size: Size, dtype: DTypeLike, *values: Any, whole: int = 0
    ) -> ndarray:
        wanted = INT64 if dtype is None else as_dtype(dtype, first_array(values))
        return cast_to(self._from(name, size, INT64, _parameters(*values, whole=whole)), wanted)

    def _fractions(self, size: Size, dtype: DTypeLike, where: Array | None = None) -> ndarray:
        handle, wanted = self.bit_generator._handle, float_type("random", dtype, where)
        return finish(_core.random_uniform(handle, device_of(where), wanted, shape_of(size)), size)

    def _normals(self, size: Size, dtype: DTypeLike, where: Array | None = None) -> ndarray:
        handle, wanted = self.bit_generator._handle, float_type("standard_normal", dtype, where)
        return finish(_core.random_normal(handle, device_of(where), wanted, shape_of(size)), size)

    def _integers(
        self, low: Any, high: Any, size: Size, dtype: DTypeLike, endpoint: bool
    ) -> ndarray:
        wanted: DType = numpy.dtype(int if dtype is None else dtype)
        if wanted.kind not in "biu":
            raise TypeError(f"integers: needs an integer type or bool, not {wanted}")
        ends = _parameters(*((0, low) if high is None else (low, high)), whole=2)
        where, shape = first_array(ends), shape_of(size, ends)
        if 0 in shape:
            return wrap(_core.empty(device_of(where), wanted, shape))
        low, high = (x if type(x) is int or x.dtype.kind != "f" else x.astype(int) for x in ends)
        limits = None if wanted.kind == "b" else numpy.iinfo(wanted)
        least, most = (limits.min, limits.max) if limits else (0, 1)
        past = int(not endpoint)
        if is_true(low < least) or is_true(high > most + past):
            raise ValueError(f"integers: the range does not fit {wanted}")
        if is_true(low > high if endpoint else low >= high):
            raise ValueError(f"integers: low must be {'at most' if endpoint else 'below'} high")
        handle = self.bit_generator._handle
        if where is None:
            return finish(
                _core.random_integers(handle, None, wanted, shape, low, high - past), size
            )
        wide = wanted if wanted == numpy.uint64 else INT64
        low, high = (x if type(x) is int else cast_to(x, wide) for x in (low, high))
        code, ends = _CODES["integers"], [low, high - past]
        drawn = _core.random_from(handle, device_of(where), wide, shape, code, ends, False)
        return cast_to(finish(drawn, size), wanted)

    def _uniform(self, low: Any, high: Any, size: Size, dtype: DTypeLike, ordered: bool) -> ndarray:
        ends = _parameters(low, high)
        wanted = float_type("uniform", dtype, first_array(ends))
        low, high = (x if type(x) is float else cast_to(x, wanted) for x in ends)
        width = high - low
        if is_true(width * 0 != 0):
            raise OverflowError("uniform: the range is not finite")
        if ordered and is_true(width < 0):
            raise ValueError("uniform: low must not exceed high")
        return self._from("uniform", size, wanted, [low, high])

    def bytes(self, length: int) -> Any:
        """That many random bytes, as Python's bytes."""
        return self._integers(0, 256, length, numpy.uint8, False).tobytes()

    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Normal numbers with that mean and standard deviation."""
        return self._reals("normal", size, dtype, loc, scale)

    def lognormal(
        self,
        mean: ArrayLike = 0.0,
        sigma: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Numbers whose logarithms are normal with that mean and standard deviation."""
        return self._reals("lognormal", size, dtype, mean, sigma)

    def exponential(
        self, scale: ArrayLike = 1.0, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Waiting times whose mean is `scale`."""
        return self._reals("exponential", size, dtype, scale)

    def laplace(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Numbers at an exponential distance to either side of `loc`."""
        return self._reals("laplace", size, dtype, loc, scale)

    def logistic(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Numbers whose distribution function is the logistic curve."""
        return self._reals("logistic", size, dtype, loc, scale)

    def gumbel(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Numbers from the extreme value distribution of maxima."""
        return self._reals("gumbel", size, dtype, loc, scale)

    def standard_cauchy(self, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Cauchy numbers with median 0 and quartiles at -1 and 1."""
        return self._reals("cauchy", size, dtype, 0, 1)

    def rayleigh(
        self, scale: ArrayLike = 1.0, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """The lengths of plane vectors whose parts are normal with deviation `scale`."""
        return self._reals("rayleigh", size, dtype, scale)

    def weibull(self, a: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """The `a`-th roots of exponential numbers."""
        return self._reals("weibull", size, dtype, a)

    def pareto(self, a: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Pareto numbers of index `a`, moved to begin at 0."""
        return self._reals("pareto", size, dtype, a)

    def power(self, a: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Numbers in [0, 1] whose distribution function is x ** a."""
        return self._reals("power", size, dtype, a)

    def wald(
        self, mean: ArrayLike, scale: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Inverse Gaussian numbers."""
        return self._reals("wald", size, dtype, mean, scale)

    def vonmises(
        self, mu: ArrayLike, kappa: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Angles in [-pi, pi] that gather round `mu` as `kappa` grows."""
        return self._reals("vonmises", size, dtype, mu, kappa)

    def gamma(
        self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Gamma numbers, whose mean is shape * scale."""
        return self._reals("gamma", size, dtype, shape, scale)

    def beta(
        self, a: ArrayLike, b: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Beta numbers in [0, 1], whose mean is a / (a + b)."""
        return self._reals("beta", size, dtype, a, b)

    def chisquare(self, df: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Chi-square numbers with `df` degrees of freedom."""
        return self._reals("chisquare", size, dtype, df)

    def noncentral_chisquare(
        self, df: ArrayLike, nonc: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Noncentral chi-square numbers, whose mean is df + nonc."""
        return self._reals("noncentral_chisquare", size, dtype, df, nonc)

    def standard_t(self, df: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Student's t with `df` degrees of freedom."""
        return self._reals("standard_t", size, dtype, df)

    def f(
        self, dfnum: ArrayLike, dfden: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """Ratios of two chi-square numbers, each over its degrees of freedom."""
        return self._reals("f", size, dtype, dfnum, dfden)

    def poisson(self, lam: ArrayLike = 1.0, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Counts of independent events, of which `lam` are expected."""
        return self._counts("poisson", size, dtype, lam)

    def binomial(
        self, n: ArrayLike, p: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """The successes in `n` trials, each of probability `p`."""
        return self._counts("binomial", size, dtype, n, p, whole=1)

    def geometric(self, p: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """The trials up to and including the first success."""
        return self._counts("geometric", size, dtype, p)

    def zipf(self, a: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Positive integers k, as likely as k ** -a."""
        return self._counts("zipf", size, dtype, a)

    def logseries(self, p: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Positive integers k, as likely as p ** k / k."""
        return self._counts("logseries", size, dtype, p)

    def triangular(
        self,
        left: ArrayLike,
        mode: ArrayLike,
        right: ArrayLike,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Numbers whose density rises in a line from `left` to `mode`, and falls to `right`."""
        corners = _parameters(left, mode, right)
        if is_true(corners[0] == corners[2]):
            raise ValueError("triangular: left must be below right")
        return self._reals("triangular", size, dtype, *corners)

    def noncentral_f(
        self,
        dfnum: ArrayLike,
        dfden: ArrayLike,
        nonc: ArrayLike,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """As `f`, with a noncentral chi-square number above."""
        given = _parameters(dfnum, dfden, nonc)
        where, shape = first_array(given), shape_of(size, given)
        wanted, wide = float_type("noncentral_f", dtype, where), as_dtype(None, where)
        upper, lower, shift = given if where is None else (convert(x, wide, where) for x in given)
        below = self.chisquare(lower, shape) / lower
        above = self.noncentral_chisquare(upper, shift, shape) / upper
        return finish(cast_to(above / below, wanted), size)

    def negative_binomial(
        self, n: ArrayLike, p: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """The failures before the `n`-th success."""
        successes, chance = _parameters(n, p)
        if is_true((1 - chance) * (successes + 10 * abs(successes) ** 0.5) > 9.2e18 * abs(chance)):
            raise ValueError("negative_binomial: n is too large or p too small for int64")
        return self._counts("negative_binomial", size, dtype, successes, chance)

    def hypergeometric(
        self,
        ngood: ArrayLike,
        nbad: ArrayLike,
        nsample: ArrayLike,
        size: Size = None,
        dtype: DTypeLike = None,
    ) -> ndarray:
        """The good items in a sample that is drawn without replacement."""
        good, bad, sample = (
            x if type(x) is int else x.astype(INT64, casting="same_kind")
            for x in _parameters(ngood, nbad, nsample, whole=3)
        )
        return self._counts("hypergeometric", size, dtype, good + bad, good, sample, whole=3)

    def dirichlet(self, alpha: ArrayLike, size: Size = None, dtype: DTypeLike = None) -> ndarray:
        """Shares that add up to 1 along a last axis, with means in proportion to `alpha`."""
        weights = convert(alpha)
        if weights.ndim != 1:
            raise ValueError(f"dirichlet: alpha must be a vector, not of shape {weights.shape}")
        return self._reals("dirichlet", shape_of(size) + weights.shape, dtype, weights)

    def multinomial(
        self, n: ArrayLike, pvals: ArrayLike, size: Size = None, dtype: DTypeLike = None
    ) -> ndarray:
        """How `n` trials fall among the outcomes. The last has the probability that is left."""
        given = convert(pvals, None, first_array([n]))
        if given.ndim == 0 or given.shape[-1] == 0:
            raise ValueError("multinomial: pvals needs a last axis that is not empty")
        chances = cast_to(given, as_dtype(None, given))
        others, last = chances[..., :-1], chances[..., -1:]
        rest = 1 - core.sum(others, -1, True)
        rounding = numpy.finfo(given.dtype if given.dtype.kind == "f" else chances.dtype).eps
        tolerance = max(1e-12, 4 * float(rounding))
        if is_true(~((chances >= 0) & (chances <= 1)) | (rest < -tolerance)):
            raise ValueError("multinomial: pvals must be in [0, 1], and not add up to more than 1")
        last = core.where(abs(rest - last) <= tolerance, last, core.maximum(rest, 0))
        trials = parameter(n, given, whole=True)
        shape = shape_of(size, [trials, chances[..., 0]]) + given.shape[-1:]
        trials = trials if type(trials) is int else trials[..., None]
        weights = core.concat([others, last], -1)
        return self._counts("multinomial", shape, dtype, trials, weights, whole=1)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        method: str = "svd",
        dtype: DTypeLike = None,
    ) -> ndarray:
        """Normal vectors with that mean and covariance, which `method` factorises."""
        name, where = "multivariate_normal", first_array([mean, cov])
        if method not in ("svd", "eigh", "cholesky"):
            raise ValueError(f"{name}: method is 'svd', 'eigh' or 'cholesky', not {method!r}")
        if check_valid not in ("warn", "raise", "ignore"):
            raise ValueError(f"{name}: check_valid is 'warn', 'raise' or 'ignore'")
        wanted = float_type(name, dtype, where)
        centre, spread = (
            convert(x, None, where).astype(float, casting="same_kind") for x in (mean, cov)
        )
        if centre.ndim != 1 or spread.shape != centre.shape * 2:
            raise ValueError(f"{name}: needs a vector and a square matrix of the same length")
        factor = _square_root(spread, method)
        if check_valid != "ignore" and method != "cholesky" and _differs(factor, spread, tol):
            message = f"{name}: the covariance is not symmetric positive-semidefinite"
            if check_valid == "raise":
                raise ValueError(message)
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        shape = shape_of(size)
        standard = self._normals((math.prod(shape), centre.size), wanted, centre)
        vectors = standard @ cast_to(factor, wanted).T + cast_to(centre, wanted)
        return vectors.reshape(shape + centre.shape)


def _square_root(covariance: ndarray, method: str) -> ndarray:
    """A matrix whose product with its own transpose is the covariance."""
    if method == "cholesky":
        return linalg.cholesky(covariance)
    if method == "eigh":
        values, vectors = linalg.eigh(covariance)
    else:
        vectors, values, _ = linalg.svd(covariance)
    return vectors * core.sqrt(abs(values))


def _differs(factor: ndarray, covariance: ndarray, tolerance: float) -> bool:
    if covariance.size == 0:
        return False
    rounding = 16 * len(factor) * float(numpy.finfo(factor.dtype).eps) * abs(covariance).max()
    allowed = tolerance * (1 + abs(covariance)) + rounding
    return is_true(abs(factor @ factor.T - covariance) > allowed)
