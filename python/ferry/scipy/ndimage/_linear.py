"""What the linear filters share: runs of neighbouring axes, sums of terms, and complex parts."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy

from ..._core import Array
from ...numpy._base import DType, core, implied, ndarray
from ._bands import in_bands, is_widened, sum_type
from ._support import Modes, Output, along, borders, by_axis, deliver, result_type, rounded

# A filter of real images, from the image, the constant beyond it and the result's type.
Filter: TypeAlias = Callable[[ndarray, float, DType], ndarray]
# One call of the extension, from the image, the steps' values and the options that filters share.
Call: TypeAlias = Callable[..., ndarray]
Reals: TypeAlias = float | Sequence[float]
_CONSTANT = 1


class Step(NamedTuple):
    """What a separable filter does along one axis."""

    axis: int
    value: Any
    border: int
    origin: int = 0
    reach: int = 1  # no pixel that it reads is further away


def each_axis(function: str, axes: Sequence[int], mode: Modes, **lists: Any) -> Iterable[Any]:
    """For each axis: itself, its border, and its value from each list."""
    values = [by_axis(function, name, each, len(axes)) for name, each in lists.items()]
    return zip(axes, borders(function, mode, len(axes)), *values, strict=True)


def reaches_of(steps: Sequence[Step]) -> dict[int, int]:
    """How far the steps read along each axis."""
    return {step.axis: step.reach for step in steps}


def sparing(run: Filter, reaches: Mapping[int, int]) -> Filter:
    """The filter of one call, in bands where that call would widen its image."""

    def apply(x: ndarray, constant: float, dtype: DType) -> ndarray:
        if is_widened(x, dtype):
            return in_bands(x, reaches, dtype, lambda part: run(part, constant, dtype))
        return run(x, constant, dtype)

    return apply


def _runs(steps: Sequence[Step], constant: float) -> list[list[Step]]:
    """The steps in groups that one call can take, whose axes ascend and lie within three."""
    # The order matters only if a constant is added between the steps.
    if constant == 0 or all(step.border != _CONSTANT for step in steps):
        steps = sorted(steps, key=lambda step: step.axis)
    runs: list[list[Step]] = []
    for step in steps:
        if runs and runs[-1][-1].axis < step.axis < runs[-1][0].axis + 3:
            runs[-1].append(step)
        else:
            runs.append([step])
    return runs


def separable(function: str, steps: Sequence[Step], call: Call, idle: Any) -> Filter:
    """The filter that takes these steps. `idle` is the value that leaves an axis alone."""

    def take(x: ndarray, run: list[Step], constant: float, dtype: DType) -> ndarray:
        given = {step.axis: step for step in run}
        span = range(run[0].axis, run[-1].axis + 1)
        _, values, border, origin, _ = zip(
            *(given.get(a, Step(a, idle, 0)) for a in span), strict=True
        )
        return along(
            function,
            x,
            span,
            lambda y, last: call(y, values, border, constant, origin, last, dtype),
        )

    def apply(x: ndarray, constant: float, dtype: DType) -> ndarray:
        if not steps:
            return rounded(x, dtype)
        *earlier, last = _runs(steps, constant)
        between = sum_type(x, dtype)

        def take_all(part: ndarray) -> ndarray:
            for run in earlier:
                part = take(part, run, constant, between)
            return take(part, last, constant, dtype)

        if earlier or is_widened(x, dtype):
            return in_bands(x, reaches_of(steps), dtype, take_all)
        return take_all(x)

    return apply


def doubles(values: Any) -> bytes:
    """Reals as the extension takes them."""
    return numpy.asarray(values, numpy.float64).tobytes()


def by_lists(function: str, steps: Sequence[Step]) -> Filter:
    """The separable filter whose steps' values are lists of weights."""

    def call(x: ndarray, lists: Sequence[Any], *shared: Any) -> ndarray:
        sizes = [len(each) for each in lists]
        return core.separable_filter(x, sizes, doubles(numpy.concatenate(lists)), *shared)

    return separable(function, steps, call, [1])


def total(terms: Iterator[ndarray], count: int) -> ndarray:
    """The sum of `count` terms, which is at least one. The last addition stays pending."""
    result = next(terms)
    for taken in range(1, count):
        if taken > 1:
            core.eval(result)  # which lets go of the terms so far
        result = result + next(terms)
    return result


def complex_type(function: str, x: ndarray, output: Output) -> DType:
    """The type of a result that is complex, whatever `output` asks for."""
    dtype = result_type(function, x, output)
    if dtype.kind != "c" and isinstance(output, Array):
        raise RuntimeError(f"{function}: the result is complex, but output has type {dtype}")
    if dtype.kind != "c" and output is not None:
        warnings.warn(f"{function}: the result is complex, and not {dtype}", stacklevel=4)
    return implied(numpy.promote_types(dtype, numpy.complex64), x)


def by_parts(function: str, x: ndarray, output: Output, cval: complex, *filters: Filter) -> ndarray:
    """What a filter returns. A second filter stands for the imaginary parts of the weights."""
    if x.dtype.kind != "c" and isinstance(cval, complex | numpy.complexfloating):
        raise ValueError(f"{function}: cval is complex, but the input is real")
    constant = complex(cval)
    if x.dtype.kind != "c" and len(filters) == 1:
        result = filters[0](x, constant.real, result_type(function, x, output))
        return deliver(function, result, output)
    dtype = complex_type(function, x, output)
    part = numpy.finfo(dtype).dtype
    parts = [(x.real, constant.real)] + ([(x.imag, constant.imag)] if x.dtype.kind == "c" else [])
    terms = [each(image, beyond, part) for each in filters for image, beyond in parts]
    if len(terms) == 4:
        terms = [terms[0] - terms[3], terms[1] + terms[2]]
    return deliver(function, core.make_complex(*terms), output)
