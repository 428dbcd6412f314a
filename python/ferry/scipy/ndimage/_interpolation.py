"""Splines through an image: their coefficients, and their values at other positions."""

from __future__ import annotations

import dataclasses
import functools
import math
import operator
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy

from ..._core import Array
from ...numpy._base import (
    FLOAT64,
    ArrayLike,
    DType,
    convert,
    convert_all,
    core,
    implied,
    ndarray,
    on_host,
    one_axis,
)
from .._base import unsupported
from ._linear import by_parts
from ._support import Output, along, borders, by_axis

__all__ = [
    "affine_transform",
    "geometric_transform",
    "map_coordinates",
    "rotate",
    "shift",
    "spline_filter",
    "spline_filter1d",
    "zoom",
]

Numbers: TypeAlias = "numpy.ndarray[Any, Any]"
ByAxis: TypeAlias = float | Sequence[float] | ArrayLike


@dataclasses.dataclass(frozen=True)
class _Spline:
    """What a call asks of a real image, or of one part of a complex one."""

    function: str
    order: int
    mode: str
    cval: complex = 0.0
    prefilter: bool = True
    dtype: DType = FLOAT64

    def options(self, channels_last: bool) -> tuple[object, ...]:
        """The arguments that the extension's functions end with."""
        (border,) = borders(self.function, [self.mode], 1)
        ends_at_centres = self.mode in ("constant", "wrap")
        flags = (ends_at_centres, not self.prefilter, channels_last)
        return (self.order, border, *flags, self.cval, self.dtype)

    def apply(
        self, x: ndarray, output: Output, run: Callable[[ndarray, _Spline], ndarray]
    ) -> ndarray:
        """`run` on each part of `x`, with that part's constant and type, delivered to `output`."""
        if not 0 <= operator.index(self.order) <= 5:
            raise RuntimeError(f"{self.function}: the order is from 0 to 5, not {self.order}")
        borders(self.function, [self.mode], 1)

        def of_part(part: ndarray, cval: float, dtype: DType) -> ndarray:
            return run(part, dataclasses.replace(self, cval=cval, dtype=dtype))

        return by_parts(self.function, x, output, self.cval, of_part)


def _in_threes(
    x: ndarray, spline: _Spline, axes: Sequence[int], run: Callable[..., ndarray]
) -> ndarray:
    """`run(spline, axes, images, channels_last)` for work that separates, three axes at a time."""
    for start in range(0, len(axes), 3):
        some = axes[start : start + 3]
        step = spline
        if start + 3 < len(axes):
            step = dataclasses.replace(spline, dtype=implied(FLOAT64, x))
        x = along(spline.function, x, some, functools.partial(run, step, some))
    return x


def _filter(x: ndarray, spline: _Spline, axes: Sequence[int], output: Output) -> ndarray:
    def run(step: _Spline, some: Sequence[int], images: ndarray, channels_last: bool) -> ndarray:
        return core.spline_filter(images, len(some), *step.options(channels_last))

    def of_part(part: ndarray, each: _Spline) -> ndarray:
        return _in_threes(part[None], each, [axis + 1 for axis in axes] or [0], run)[0, ...]

    if output is numpy.float64:
        output = implied(numpy.dtype(complex if x.dtype.kind == "c" else float), x)
    return spline.apply(x, output, of_part)


def spline_filter1d(
    input: ArrayLike,
    order: int = 3,
    axis: int = -1,
    output: Output = numpy.float64,
    mode: str = "mirror",
) -> ndarray:
    """The coefficients of the spline through the values along an axis."""
    x = convert(input)
    axes = [one_axis(axis, x.ndim)] if order > 1 else []
    return _filter(x, _Spline("spline_filter1d", order, mode), axes, output)


def spline_filter(
    input: ArrayLike, order: int = 3, output: Output = numpy.float64, mode: str = "mirror"
) -> ndarray:
    """The coefficients of the spline through the values along every axis."""
    if order < 2:
        raise RuntimeError(f"spline_filter: the order is from 2 to 5, not {order}")
    x = convert(input)
    return _filter(x, _Spline("spline_filter", order, mode), range(x.ndim), output)


def _with_axes(function: str, input: ArrayLike) -> ndarray:
    x = convert(input)
    if x.ndim == 0:
        raise RuntimeError(f"{function}: the input has no axes")
    return x


