"""Arrays as text. NumPy formats the elements that are shown, and only they leave the device."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager
from typing import Any

import numpy
from numpy import (
    base_repr,
    binary_repr,
    format_float_positional,
    format_float_scientific,
    get_printoptions,
    printoptions,
    set_printoptions,
)

from .. import _core
from .._core import Array
from .._interop import to_numpy
from ._base import FLOAT32, ArrayLike, cast_to, convert, core, ndarray

__all__ = [
    "array2string",
    "array_repr",
    "array_str",
    "base_repr",
    "binary_repr",
    "format_float_positional",
    "format_float_scientific",
    "get_printoptions",
    "printoptions",
    "set_printoptions",
]


def _shown(a: Any, threshold: Any = None, edgeitems: int | None = None) -> tuple[Any, Any]:
    """A host array that prints like `a` under the threshold that comes with it."""
    options = get_printoptions()
    threshold = options["threshold"] if threshold is None else threshold
    edge = options["edgeitems"] if edgeitems is None else edgeitems
    if not isinstance(a, Array):
        return numpy.asanyarray(a), threshold
    x = convert(a)
    x = cast_to(x, FLOAT32) if x.dtype.name == "bfloat16" else x
    if x.size <= threshold:
        return to_numpy(x), threshold
    # One element more than the edges keeps the "..." between them. With no edges, NumPy still
    # prints the last element.
    for axis, length in enumerate(x.shape):
        if length > 2 * edge + 1:
            ends = (
                x[(slice(None),) * axis + (end,)] for end in (slice(edge), slice(-edge - 1, None))
            )
            x = core.concat(list(ends), axis)
    return to_numpy(x), 0


def _under(threshold: Any) -> AbstractContextManager[Any]:
    """Every option is given again, as NumPy would otherwise drop the formatter."""
    options: dict[str, Any] = {**get_printoptions(), "threshold": threshold}
    return printoptions(**options)


def array2string(
    a: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
    separator: str = " ",
    prefix: str = "",
    *,
    threshold: int | None = None,
    edgeitems: int | None = None,
    **options: Any,
) -> str:
    """The elements in nested brackets. The other options are those of set_printoptions."""
    host, limit = _shown(a, threshold, edgeitems)
    leading = max_line_width, precision, suppress_small, separator, prefix
    return numpy.array2string(host, *leading, threshold=limit, edgeitems=edgeitems, **options)


def array_str(
    a: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """What str gives for an array."""
    host, threshold = _shown(a)
    with _under(threshold):
        return numpy.array_str(host, max_line_width, precision, suppress_small)


def array_repr(
    arr: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """What repr gives for an array."""
    host, threshold = _shown(arr)
    with _under(threshold):
        text = numpy.array_repr(host, max_line_width, precision, suppress_small)
    ending = re.search(r",\s+shape=\([^)]*\)(.*)$", text)
    if not isinstance(arr, Array) or host.shape == arr.shape or ending is None:
        return text
    values, notes = text[: ending.start()] + ",", f"shape={arr.shape}{ending[1]}"
    width = get_printoptions()["linewidth"] if max_line_width is None else max_line_width
    fits = len(values.rpartition("\n")[2]) + 1 + len(notes) <= width
    return values + (" " if fits else "\n" + " " * len("array(")) + notes


def represent(x: ndarray) -> str:
    if x.dtype.name == "bfloat16":
        return Array.__repr__(x)
    return repr(to_numpy(x)[()]) if _core.is_scalar(x) else array_repr(x)


def formatted(x: ndarray, specification: str) -> str:
    return (
        format(_shown(x)[0][()], specification)
        if x.ndim == 0
        else object.__format__(x, specification)
    )
