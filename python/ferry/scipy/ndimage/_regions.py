"""The regions that a measurement's `labels=` and `index=` name, and reductions over them."""

from __future__ import annotations

import functools
from typing import Any

import numpy

from ... import numpy as xp
from ...numpy._base import (
    FLOAT64,
    INT64,
    ArrayLike,
    cast_to,
    convert,
    convert_all,
    core,
    implied,
    ndarray,
    on_host,
)
from .._base import unsupported

_CLIP = 1
# Up to here, or the number of pixels, a label is its own slot.
_SMALL_LABELS = 1024


def fold(start: Any, count: int, slots: ndarray, values: ndarray, greatest: bool) -> ndarray:
    """The greatest or least of `start` and the values in each of `count` slots."""
    result = xp.full(count, start, values.dtype, device=values.device)
    scatter = core.scatter_max if greatest else core.scatter_min
    scatter(result, (0,), [slots.reshape(-1)], values.reshape(-1), _CLIP)
    return result


class Region:
    """The values that a mask picks, or all of them. Results have no axes."""

    def __init__(self, values: ndarray, mask: ndarray | None) -> None:
        self.values, self.mask = values, mask

    def sum(self, values: ndarray) -> ndarray:
        """Of values in the image's shape."""
        return convert(values if self.mask is None else xp.where(self.mask, values, False)).sum()

    def size(self) -> ndarray:
        """How many values there are."""
        return self.sum(xp.ones_like(self.values, bool))

    def spread(self, result: ndarray) -> ndarray:
        """For each pixel, the result of its region."""
        return result

    def report(self, result: ndarray) -> ndarray:
        """Results as the caller asked for them."""
        return result

    @functools.cached_property
    def picked(self) -> ndarray:
        """The values as a vector."""
        return self.values.reshape(-1) if self.mask is None else self.values[self.mask]

    def extreme(self, greatest: bool) -> ndarray:
        """The greatest or the least value."""
        return self.picked.max() if greatest else self.picked.min()

    def position(self, extreme: ndarray) -> ndarray:
        """The flat index of the first pixel that has this value."""
        equal = (self.values == extreme) | (xp.isnan(self.values) & xp.isnan(extreme))
        return convert(equal if self.mask is None else equal & self.mask).argmax()

    def median(self) -> ndarray:
        """NaN if there are no values."""
        return convert(xp.median(self.picked))

    def centers(self) -> ndarray:
        """The centre of mass, along a last axis."""
        slots = xp.zeros_like(self.values, bool) if self.mask is None else ~self.mask
        return core.label_centers(self.values, slots, 0)[0]


