"""Connected components, and measurements of labelled regions.

Values stay on the device. Counts, positions, centres and slices are Python's own, so those wait.
"""

from __future__ import annotations

import operator
from typing import Any, TypeAlias

import numpy

from ... import _core, numpy as xp
from ..._core import Array
from ...numpy._base import (
    FLOAT64,
    ArrayLike,
    DType,
    cast_to,
    convert,
    core,
    implied,
    ndarray,
    on_host,
)
from .._base import unsupported
from ._morphology import generate_binary_structure
from ._regions import Region, Regions, fold, regions
from ._support import Output, deliver, real_image, result_type

__all__ = [
    "center_of_mass",
    "extrema",
    "find_objects",
    "histogram",
    "label",
    "maximum",
    "maximum_position",
    "mean",
    "median",
    "minimum",
    "minimum_position",
    "standard_deviation",
    "sum",
    "sum_labels",
    "variance",
]

Labels: TypeAlias = ArrayLike | None


def _structure(structure: Any, axes: int) -> Any:
    if structure is None:
        return generate_binary_structure(axes, 1)
    flags = on_host(structure).astype(bool)
    if flags.ndim != axes:
        raise RuntimeError(f"label: the structure has {flags.ndim} axes, and the input {axes}")
    if flags.shape != (3,) * axes:
        raise ValueError(f"label: the structure has shape {flags.shape}, not 3 along each axis")
    return flags


def _holds(dtype: DType, count: int) -> bool:
    """Whether the type has every whole number up to this."""
    if dtype.kind in "fc":
        return bool(count <= 2 ** (numpy.finfo(dtype).nmant + 1))
    return count <= (1 if dtype.kind == "b" else numpy.iinfo(dtype).max)


def label(input: ArrayLike, structure: Any = None, output: Output = None) -> Any:
    """The connected objects, numbered from 1, and their count; into an array, only the count."""
    x = real_image("label", input)
    if x.ndim > 3:
        raise unsupported("label", f"{x.ndim} axes; the most is 3")
    flags = _structure(structure, x.ndim)
    dtype = result_type("label", x, output, numpy.dtype("int32"))
    if isinstance(output, Array) and output.shape != x.shape:
        raise ValueError(f"label: output has shape {output.shape}, not {x.shape}")
    labels, total = _core.label(x, flags.tobytes()) if x.ndim else (x != 0, x != 0)
    count = int(total)
    if not _holds(dtype, count):
        raise RuntimeError(f"label: {dtype} cannot number {count} objects")
    result = deliver("label", cast_to(convert(labels), dtype), output)
    return count if isinstance(output, Array) else (result, count)