def _sample(x: ndarray, positions: ndarray, spline: _Spline, output: Output) -> ndarray:
    if positions.ndim < 2 or not 0 < x.ndim == len(positions):
        raise RuntimeError(
            f"{spline.function}: coordinates of shape {positions.shape} do not list positions "
            f"in an input of shape {x.shape}"
        )
    if x.ndim > 3:
        raise unsupported(spline.function, f"an input of {x.ndim} axes; the most is 3")
    return spline.apply(
        x, output, lambda part, each: core.sample_image(part, positions, *each.options(False))
    )


def map_coordinates(
    input: ArrayLike,
    coordinates: ArrayLike,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> ndarray:
    """The input at the positions whose coordinates lie along the first axis of `coordinates`."""
    x, positions = convert_all(input, coordinates)
    return _sample(x, positions, _Spline("map_coordinates", order, mode, cval, prefilter), output)


def geometric_transform(
    input: ArrayLike,
    mapping: Callable[..., Sequence[float]],
    output_shape: Sequence[int] | None = None,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    extra_arguments: tuple[Any, ...] = (),
    extra_keywords: Mapping[str, Any] | None = None,
) -> ndarray:
    """The input at the position that `mapping`, called on the host, gives for each index."""
    x = _with_axes("geometric_transform", input)
    if not callable(mapping):
        raise unsupported("geometric_transform", "a mapping that Python cannot call")
    shape = x.shape if output_shape is None else tuple(output_shape)
    listed = [
        mapping(at, *extra_arguments, **(extra_keywords or {})) for at in numpy.ndindex(shape)
    ]
    if any(len(each) != x.ndim for each in listed):
        raise ValueError(f"geometric_transform: the mapping must give {x.ndim} coordinates")
    positions = numpy.array(listed, float).T.reshape(x.ndim, *shape)
    spline = _Spline("geometric_transform", order, mode, cval, prefilter)
    return _sample(x, convert(positions, None, x), spline, output)


def _warp(
    x: ndarray,
    spline: _Spline,
    matrix: Numbers,
    offset: Numbers,
    origin: Numbers,
    shape: Sequence[int],
) -> ndarray:
    """An array of that shape whose element p is `x` at matrix @ (p - origin) + offset."""
    changed = matrix != numpy.eye(x.ndim)
    moves = changed.any(0) | changed.any(1) | (offset != origin) | numpy.not_equal(shape, x.shape)
    if spline.order > 1 and not spline.prefilter:
        moves[:] = True  # the spline is not its coefficients, even at whole positions
    axes = numpy.flatnonzero(moves).tolist()
    if not axes and spline.dtype == x.dtype:
        return x.copy()
    if not axes:
        axes, spline = [x.ndim - 1], dataclasses.replace(spline, order=0)
    if len(axes) > 3 and numpy.count_nonzero(matrix) > numpy.count_nonzero(matrix.diagonal()):
        raise unsupported(spline.function, f"a matrix that moves {len(axes)} axes; the most is 3")

    def run(step: _Spline, some: list[int], images: ndarray, channels_last: bool) -> ndarray:
        rows = numpy.column_stack([matrix[some][:, some], offset[some]])
        numbers = rows.tobytes() + origin[some].tobytes()
        lengths = [shape[axis] for axis in some]
        return core.warp_affine(images, numbers, lengths, *step.options(channels_last))

    return _in_threes(x, spline, axes, run)


def _numbers(function: str, name: str, value: ByAxis, count: int) -> Numbers:
    return numpy.array(by_axis(function, name, on_host(value), count), float).reshape(count)


def _read_matrix(given: ArrayLike, offset: ByAxis, rows: int, columns: int) -> tuple[Numbers, ...]:
    """The matrix, the offset and the origin, with axes of length 1 put before a shorter output."""
    matrix = on_host(given).astype(float)
    if matrix.shape in ((rows, rows + 1), (rows + 1, rows + 1)):
        if len(matrix) > rows and matrix[rows].tolist() != [0] * rows + [1]:
            raise ValueError(
                "affine_transform: a homogeneous matrix ends in the row (0, ..., 0, 1)"
            )
        matrix, offset = matrix[:rows, :rows], matrix[:rows, rows]
    if matrix.shape != (rows, columns) and (matrix.shape != (rows,) or rows != columns):
        raise RuntimeError(
            f"affine_transform: a matrix of shape {numpy.shape(given)} does not take "
            f"{columns} axes to {rows}"
        )
    shifts = _numbers("affine_transform", "offset", offset, rows)
    if matrix.ndim == 1 and matrix.all():
        # SciPy shifts before it scales, which decides the side of an edge that a position is on.
        return numpy.diag(matrix), numpy.zeros(rows), -shifts / matrix
    if columns > rows:
        raise unsupported("affine_transform", "an output with more axes than the input")
    square = numpy.zeros((rows, rows))
    square[:, -columns:] = matrix if matrix.ndim == 2 else numpy.diag(matrix)
    return square, shifts, numpy.zeros(rows)


def affine_transform(
    input: ArrayLike,
    matrix: ArrayLike,
    offset: ByAxis = 0.0,
    output_shape: Sequence[int] | None = None,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> ndarray:
    """An array whose element p is the input at matrix @ p + offset."""
    x = _with_axes("affine_transform", input)
    if output_shape is None:
        output_shape = output.shape if isinstance(output, Array) else x.shape
    shape = tuple(map(operator.index, output_shape))
    if not shape:
        raise RuntimeError("affine_transform: the output has no axes")
    square, shifts, origin = _read_matrix(matrix, offset, x.ndim, len(shape))

    def of_part(part: ndarray, each: _Spline) -> ndarray:
        lengths = (1,) * (x.ndim - len(shape)) + shape
        return _warp(part, each, square, shifts, origin, lengths).reshape(shape)

    return _Spline("affine_transform", order, mode, cval, prefilter).apply(x, output, of_part)


def shift(
    input: ArrayLike,
    shift: ByAxis,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> ndarray:
    """The input moved along each axis, by whole pixels or not."""
    x = _with_axes("shift", input)
    motion = (numpy.eye(x.ndim), numpy.zeros(x.ndim), _numbers("shift", "shift", shift, x.ndim))
    spline = _Spline("shift", order, mode, cval, prefilter)
    return spline.apply(x, output, lambda part, each: _warp(part, each, *motion, x.shape))


def zoom(
    input: ArrayLike,
    zoom: ByAxis,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> ndarray:
    """The input scaled along each axis. Its outer centres stay, or with `grid_mode` its edges."""
    x = _with_axes("zoom", input)
    factors = _numbers("zoom", "zoom", zoom, x.ndim).tolist()
    shape = [round(length * factor) for length, factor in zip(x.shape, factors, strict=True)]
    if grid_mode and mode in ("constant", "wrap"):
        warnings.warn(f"zoom: 'grid-{mode}' suits grid_mode better than {mode!r}", stacklevel=2)
    less = 0 if grid_mode else 1
    scales = [
        (n - less) / (m - less) if m > less else 1.0 for n, m in zip(x.shape, shape, strict=True)
    ]
    corner = numpy.full(x.ndim, -0.5 if grid_mode else 0.0)
    motion = (numpy.diag(scales), corner, corner)
    spline = _Spline("zoom", order, mode, cval, prefilter)
    return spline.apply(x, output, lambda part, each: _warp(part, each, *motion, shape))


def _cos_sin(degrees: float) -> tuple[float, float]:
    """Exact for quarter turns, which would otherwise move the edges out of the image."""
    quarters = math.floor(abs(degrees) / 90 + 0.5)
    rest = math.radians(abs(degrees) - 90 * quarters)
    turned = complex(math.cos(rest), math.sin(rest)) * (1, 1j, -1, -1j)[quarters % 4]
    return turned.real, turned.imag if degrees >= 0 else -turned.imag


def rotate(
    input: ArrayLike,
    angle: float,
    axes: Sequence[int] = (1, 0),
    reshape: bool = True,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> ndarray:
    """The input turned by degrees in the plane of two axes; with `reshape`, all of it is kept."""
    x = convert(input)
    plane = sorted({int(axis) % x.ndim for axis in axes if axis in range(-x.ndim, x.ndim)})
    if len(plane) != 2 or len(axes) != 2:
        raise ValueError(f"rotate: {tuple(axes)} are not two axes of an input of shape {x.shape}")
    if not math.isfinite(angle):
        raise ValueError(f"rotate: the angle {angle} is not finite")
    cos, sin = _cos_sin(float(angle))
    matrix = numpy.array([[cos, sin], [-sin, cos]])
    before = after = numpy.array([x.shape[axis] for axis in plane])
    if reshape:
        after = (abs(matrix * before).sum(1) + 0.5).astype(int)
    offset = (before - 1) / 2 - matrix @ ((after - 1) / 2)
    numbers = numpy.column_stack([matrix, offset]).tobytes() + numpy.zeros(2).tobytes()

    def run(step: _Spline, _: list[int], images: ndarray, channels_last: bool) -> ndarray:
        return core.warp_affine(images, numbers, after.tolist(), *step.options(channels_last))

    spline = _Spline("rotate", order, mode, cval, prefilter)
    return spline.apply(x, output, lambda part, each: _in_threes(part, each, plane, run))