class Regions:
    """The same for a list of labels. Each pixel has one of `count` slots, the last of which is for
    those that nobody asked about. Results are by slot, and 0 where that is empty."""

    def __init__(self, values: ndarray, labels: ndarray, index: Any, compact: bool) -> None:
        self.values, self.labels = values, labels
        most = max(labels.size, _SMALL_LABELS)
        whole = labels.dtype.kind in "biu" and index.dtype.kind in "biu"
        if whole and not compact and numpy.all((index >= 0) & (index <= numpy.int64(most))):
            self.count = int(index.max(initial=0)) + 2
            # As unsigned numbers, negative labels are the greatest.
            unsigned = labels.astype("uint64" if labels.dtype.itemsize == 8 else "uint32")
            slots, asked = xp.minimum(unsigned, self.count - 1), index
        else:
            slots, asked = self._look_up(index)
        self.slots = convert(slots).astype("int32")
        self.asked = convert(asked, INT64, values)

    def _look_up(self, index: Any) -> tuple[ndarray, Any]:
        names, asked = numpy.unique(index, return_inverse=True)
        with numpy.errstate(all="ignore"):
            typed = names.astype(self.labels.dtype)
        # Those that the labels' type cannot hold get the slots after the others'.
        possible = typed == names
        order = numpy.argsort(~possible, kind="stable")
        self.count = len(names) + 1
        slots = xp.full_like(self.labels, len(names), INT64)
        if possible.any():
            table = convert(typed[possible], None, self.labels)
            near = core.searchsorted(table, self.labels, None, False)
            slots = xp.where(core.take(table, near, 0, _CLIP) == self.labels, near, slots)
        return slots, numpy.argsort(order)[asked].reshape(index.shape)

    def sum(self, values: ndarray) -> ndarray:
        """Of values in the image's shape, as floats."""
        real = implied(FLOAT64, values)
        summed = values.astype(real) if values.dtype.itemsize == 8 else values
        return cast_to(core.label_sums(summed, self.slots, self.count - 1), real)

    def size(self) -> ndarray:
        """How many values there are."""
        return core.label_sums(1, self.slots, self.count - 1)

    def spread(self, result: ndarray) -> ndarray:
        """For each pixel, the result of its region."""
        return core.take(result, self.slots, 0, _CLIP)

    def report(self, result: ndarray) -> ndarray:
        """Results in the order and the shape of the index."""
        return core.take(result, self.asked, 0, _CLIP)

    def _fold(self, start: Any, values: ndarray, greatest: bool) -> ndarray:
        return fold(start, self.count, self.slots, values, greatest)

    @functools.cached_property
    def _contents(self) -> ndarray:
        """0 for an empty slot, 1 for one that has only NaNs, and else 2."""
        return self._fold(0, 2 - xp.isnan(self.values).astype("uint8"), True)

    def extreme(self, greatest: bool) -> ndarray:
        """The greatest or the least value. As in a sort, NaN is greater than any number."""
        values = self.values
        if values.dtype.kind == "f":
            start = -numpy.inf if greatest else numpy.inf
            numbers = values if greatest else xp.where(xp.isnan(values), start, values)
            found = xp.where(self._contents == 1, numpy.nan, self._fold(start, numbers, greatest))
        else:
            ends = numpy.iinfo("uint8" if values.dtype.kind == "b" else values.dtype)
            found = self._fold(ends.min if greatest else ends.max, values, greatest)
        return xp.where(self._contents == 0, False, found)

    def position(self, extreme: ndarray) -> ndarray:
        """The flat index of the first pixel that has this value."""
        values, wanted = self.values, self.spread(extreme)
        equal = (values == wanted) | (xp.isnan(values) & xp.isnan(wanted))
        places = xp.arange(values.size, device=values.device).reshape(values.shape)
        first = self._fold(values.size, xp.where(equal, places, values.size), False)
        return xp.where(first == values.size, 0, first)

    def median(self) -> ndarray:
        """For an empty slot, SciPy's is the least value of the least label."""
        values = self.values.reshape(-1)
        order = core.lexsort([values, self.slots.reshape(-1)], 0)
        sizes = self.size()
        starts = xp.cumsum(sizes) - sizes
        real = values.dtype if values.dtype.kind == "f" else implied(FLOAT64, values)
        low, high = (
            values[core.take(order, starts + middle, 0, _CLIP)].astype(real)
            for middle in ((sizes - 1) // 2, sizes // 2)
        )
        first = xp.where(self.labels == self.labels.min(), self.values.astype(real), numpy.nan)
        return xp.where(sizes == 0, xp.fmin.reduce(first, None), (low + high) / 2)

    def centers(self) -> ndarray:
        """The centre of mass, along a last axis."""
        return core.label_centers(self.values, self.slots, self.count - 1)


def regions(
    function: str, input: ArrayLike, labels: ArrayLike | None, index: Any, compact: bool = False
) -> Region | Regions:
    """What the arguments name. With `compact`, there is a slot only for each label in `index`."""
    arrays = convert_all(input) if labels is None else convert_all(input, labels)
    if any(each.dtype.kind == "c" for each in arrays):
        raise unsupported(function, "complex numbers")
    if labels is None:
        return Region(arrays[0], None)
    values, marks = xp.broadcast_arrays(*arrays)
    if index is None:
        return Region(values, marks > 0)
    if isinstance(index, int | float) or getattr(index, "ndim", None) == 0:
        return Region(values, marks == index)
    listed = on_host(index)
    if listed.dtype.kind not in "biuf":
        raise TypeError(f"{function}: index must be a real number or a list of them")
    return Regions(values, marks, listed, compact)
