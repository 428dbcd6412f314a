"""Derivatives of images, and their sums over the axes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from ..._typing import Axes
from ...numpy._base import ArrayLike, DType, all_axes, cast_to, convert, core, ndarray, one_axis
from ._bands import in_bands, sum_type
from ._filters import gaussian_filter, gaussian_steps
from ._linear import (
    Filter,
    Reals,
    Step,
    by_lists,
    by_parts,
    complex_type,
    each_axis,
    reaches_of,
    sparing,
    total,
)
from ._support import Modes, Output, along, borders, by_axis, deliver, result_type, rounded

__all__ = [
    "gaussian_gradient_magnitude",
    "gaussian_laplace",
    "generic_gradient_magnitude",
    "generic_laplace",
    "laplace",
    "prewitt",
    "sobel",
]

_Derivative: TypeAlias = Callable[..., ArrayLike]


def _slope(
    function: str,
    input: ArrayLike,
    axis: int,
    output: Output,
    mode: Modes,
    cval: complex,
    middle: int,
) -> ndarray:
    x = convert(input)
    axis, border = one_axis(axis, x.ndim), borders(function, mode, x.ndim)
    steps = [Step(axis, [-1, 0, 1], border[axis])]
    steps += [Step(a, [1, middle, 1], border[a]) for a in range(x.ndim) if a != axis]
    return by_parts(function, x, output, cval, by_lists(function, steps))


def sobel(
    input: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
) -> ndarray:
    """The central difference along one axis, smoothed by (1, 2, 1) along all the others."""
    return _slope("sobel", input, axis, output, mode, cval, 2)


def prewitt(
    input: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
) -> ndarray:
    """The central difference along one axis, smoothed by (1, 1, 1) along all the others."""
    return _slope("prewitt", input, axis, output, mode, cval, 1)


def _added(filters: Sequence[Filter], steps: Sequence[Step]) -> Filter:
    """The sum of some filters, which is rounded once. That of none copies its input."""

    def apply(x: ndarray, constant: float, dtype: DType) -> ndarray:
        if len(filters) <= 1:
            return filters[0](x, constant, dtype) if filters else rounded(x, dtype)

        def add(part: ndarray) -> ndarray:
            terms = (each(part, constant, sum_type(x, dtype)) for each in filters)
            return rounded(total(terms, len(filters)), dtype)

        return in_bands(x, reaches_of(steps), dtype, add)

    return apply


def laplace(
    input: ArrayLike,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The sum of the second differences along the axes."""

    def over(steps: Sequence[Step]) -> Filter:
        some, border = [step.axis for step in steps], [step.border for step in steps]
        return lambda x, constant, dtype: along(
            "laplace",
            x,
            some,
            lambda y, last: core.laplace(y, len(some), border, constant, (), last, dtype),
        )

    x = convert(input)
    given = sorted(each_axis("laplace", all_axes(axes, x.ndim), mode))
    steps = [Step(axis, None, border) for axis, border in given]
    filters = [
        sparing(over(steps[first : first + 3]), reaches_of(steps))
        for first in range(0, len(steps), 3)
    ]
    return by_parts("laplace", x, output, cval, _added(filters, steps))


def _combine(
    function: str,
    input: ArrayLike,
    derivative: _Derivative,
    output: Output,
    mode: Modes,
    cval: complex,
    axes: Axes,
    reading: Sequence[Step] | None = None,
) -> ndarray:
    """The sum of a derivative along each axis, or for a magnitude the root of that of squares.

    `reading` says how far the derivative reads, if that is known.
    """
    x = convert(input)
    dtype = (complex_type if x.dtype.kind == "c" else result_type)(function, x, output)
    between = dtype if dtype.kind == "c" else sum_type(x, dtype)
    steps = list(each_axis(function, all_axes(axes, x.ndim), mode, modes=mode))

    def combine(part: ndarray) -> ndarray:
        if not steps:
            return rounded(part, dtype)
        terms = (convert(derivative(part, a, between, each, cval), None, x) for a, _, each in steps)
        if function.endswith("laplace"):
            return rounded(total(terms, len(steps)), dtype)
        squares = (core.square(cast_to(term, between)) for term in terms)
        return rounded(core.sqrt(total(squares, len(steps))), dtype)

    result = combine(x) if reading is None else in_bands(x, reaches_of(reading), dtype, combine)
    return deliver(function, result, output)


def generic_laplace(
    input: ArrayLike,
    derivative2: _Derivative,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> ndarray:
    """The sum over the axes of what `derivative2(input, axis, dtype, mode, cval, ...)` returns."""
    bound = _with_extras(derivative2, extra_arguments, extra_keywords)
    return _combine("generic_laplace", input, bound, output, mode, cval, axes)


def generic_gradient_magnitude(
    input: ArrayLike,
    derivative: _Derivative,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> ndarray:
    """The length over the axes of what `derivative(input, axis, dtype, mode, cval, ...)` gives."""
    bound = _with_extras(derivative, extra_arguments, extra_keywords)
    return _combine("generic_gradient_magnitude", input, bound, output, mode, cval, axes)


def _with_extras(
    derivative: _Derivative, arguments: Sequence[Any], keywords: Mapping[str, Any] | None
) -> _Derivative:
    return lambda *given: derivative(*given, *arguments, **(keywords or {}))


def _of_gaussian(
    function: str, x: ndarray, sigma: Reals, order: int, keywords: Mapping[str, Any]
) -> tuple[_Derivative, list[Step]]:
    def derivative(x: ndarray, axis: int, dtype: DType, mode: str, cval: complex) -> ndarray:
        orders = [order * (each == axis) for each in range(x.ndim)]
        return gaussian_filter(x, sigma, orders, dtype, mode, cval, **keywords)

    return derivative, gaussian_steps(function, range(x.ndim), sigma, order, "reflect", **keywords)


def gaussian_laplace(
    input: ArrayLike,
    sigma: Reals,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> ndarray:
    """The sum of a Gaussian's second derivatives. Other keywords go to `gaussian_filter`."""
    function, x = "gaussian_laplace", convert(input)
    chosen = all_axes(axes, x.ndim)
    sigmas = by_axis(function, "sigma", sigma, len(chosen))
    if len(chosen) < x.ndim:
        sigmas = [sigmas[chosen.index(axis)] if axis in chosen else 0 for axis in range(x.ndim)]
    derivative, reading = _of_gaussian(function, x, sigmas, 2, kwargs)
    return _combine(function, x, derivative, output, mode, cval, axes, reading)


def gaussian_gradient_magnitude(
    input: ArrayLike,
    sigma: Reals,
    output: Output = None,
    mode: Modes = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> ndarray:
    """The length of the gradient of the smoothed image. As in SciPy, every axis is smoothed."""
    function, x = "gaussian_gradient_magnitude", convert(input)
    derivative, reading = _of_gaussian(function, x, sigma, 1, kwargs)
    return _combine(function, x, derivative, output, mode, cval, axes, reading)
