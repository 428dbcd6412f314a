"""Joining arrays, and splitting them into views."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy

from .._core import Array
from ._base import (
    ArrayLike,
    DTypeLike,
    as_dtype,
    cast_to,
    convert,
    convert_all,
    core,
    implied,
    ndarray,
    one_axis,
    store,
)
from ._creation import with_leading_axes
from ._views import with_depth

__all__ = [
    "append",
    "array_split",
    "block",
    "column_stack",
    "concat",
    "concatenate",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "row_stack",
    "split",
    "stack",
    "unstack",
    "vsplit",
    "vstack",
]

Arrays = Sequence[ArrayLike] | Array


def _are_alike(arrays: Any) -> bool:
    """Whether they are a list of ndarrays of one type, which the library joins as they are."""
    if type(arrays) not in (list, tuple) or not arrays:
        return False
    for x in arrays:
        if type(x) is not ndarray or x.dtype is not arrays[0].dtype:
            return False
    return bool(arrays[0].ndim)


def _parts(arrays: Arrays) -> list[ndarray]:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError(f"the arrays to join are a sequence, not {type(arrays).__name__}")
    parts = list(arrays)
    if not parts:
        raise ValueError("there are no arrays to join")
    return convert_all(*parts)


def _in_one_type(parts: list[ndarray], dtype: DTypeLike, out: Any, casting: Any) -> list[ndarray]:
    types = {x.dtype for x in parts}
    if len(types) == 1 and dtype is out is None and casting == "same_kind":
        return parts
    if out is not None and dtype is not None:
        raise TypeError("only one of out and dtype can be given")
    if isinstance(out, Array):
        dtype = convert(out).dtype
    common = numpy.result_type(*types) if dtype is None else as_dtype(dtype, parts[0])
    for each in types:
        if not numpy.can_cast(each, common, casting):
            raise TypeError(f"an array of {each} does not cast {casting!r} to {common}")
    common = implied(common, parts[0]) if dtype is None else common
    return [cast_to(x, common) for x in parts]


def _joined(
    parts: list[ndarray],
    axis: int | None,
    out: Any = None,
    dtype: DTypeLike = None,
    casting: Any = "same_kind",
) -> ndarray:
    if axis is None:
        parts, axis = [core.reshape(x, -1) for x in parts], 0
    if parts[0].ndim == 0:
        raise ValueError("concatenate: a 0-d array has no axis to join along")
    axis = one_axis(axis, parts[0].ndim)
    result = core.concat(_in_one_type(parts, dtype, out, casting), axis)
    return result if out is None else store(result, out)


def concatenate(
    arrays: Arrays,
    /,
    axis: int | None = 0,
    out: ndarray | None = None,
    *,
    dtype: DTypeLike = None,
    casting: str = "same_kind",
) -> ndarray:
    """The arrays joined along an axis, or flattened and joined if that is None."""
    if out is dtype is None and casting == "same_kind" and axis == 0 and _are_alike(arrays):
        return core.concat(arrays, axis)
    return _joined(_parts(arrays), axis, out, dtype, casting)


concat = concatenate


def stack(
    arrays: Arrays,
    axis: int = 0,
    out: ndarray | None = None,
    *,
    dtype: DTypeLike = None,
    casting: str = "same_kind",
) -> ndarray:
    """The arrays joined along a new axis."""
    if out is dtype is None and casting == "same_kind" and axis == 0 and _are_alike(arrays):
        return core.stack(arrays, axis)
    parts = _in_one_type(_parts(arrays), dtype, out, casting)
    return store(core.stack(parts, one_axis(axis, parts[0].ndim + 1)), out)


def vstack(tup: Arrays, *, dtype: DTypeLike = None, casting: str = "same_kind") -> ndarray:
    """The arrays one below another. A vector is a row."""
    return _joined([with_leading_axes(x, 2) for x in _parts(tup)], 0, None, dtype, casting)


def row_stack(tup: Arrays, *, dtype: DTypeLike = None, casting: str = "same_kind") -> ndarray:
    """The name for vstack that NumPy is giving up."""
    warnings.warn("row_stack is deprecated; call vstack", DeprecationWarning, stacklevel=2)
    return vstack(tup, dtype=dtype, casting=casting)


def hstack(tup: Arrays, *, dtype: DTypeLike = None, casting: str = "same_kind") -> ndarray:
    """The arrays side by side, and vectors end to end."""
    parts = [with_leading_axes(x, 1) for x in _parts(tup)]
    return _joined(parts, int(parts[0].ndim > 1), None, dtype, casting)


def dstack(tup: Arrays) -> ndarray:
    """The arrays joined along the third axis."""
    return _joined([with_depth(x) for x in _parts(tup)], 2)


def column_stack(tup: Arrays) -> ndarray:
    """The arrays side by side. A vector is a column."""
    return _joined([x if x.ndim > 1 else core.reshape(x, (x.size, 1)) for x in _parts(tup)], 1)


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> ndarray:
    """`arr` followed by `values` along an axis, or both flattened if that is None."""
    return _joined(convert_all(arr, values), axis)


def _leaves(blocks: object, depth: int = 0) -> Iterator[tuple[Any, int]]:
    if isinstance(blocks, tuple):
        raise TypeError("block: blocks are arranged in lists, not tuples")
    if not isinstance(blocks, list):
        yield blocks, depth
    elif not blocks:
        raise ValueError("block: a list of blocks is empty")
    else:
        for each in blocks:
            yield from _leaves(each, depth + 1)


def block(arrays: ArrayLike) -> ndarray:
    """The array made of nested lists of blocks. The innermost lists run along the last axis."""
    values, depths = zip(*_leaves(arrays), strict=True)
    if len(set(depths)) > 1:
        raise ValueError("block: the blocks lie at different depths of the lists")
    leaves = _in_one_type(convert_all(*values), None, None, "same_kind")
    rank = max(depths[0], *(x.ndim for x in leaves))
    remaining = (with_leading_axes(x, rank) for x in leaves)

    def assembled(blocks: Any, axis: int) -> ndarray:
        if axis == 0:
            return next(remaining)
        return core.concat([assembled(each, axis + 1) for each in blocks], axis)

    return assembled(arrays, -depths[0]) if depths[0] else core.copy(leaves[0])


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[ndarray, ...]:
    """A view of each position along an axis."""
    array = convert(x)
    return tuple(core.moveaxis(array, one_axis(axis, array.ndim), 0))


def _is_count(sections: Any) -> bool:
    return not numpy.iterable(sections)


def array_split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    """Views of the parts between some positions, or of a number of nearly equal parts."""
    x = convert(ary)
    axis = one_axis(axis, x.ndim)
    if _is_count(indices_or_sections):
        count = int(indices_or_sections)
        if count <= 0:
            raise ValueError(f"an array cannot be split into {count} parts")
        length, longer = divmod(x.shape[axis], count)
        cuts = [part * length + min(part, longer) for part in range(1, count)]
    else:
        is_array = isinstance(indices_or_sections, Array)
        cuts = indices_or_sections.tolist() if is_array else indices_or_sections
    before = (slice(None),) * axis
    return [x[(*before, slice(*ends))] for ends in itertools.pairwise([0, *cuts, None])]


def split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    """Views of the parts between some positions, or of a number of equal parts."""
    x = convert(ary)
    length = x.shape[one_axis(axis, x.ndim)]
    if _is_count(indices_or_sections) and length % int(indices_or_sections):
        raise ValueError(f"split: {length} elements do not make {indices_or_sections} equal parts")
    return array_split(x, indices_or_sections, axis)


def hsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """split into groups of columns."""
    x = convert(ary)
    return split(x, indices_or_sections, int(x.ndim > 1))


def vsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """split into groups of rows."""
    x = convert(ary)
    if x.ndim < 2:
        raise ValueError(f"vsplit: shape {x.shape} has no rows")
    return split(x, indices_or_sections, 0)


def dsplit(ary: ArrayLike, indices_or_sections: Any) -> list[ndarray]:
    """split along the third axis."""
    return split(ary, indices_or_sections, 2)
