"""Sorting and partitioning. Every sort is stable, whatever its `kind`."""

from __future__ import annotations

import numpy

from ._base import (
    ArrayLike,
    as_result,
    cast_to,
    convert,
    convert_all,
    core,
    implied,
    ndarray,
    on_host,
    one_axis,
)

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort", "sort_complex"]


def _along(a: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    x = convert(a)
    return (core.reshape(x, -1), 0) if axis is None else (x, one_axis(axis, x.ndim))


def _check_hints(kind: str | None, order: object, stable: bool | None) -> None:
    if order is not None:
        raise ValueError("order names fields, which an array of numbers does not have")
    if kind is not None:
        numpy.empty(0).sort(kind=kind, stable=stable)  # type: ignore[arg-type]


def sort_keys(x: ndarray) -> list[ndarray]:
    """Real keys that put `x` in NumPy's order, the last mattering most."""
    if x.dtype.kind != "c":
        return [x]
    return [x.imag, x.real, 2 * core.astype(core.isnan(x.real), "uint8") + core.isnan(x.imag)]


def sort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> ndarray:
    """A copy in ascending order along an axis, with NaN last."""
    _check_hints(kind, order, stable)
    x, axis = _along(a, axis)
    if x.dtype.kind == "c":
        return core.take_along_axis(x, core.lexsort(sort_keys(x), axis), axis, 0)
    return core.sort(x, axis, False)


def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> ndarray:
    """The positions from which sort takes its elements."""
    _check_hints(kind, order, stable)
    x = convert(a)
    x, axis = _along(x if x.ndim else core.reshape(x, 1), axis)
    return core.lexsort(sort_keys(x), axis)


def sort_in_place(
    a: ndarray,
    axis: int = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> None:
    """Sorts the array itself along an axis."""
    a[...] = sort(a, one_axis(axis, a.ndim), kind, order, stable=stable)


def sort_complex(a: ArrayLike) -> ndarray:
    """The elements as complex numbers, sorted by their real and then their imaginary parts."""
    x = sort(a)
    if x.dtype.kind == "c":
        return x
    return cast_to(x, implied(numpy.dtype("c8" if x.dtype.char in "bhBH" else "c16"), x))


def lexsort(keys: ArrayLike, axis: int = -1) -> ndarray:
    """The positions that sort by the last key, its ties by the key before, and so on."""
    given = convert_all(*(keys if isinstance(keys, list | tuple) else convert(keys)))
    if not given:
        raise TypeError("lexsort: it needs at least one key")
    if all(key.ndim == 0 for key in given) and axis in (0, -1):
        return as_result(core.lexsort([key[None].real for key in given], 0)[0])
    parts = [part for key in given for part in sort_keys(key)]
    return core.lexsort(parts, one_axis(axis, given[0].ndim))


def _ranks(kth: ArrayLike, x: ndarray, axis: int, kind: str, order: object) -> bytes:
    _check_hints(None, order, None)
    if kind != "introselect":
        raise ValueError(f"partition: the only kind is 'introselect', not {kind!r}")
    ranks, length = on_host(kth), x.shape[axis]
    if ranks.dtype.kind == "b" or ranks.ndim > 1:
        raise ValueError("partition: kth is an integer or a list of them")
    if ranks.dtype.kind not in "iu":
        raise TypeError(f"partition: kth must hold integers, not {ranks.dtype}")
    if x.size and not all(-length <= rank < length for rank in ranks.ravel().tolist()):
        raise ValueError(f"partition: kth is {ranks}, and the axis has length {length}")
    return ranks.astype("int64").tobytes()


def partition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: int | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> ndarray:
    """A copy with each `kth` element in its sorted place, between the lesser and the greater."""
    x, axis = _along(a, axis)
    ranks = _ranks(kth, x, axis, kind, order)
    return sort(x, axis) if x.dtype.kind == "c" else core.partition(x, ranks, axis)


def argpartition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: int | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> ndarray:
    """The positions of the elements in an order that is partitioned at each `kth`."""
    x = convert(a)
    x, axis = _along(x if x.ndim else core.reshape(x, 1), axis)
    ranks = _ranks(kth, x, axis, kind, order)
    return argsort(x, axis) if x.dtype.kind == "c" else core.argpartition(x, ranks, axis)


def partition_in_place(
    a: ndarray, kth: ArrayLike, axis: int = -1, kind: str = "introselect", order: None = None
) -> None:
    """Partitions the array itself along an axis."""
    a[...] = partition(a, kth, one_axis(axis, a.ndim), kind, order)
