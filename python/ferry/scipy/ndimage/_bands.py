"""Filtering a band of an image at a time, where the whole would take too much memory as floats."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ...numpy import concatenate, empty
from ...numpy._base import FLOAT32, FLOAT64, DType, convert, implied, ndarray

_HELD_FLOATS = 4  # for each pixel, by a filter of several calls
_LEAST_BAND = 1 << 18  # elements: fewer are not worth the calls


def sum_type(x: ndarray, dtype: DType) -> DType:
    """The type in which the library takes the sums from `x` to a result of `dtype`."""
    single = all(each.itemsize <= 2 or each == FLOAT32 for each in (x.dtype, dtype))
    return FLOAT32 if single else implied(FLOAT64, x)


def is_widened(x: ndarray, dtype: DType) -> bool:
    """Whether a linear filter holds its image or its result in a wider type."""
    return any(each.str[1:] in ("i1", "i4", "u4") for each in (x.dtype, dtype))


def in_bands(
    x: ndarray, reaches: Mapping[int, int], dtype: DType, run: Callable[[ndarray], ndarray]
) -> ndarray:
    """`run(x)`, a band at a time, so that its floats together are about as large as the image.

    It gives a `dtype`, and reads no further along an axis than its reach, or 0 if it has none.
    """
    share = _HELD_FLOATS * sum_type(x, dtype).itemsize // x.dtype.itemsize
    wanted = min(share, x.size // _LEAST_BAND)
    if wanted < 2:
        return run(x)
    counts = [min(wanted, n // (2 * reaches.get(a, 0) + 1)) for a, n in enumerate(x.shape)]
    count = max(counts)
    if count < 3:
        return run(x)
    axis = counts.index(count)
    length, reach = x.shape[axis], reaches.get(axis, 0)

    def rows(first: int, end: int) -> tuple[slice, ...]:
        return (*[slice(None)] * axis, slice(first, end))

    result = empty(x.shape, dtype, device=x.device)
    for band in range(count):
        first, end = band * length // count, (band + 1) * length // count
        parts = [x[rows(max(first - reach, 0), end + reach)]]
        # Beyond an outer band's margin lies the image's far end, which a border that wraps reads.
        if reach and first == 0:
            parts.append(x[rows(length - reach, length)])
        if reach and end == length:
            parts.insert(0, x[rows(0, reach)])
        lead = 0 if first == 0 else reach * len(parts)
        given = parts[0] if len(parts) == 1 else convert(concatenate(parts, axis))
        result[rows(first, end)] = run(given)[rows(lead, lead + end - first)]
    return result
