"""Binary morphology. `brute_force` chooses among SciPy's methods, and changes no result."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy

from ..._core import Array
from ..._typing import Axes
from ...numpy import zeros_like
from ...numpy._base import BOOL, ArrayLike, all_axes, cast_to, convert, core, ndarray, on_host
from ._footprints import HostArray, Window, on_long_lines, shaped
from ._support import ByAxis, Output, along, by_axis, deliver, real_image, result_type

__all__ = [
    "binary_closing",
    "binary_dilation",
    "binary_erosion",
    "binary_fill_holes",
    "binary_hit_or_miss",
    "binary_opening",
    "binary_propagation",
    "generate_binary_structure",
    "iterate_structure",
]

_UNTIL_STABLE = -1


def generate_binary_structure(rank: int, connectivity: int) -> HostArray:
    """A pixel and its neighbours that differ along at most `connectivity` axes, on the host."""
    moved = (numpy.indices((3,) * max(rank, 0)) != 1).sum(axis=0)
    return numpy.asarray(moved <= max(connectivity, 1))


def iterate_structure(structure: ArrayLike, iterations: int, origin: ByAxis | None = None) -> Any:
    """The structure of one step that matches this many, on the host; and its origin if given."""
    given = on_host(structure)
    if iterations < 2:
        return given.copy()
    result = given != 0
    for _ in range(iterations - 1):
        grown = numpy.zeros(numpy.add(result.shape, given.shape) - 1, bool)
        for corner in numpy.argwhere(given):
            grown[tuple(map(slice, corner, corner + result.shape))] |= result
        result = grown
    if origin is None:
        return result
    origins = by_axis("iterate_structure", "origin", origin, given.ndim)
    return result, [iterations * each for each in origins]


def _or_default(structure: ArrayLike | None, x: ndarray, axes: Axes) -> HostArray:
    if structure is None:
        return generate_binary_structure(len(all_axes(axes, x.ndim)), 1)
    return on_host(structure)


def _steps(
    function: str,
    halves: str,
    input: ArrayLike,
    structure: ArrayLike | None,
    iterations: int,
    mask: ArrayLike | None,
    border_value: int,
    origin: ByAxis,
    axes: Axes,
) -> ndarray:
    """Erodes or dilates, for each word of `halves` in turn."""
    x = real_image(function, input)
    window = shaped(function, x, _or_default(structure, x, axes), None, origin, "constant", axes)
    count = min(iterations, 2**62) if operator.index(iterations) > 0 else _UNTIL_STABLE
    given = [] if mask is None else [convert(mask, None, x)]
    if given and given[0].shape != x.shape:
        raise RuntimeError(f"{function}: the mask has shape {given[0].shape}, not {x.shape}")

    def call(window: Window, spatial: Sequence[int], x: ndarray, *given: ndarray) -> ndarray:
        masks: list[ndarray] = []

        def keep(arranged: ndarray, _: bool) -> ndarray:
            masks.append(arranged)
            return arranged

        def run(images: ndarray, channels_last: bool) -> ndarray:
            rest = (channels_last, count, masks[0] if masks else None, bool(border_value))
            for half in halves.split():
                images = getattr(core, f"binary_{half}")(images, *window.arguments(spatial), *rest)
            return images

        for each in given:
            along(function, each, spatial, keep)
        return along(function, x, spatial, run)

    return on_long_lines(call, window, window.spatial_axes(), x, *given)


def _finish(function: str, result: ndarray, output: Output) -> ndarray:
    """As in SciPy, only an array changes the result's type."""
    dtype = result_type(function, result, output)
    return deliver(function, cast_to(result, dtype if isinstance(output, Array) else BOOL), output)


def binary_erosion(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    mask: ArrayLike | None = None,
    output: Output = None,
    border_value: int = 0,
    origin: ByAxis = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """True where all the pixels under the structure are. With no iterations, until stable."""
    name = "binary_erosion"
    result = _steps(name, "erosion", input, structure, iterations, mask, border_value, origin, axes)
    return _finish(name, result, output)


def binary_dilation(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    mask: ArrayLike | None = None,
    output: Output = None,
    border_value: int = 0,
    origin: ByAxis = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """True where any pixel under the turned structure is. With no iterations, until stable."""
    name = "binary_dilation"
    result = _steps(
        name, "dilation", input, structure, iterations, mask, border_value, origin, axes
    )
    return _finish(name, result, output)


def binary_opening(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    output: Output = None,
    origin: ByAxis = 0,
    mask: ArrayLike | None = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """Erodes and then dilates, which removes small objects."""
    name = "binary_opening"
    result = _steps(
        name, "erosion dilation", input, structure, iterations, mask, border_value, origin, axes
    )
    return _finish(name, result, output)


def binary_closing(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    output: Output = None,
    origin: ByAxis = 0,
    mask: ArrayLike | None = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """Dilates and then erodes, which fills small gaps."""
    name = "binary_closing"
    result = _steps(
        name, "dilation erosion", input, structure, iterations, mask, border_value, origin, axes
    )
    return _finish(name, result, output)


def binary_hit_or_miss(
    input: ArrayLike,
    structure1: ArrayLike | None = None,
    structure2: ArrayLike | None = None,
    output: Output = None,
    origin1: ByAxis = 0,
    origin2: ByAxis | None = None,
    *,
    axes: Axes = None,
) -> ndarray:
    """True where the pixels under the first structure are, and none under the second."""
    name = "binary_hit_or_miss"
    x = cast_to(real_image(name, input), BOOL)
    first = _or_default(structure1, x, axes)
    second = numpy.logical_not(first) if structure2 is None else structure2
    origin2 = origin1 if origin2 is None else origin2
    hits = _steps(name, "erosion", x, first, 1, None, 0, origin1, axes)
    return _finish(
        name, hits & _steps(name, "erosion", ~x, second, 1, None, 1, origin2, axes), output
    )


def binary_propagation(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    output: Output = None,
    border_value: int = 0,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """Dilates within the mask until nothing changes."""
    name = "binary_propagation"
    result = _steps(name, "dilation", input, structure, 0, mask, border_value, origin, axes)
    return _finish(name, result, output)


def binary_fill_holes(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    output: Output = None,
    origin: ByAxis = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """Makes true whatever background cannot be reached from the edges."""
    name = "binary_fill_holes"
    background = ~cast_to(real_image(name, input), BOOL)
    nothing = zeros_like(background)
    return _finish(
        name, ~_steps(name, "dilation", nothing, structure, 0, background, 1, origin, axes), output
    )
