"""Polynomials as vectors of coefficients, with the highest power first."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy
from numpy.exceptions import RankWarning

from .. import _core
from . import linalg
from ._base import (
    FLOAT64,
    INT64,
    ArrayLike,
    DType,
    cast_to,
    convert,
    convert_all,
    core,
    implied,
    inexact,
    ndarray,
    promote,
    wrap,
)
from ._products import doubled, flat, operands_of
from ._signals import convolve

__all__ = [
    "poly",
    "poly1d",
    "polyadd",
    "polyder",
    "polydiv",
    "polyfit",
    "polyint",
    "polymul",
    "polysub",
    "polyval",
    "roots",
]


def _plain(value: Any) -> Any:
    return value.coeffs if isinstance(value, poly1d | numpy.poly1d) else value


def _coefficients(*values: Any) -> list[ndarray]:
    return [x if x.ndim else flat(x) for x in convert_all(*map(_plain, values))]


def _like(result: ndarray, *given: Any) -> Any:
    """A poly1d if one was given."""
    return poly1d(result) if any(isinstance(x, poly1d | numpy.poly1d) for x in given) else result


def _padded(x: ndarray, before: int, after: int) -> ndarray:
    others = (0,) * (x.ndim - 1)
    return core.pad_constant(x, (before, *others), (after, *others), False)


def _powers(x: ndarray, highest: int, lowest: int) -> ndarray:
    return wrap(core.arange_int(_core.device_of(x), INT64, highest, lowest - 1, -1))


def nonzero_span(x: ndarray) -> tuple[int, int]:
    """Where the zeros at the start of a vector end, and where those at its end begin."""
    places = core.flatnonzero(x)
    return (int(places[0]), int(places[-1]) + 1) if places.size else (0, 0)


def companion_with(edge: ndarray) -> ndarray:
    """A matrix with ones below its diagonal, whose first row or last column is still to write."""
    return wrap(core.eye(_core.device_of(edge), edge.dtype, edge.size, edge.size, -1))


def powers_of(x: ndarray, degree: int) -> list[ndarray]:
    """The powers from 0 to `degree`, each the product of the last with `x`."""
    powers = [wrap(core.ones(_core.device_of(x), x.dtype, x.shape))]
    for _ in range(degree):
        powers.append(powers[-1] * x)
    return powers


def polyval(p: Any, x: Any) -> Any:
    """The values at `x` by Horner's rule, or the composition if `x` is a poly1d."""
    coefficients, points = convert_all(_plain(p), _plain(x))
    if isinstance(x, poly1d):
        total: Any = 0
    else:
        x, total = points, wrap(core.zeros(_core.device_of(points), points.dtype, points.shape))
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


def _termwise(combine: Callable[[ndarray, ndarray], ndarray], a1: Any, a2: Any) -> Any:
    first, second = _coefficients(a1, a2)
    length = max(len(first), len(second))
    if len(first) != len(second) and min(first, second, key=len).ndim > 1:
        raise ValueError(f"shapes {first.shape} and {second.shape} are not those of polynomials")
    return _like(combine(*(_padded(x, length - len(x), 0) for x in (first, second))), a1, a2)


def polyadd(a1: Any, a2: Any) -> Any:
    """The sum of two polynomials."""
    return _termwise(operator.add, a1, a2)


def polysub(a1: Any, a2: Any) -> Any:
    """The difference of two polynomials."""
    return _termwise(operator.sub, a1, a2)


def polymul(a1: Any, a2: Any) -> Any:
    """The product of two polynomials."""
    first, second = map(poly1d, _coefficients(a1, a2))
    return _like(convolve(first.coeffs, second.coeffs), a1, a2)


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    """The quotient of two polynomials, and the remainder."""
    dividend, divisor = operands_of(*map(inexact, _coefficients(u, v)))
    rest, steps = core.copy(dividend), len(dividend) - len(divisor) + 1
    quotient = wrap(core.zeros(_core.device_of(rest), rest.dtype, (max(steps, 1),)))
    for step in range(steps):
        quotient[step] = rest[step] / divisor[0]
        rest[step : step + len(divisor)] -= quotient[step] * divisor
    start, end = nonzero_span(~(abs(rest) <= 1e-8))
    return _like(quotient, u, v), _like(rest[start if end else -1 :], u, v)


def _order(name: str, m: int) -> int:
    if int(m) < 0:
        raise ValueError(f"{name}: the order {m} is negative")
    return int(m)