def find_objects(input: ArrayLike, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """For each label from 1, the slices of the least box around it, or None if it is absent."""
    x = convert(input)
    if x.dtype.kind == "c" or (x.dtype.kind == "f" and max_label < 1):
        raise TypeError(f"find_objects: the labels must be integers, not {x.dtype}")
    last = max(operator.index(max_label) if max_label >= 1 else int(x.max()), 0)
    if x.ndim == 0 or x.size == 0:
        return [() if x.size and int(x) == each + 1 else None for each in range(last)]
    # Only the ends of a row's runs can lie on a box.
    inner = (x[..., 1:-1] == x[..., :-2]) & (x[..., 1:-1] == x[..., 2:])
    is_end = xp.ones_like(x, bool)
    is_end[..., 1:-1] = ~inner
    places = core.flatnonzero(is_end & (x > 0))
    slots = xp.clip(x.reshape(-1)[places].astype("int64"), 0, last + 1)
    sides = []
    for length, at in zip(x.shape, xp.unravel_index(places, x.shape), strict=True):
        sides += [fold(length, last + 2, slots, at, False), fold(-1, last + 2, slots, at, True) + 1]
    table = on_host(xp.stack(sides))[:, 1:-1].tolist()
    boxes = zip(*(map(slice, *table[i : i + 2]) for i in range(0, len(table), 2)), strict=True)
    return [box if box[0].stop else None for box in boxes]


def sum_labels(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """The sum of the values with each label of `index`, or of all those with a positive label."""
    parts = regions("sum_labels", input, labels, index)
    return parts.report(parts.sum(parts.values))


def sum(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """Another name for `sum_labels`."""
    return sum_labels(input, labels, index)


def _average(parts: Region | Regions, values: ndarray, size: ndarray) -> ndarray:
    real = implied(FLOAT64, values)
    is_exact = values.dtype.kind in "biu" and values.dtype.itemsize < 8
    return parts.sum(values if is_exact else cast_to(values, real)).astype(real) / size.astype(real)


def mean(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """The mean of the values in each region, which is NaN for an empty one."""
    parts = regions("mean", input, labels, index)
    return parts.report(_average(parts, parts.values, parts.size()))


def variance(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """The mean of the squared deviations in each region."""
    parts = regions("variance", input, labels, index)
    size = parts.size()
    means = _average(parts, parts.values, size)
    deviations = cast_to(parts.values, means.dtype) - parts.spread(means)
    return parts.report(_average(parts, deviations * deviations, size))


def standard_deviation(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """The root of the variance in each region."""
    return core.sqrt(variance(input, labels, index))


def minimum(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """The least value in each region, or 0 for an absent label in a list."""
    parts = regions("minimum", input, labels, index)
    return parts.report(parts.extreme(False))


def maximum(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """The greatest value in each region, or 0 for an absent label in a list."""
    parts = regions("maximum", input, labels, index)
    return parts.report(parts.extreme(True))


def median(input: ArrayLike, labels: Labels = None, index: Any = None) -> ndarray:
    """The median of the values in each region."""
    parts = regions("median", input, labels, index)
    return parts.report(parts.median())


def _points(parts: Region | Regions, coordinates: Any) -> Any:
    """Host coordinates along a last axis, as a tuple for one region and else a list of tuples."""
    if isinstance(parts, Region):
        return tuple(coordinates)
    return list(map(tuple, coordinates.reshape(parts.asked.size, parts.values.ndim)))


def _positions(parts: Region | Regions, extreme: ndarray) -> Any:
    flat = on_host(parts.report(parts.position(extreme)))
    return _points(parts, numpy.stack(numpy.unravel_index(flat, parts.values.shape), -1))


def minimum_position(input: ArrayLike, labels: Labels = None, index: Any = None) -> Any:
    """Where each region first has its least value."""
    parts = regions("minimum_position", input, labels, index)
    return _positions(parts, parts.extreme(False))


def maximum_position(input: ArrayLike, labels: Labels = None, index: Any = None) -> Any:
    """Where each region first has its greatest value."""
    parts = regions("maximum_position", input, labels, index)
    return _positions(parts, parts.extreme(True))


def extrema(
    input: ArrayLike, labels: Labels = None, index: Any = None
) -> tuple[ndarray, ndarray, Any, Any]:
    """Each region's least and greatest value, and then their positions."""
    parts = regions("extrema", input, labels, index)
    low, high = parts.extreme(False), parts.extreme(True)
    return parts.report(low), parts.report(high), _positions(parts, low), _positions(parts, high)


def center_of_mass(input: ArrayLike, labels: Labels = None, index: Any = None) -> Any:
    """The mean position in each region, with the values as weights."""
    parts = regions("center_of_mass", input, labels, index)
    return _points(parts, on_host(parts.report(parts.centers())))


def histogram(
    input: ArrayLike, min: float, max: float, bins: int, labels: Labels = None, index: Any = None
) -> Any:
    """Each region's counts in equal bins from `min` to `max`, or None for an absent label.

    A list of labels gives NumPy's array of objects, which holds arrays on the device.
    """
    if labels is None and index is not None:
        raise ValueError("histogram: an index needs labels")
    parts = regions("histogram", input, labels, index, compact=True)
    edges = convert(numpy.linspace(float(min), float(max), bins + 1), None, parts.values)
    if min > max:
        raise ValueError(f"histogram: min is {min}, which is above max, {max}")
    if isinstance(parts, Region):
        is_absent = index is not None and parts.picked.size == 0
        return None if is_absent else xp.histogram(parts.picked, edges)[0]
    values = cast_to(parts.values, edges.dtype)
    places = parts.slots.astype("int64") * bins + core.searchsorted(edges[1:-1], values, None, True)
    places = xp.where((values >= edges[0]) & (values <= edges[-1]), places, -1)
    counts = core.label_sums(1, places, parts.count * bins)[:-1].reshape(parts.count, bins)
    rows = parts.report(counts)
    sizes = on_host(parts.report(parts.size()))
    result = numpy.full(sizes.shape, None)
    for at in zip(*sizes.nonzero(), strict=True):
        result[at] = rows[at]
    return result
