"""Views at strides of the caller's choice."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy

from ... import _core
from ..._typing import Axes, Shape
from .._base import ArrayLike, convert, core, ndarray, one_axis, unsupported

__all__ = ["as_strided", "sliding_window_view"]


def as_strided(
    x: ArrayLike,
    shape: Shape | None = None,
    strides: Sequence[int] | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> ndarray:
    """A view at strides in bytes, within `x`. If it overlaps itself it is read-only."""
    array = convert(x)
    shape = array.shape if shape is None else shape
    if strides is None:
        packed = _core.zeros("cpu", bool, shape)
        steps = (packed if array.is_contiguous else array).element_strides
    elif any(operator.index(stride) % array.itemsize for stride in strides):
        raise unsupported("as_strided", "strides that are not whole elements")
    else:
        steps = tuple(stride // array.itemsize for stride in strides)
    return core.as_strided(array, shape, steps, not writeable)


def sliding_window_view(
    x: ArrayLike,
    window_shape: Shape,
    axis: Axes = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> ndarray:
    """A view of every window along the axes. The window's own axes come last."""
    array = convert(x)
    window = numpy.atleast_1d(window_shape).tolist()
    listed = range(array.ndim) if axis is None else numpy.atleast_1d(axis).tolist()
    axes = [one_axis(each, array.ndim) for each in listed]
    if len(window) != len(axes):
        raise ValueError(f"sliding_window_view: window {window} needs a length for each of {axes}")
    shape, steps = list(array.shape), array.element_strides
    for each, length in zip(axes, window, strict=True):
        if not 0 <= length <= shape[each]:
            raise ValueError(f"sliding_window_view: window {window} does not fit {array.shape}")
        shape[each] -= length - 1
    strides = (*steps, *(steps[each] for each in axes))
    view = core.as_strided(array, shape + window, strides, not writeable)
    if writeable and _core.is_writable(array) and not _core.is_writable(view):
        raise unsupported("sliding_window_view", "writing to windows that overlap")
    return view