def polyder(p: Any, m: int = 1) -> Any:
    """The derivative of order `m`."""
    (x,) = _coefficients(p)
    for _ in range(_order("polyder", m)):
        x = x[:-1] * _powers(x, len(x) - 1, 1)
    return _like(x, p)


def polyint(p: Any, m: int = 1, k: ArrayLike | None = None) -> Any:
    """The antiderivative of order `m`. `k` has the constant of each integration, or one for all."""
    x, constants = _coefficients(p, 0.0 if k is None else k)
    if len(constants) != 1 and len(constants) < _order("polyint", m):
        raise ValueError(f"polyint: {len(constants)} constants are too few for order {m}")
    for step in range(_order("polyint", m)):
        constant = constants[step % len(constants), None]
        x = core.concat(promote(x / _powers(x, len(x), 1), constant), 0)
    return _like(x, p)


def poly(seq_of_zeros: ArrayLike) -> Any:
    """The monic polynomial with these roots, or the characteristic one of a square matrix."""
    (zeros,) = _coefficients(seq_of_zeros)
    if zeros.ndim == 2 and zeros.shape[0] == zeros.shape[1] > 0:
        zeros = linalg.eigvals(zeros)
    elif zeros.ndim != 1:
        raise ValueError(f"poly: shape {zeros.shape} is neither a vector nor a square matrix")
    if zeros.size == 0:
        return 1.0
    zeros = cast_to(zeros, implied(numpy.dtype(numpy.mintypecode(zeros.dtype.char)), zeros))
    product = _padded(powers_of(zeros[:1], 0)[0], 0, zeros.size)
    for count, zero in enumerate(zeros, 1):
        product[1 : count + 1] -= zero * product[:count]
    if zeros.dtype.kind == "c":
        # Roots in conjugate pairs: each occurs as often as its conjugate.
        tallies = [core.sum(zeros[:, None] == x, 1, False) for x in (zeros, core.conj(zeros))]
        if core.all(tallies[0] == tallies[1], None, False):
            return core.copy(product.real)
    return product


def roots(p: Any) -> ndarray:
    """The roots, as the eigenvalues of the companion matrix."""
    (x,) = _coefficients(p)
    if x.ndim != 1:
        raise ValueError(f"roots: shape {x.shape} is not that of a vector")
    start, end = nonzero_span(x)
    found = cast_to(x[:0].real, implied(FLOAT64, x))
    if end - start > 1:
        row = inexact(x[start + 1 : end]) / -inexact(x[start])
        matrix = companion_with(row)
        matrix[0] = row
        found = linalg.eigvals(matrix)
    return _padded(found, 0, x.size - end if end else 0)


def _weights(w: ArrayLike, x: ndarray) -> ndarray:
    weights = convert(w, None, x)
    if weights.shape != x.shape:
        raise TypeError(f"polyfit: the weights have shape {weights.shape}, and x {x.shape}")
    return inexact(weights)


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike | None = None,
    cov: bool | str = False,
) -> Any:
    """The least-squares polynomial of a degree through the points, for each column of `y`."""
    points, values = map(inexact, convert_all(x, y))
    terms = _order("polyfit", deg) + 1
    if points.ndim != 1 or points.size == 0 or values.ndim > 2 or values.shape[:1] != points.shape:
        raise TypeError(f"polyfit: shapes {points.shape} and {values.shape} do not pair up")
    if rcond is None:
        rcond = len(points) * numpy.finfo(points.dtype).eps
    # Columns lie in rows here, as the factorisation wants them.
    columns = core.stack(powers_of(doubled(points), terms - 1)[::-1], 0)
    sides = core.copy(values.T)
    if w is not None:
        weights = _weights(w, points)
        columns *= weights
        sides *= weights
    scales = linalg.norm(columns, axis=1)
    matrix = (columns / scales[:, None]).T
    solution, residuals, rank, singular = linalg.lstsq(matrix, sides.T, rcond)
    fitted = (solution.T / scales).T
    if full:
        return fitted, residuals, rank, singular, rcond
    if rank != terms:
        warnings.warn("polyfit: the fit is poorly conditioned", RankWarning, 2)
    if not cov:
        return fitted
    covariance = linalg.inv(matrix.T @ matrix) / (scales[:, None] * scales)
    if values.ndim == 2:
        covariance = covariance[..., None]
    if cov == "unscaled":
        return fitted, covariance
    if len(points) <= terms:
        raise ValueError("polyfit: scaling the covariance needs more points than coefficients")
    return fitted, covariance * (residuals / (len(points) - terms))


def _is_number(value: object) -> bool:
    return numpy.isscalar(value) or _core.is_scalar(value)


class poly1d:
    """A polynomial whose coefficients are on a device. Making one waits, to drop leading zeros."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, c_or_r: Any, r: bool = False, variable: str | None = None) -> None:
        """From coefficients, from roots if `r`, or from another polynomial."""
        is_polynomial = isinstance(c_or_r, poly1d | numpy.poly1d)
        self.variable: str = variable or (c_or_r.variable if is_polynomial else "x")
        (x,) = _coefficients(poly(c_or_r) if r and not is_polynomial else c_or_r)
        if x.ndim != 1:
            raise ValueError(f"poly1d: shape {x.shape} is not that of a vector")
        start, end = (0, 1) if is_polynomial else nonzero_span(x)
        self.coeffs: ndarray = x[start:] if end else _padded(x[:0], 1, 0)

    c = coef = coefficients = property(operator.attrgetter("coeffs"), doc="The coefficients.")
    order = o = property(lambda self: len(self), doc="The degree.")
    roots = r = property(lambda self: roots(self), doc="The roots.")

    def get(self) -> numpy.poly1d:
        """A copy on the host."""
        return numpy.poly1d(self.coeffs.get(), variable=self.variable)

    def set(self, polynomial: numpy.poly1d) -> None:
        """Becomes a copy of one on the host."""
        self.coeffs = convert(polynomial.coeffs, None, self.coeffs)
        self.variable = polynomial.variable

    def deriv(self, m: int = 1) -> poly1d:
        """The derivative of order `m`."""
        return poly1d(polyder(self.coeffs, m))

    def integ(self, m: int = 1, k: ArrayLike = 0) -> poly1d:
        """The antiderivative of order `m`, with constants as for polyint."""
        return poly1d(polyint(self.coeffs, m, k))

    def __array__(self, dtype: DType | None = None, copy: bool | None = None) -> Any:
        return self.coeffs.__array__(dtype, copy)

    def __repr__(self) -> str:
        return repr(self.get())

    def __str__(self) -> str:
        return str(self.get())

    def __len__(self) -> int:
        return len(self.coeffs) - 1

    def __iter__(self) -> Iterator[ndarray]:
        return iter(self.coeffs)

    def __call__(self, val: Any) -> Any:
        """The values at `val`."""
        return polyval(self.coeffs, val)

    def __getitem__(self, power: int) -> ndarray:
        if 0 <= power <= len(self):
            return self.coeffs[len(self) - power]
        return _padded(self.coeffs[:0], 1, 0)[0]

    def __setitem__(self, power: int, value: ArrayLike) -> None:
        if power < 0:
            raise ValueError(f"poly1d: the power {power} is negative")
        if power > len(self):
            self.coeffs = _padded(self.coeffs, power - len(self), 0)
        self.coeffs[len(self) - power] = value

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, poly1d):
            return NotImplemented
        return len(self) == len(other) and bool(core.all(self.coeffs == other.coeffs, None, False))

    def __neg__(self) -> poly1d:
        return poly1d(-self.coeffs)

    def __pos__(self) -> poly1d:
        return self

    def _other(self, value: Any) -> poly1d:
        return poly1d(convert(_plain(value), None, self.coeffs))

    def __add__(self, other: Any) -> Any:
        return polyadd(self, self._other(other))

    def __sub__(self, other: Any) -> Any:
        return polysub(self, self._other(other))

    def __rsub__(self, other: Any) -> Any:
        return polysub(self._other(other), self)

    def __mul__(self, other: Any) -> Any:
        return poly1d(self.coeffs * other) if _is_number(other) else polymul(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        if _is_number(other):
            return poly1d(self.coeffs / other)
        return polydiv(self, self._other(other))

    def __rtruediv__(self, other: Any) -> Any:
        if _is_number(other):
            return poly1d(other / self.coeffs)
        return polydiv(self._other(other), self)

    def __pow__(self, exponent: Any) -> poly1d:
        if not _is_number(exponent) or int(exponent) != exponent or exponent < 0:
            raise ValueError(f"poly1d: the power {exponent!r} is not a natural number")
        product = self._other(1)
        for _ in range(exponent):
            product = polymul(product, self)
        return product
