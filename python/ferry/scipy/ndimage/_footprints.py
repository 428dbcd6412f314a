"""The windows of order filters and morphology, as the library takes them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy

from ..._typing import Axes
from ...numpy._base import DType, all_axes, core, ndarray, on_host
from ._bands import in_bands
from ._support import (
    ByAxis,
    Modes,
    Output,
    along,
    borders,
    by_axis,
    deliver,
    result_type,
    rounded,
    spanned,
)

HostArray: TypeAlias = "numpy.ndarray[Any, Any]"

_HALVES = {
    "grey_opening": ["grey_erosion", "grey_dilation"],
    "grey_closing": ["grey_dilation", "grey_erosion"],
}
_SHORT_LINE = 8  # up to which two copies cost less than beginning so many lines


@dataclass
class Window:
    """Each list has a value for every axis of the image. The arrays are row-major, or empty."""

    sides: list[int]
    origins: list[int]
    borders: list[int]
    members: bytes = b""
    heights: bytes = b""

    def taps(self) -> int:
        """The number of its members."""
        return math.prod(self.sides) - self.members.count(0)

    def spatial_axes(self) -> list[int]:
        """The axes that it moves along, with any that lie between them if that spares a copy."""
        axes = [i for i, side in enumerate(self.sides) if side != 1 or self.origins[i] != 0]
        return spanned(axes, len(self.sides))

    def permuted(self, order: Sequence[int]) -> Window:
        """The window for an image whose axes are in this order."""
        sides, origins, modes = (
            [each[i] for i in order] for each in (self.sides, self.origins, self.borders)
        )
        members, heights = (
            each and numpy.frombuffer(each, dtype).reshape(self.sides).transpose(order).tobytes()
            for each, dtype in ((self.members, bool), (self.heights, float))
        )
        return Window(sides, origins, modes, members, heights)

    def arguments(self, axes: Sequence[int]) -> tuple[list[int], bytes, bytes, list[int]]:
        """What the extension's functions take after the image."""
        sides, origins = ([values[i] for i in axes] for values in (self.sides, self.origins))
        return sides, self.members, self.heights, origins


def _spread(values: Sequence[Any], axes: Sequence[int], ndim: int, default: int) -> list[int]:
    chosen = dict(zip(axes, values, strict=True))
    return [int(chosen.get(axis, default)) for axis in range(max(ndim, 1))]


def box(function: str, x: ndarray, size: ByAxis, origin: ByAxis, mode: Modes, axes: Axes) -> Window:
    """The window of a `size=`."""
    chosen = all_axes(axes, x.ndim)
    return Window(
        _spread(by_axis(function, "size", size, len(chosen)), chosen, x.ndim, 1),
        _spread(by_axis(function, "origin", origin, len(chosen)), chosen, x.ndim, 0),
        _spread(borders(function, mode, len(chosen)), chosen, x.ndim, 0),
    )


def _of_array(
    function: str, x: ndarray, shape: Sequence[int], origin: ByAxis, mode: Modes, axes: Axes
) -> Window:
    """As in SciPy, an array's axes are in the image's order, whatever that of `axes`."""
    chosen = all_axes(axes, x.ndim)
    window = box(function, x, 1, origin, mode, None if len(chosen) == x.ndim else axes)
    window.sides = _spread(shape, sorted(chosen), x.ndim, 1)
    return window


def shaped(
    function: str,
    x: ndarray,
    footprint: object,
    structure: object,
    origin: ByAxis,
    mode: Modes,
    axes: Axes,
) -> Window:
    """The window of a footprint, of a structure's heights, or of both."""
    arrays = [None if each is None else on_host(each) for each in (footprint, structure)]
    shapes = {each.shape for each in arrays if each is not None}
    if len(shapes) > 1:
        raise RuntimeError(f"{function}: the footprint and the structure differ in shape")
    shape, chosen = shapes.pop(), all_axes(axes, x.ndim)
    if len(shape) != len(chosen) or 0 in shape:
        raise RuntimeError(
            f"{function}: a window of shape {shape} does not suit {len(chosen)} axes"
        )
    window = _of_array(function, x, shape, origin, mode, axes)
    window.members, window.heights = (
        b"" if each is None else each.astype(dtype).tobytes()
        for each, dtype in zip(arrays, (bool, float), strict=True)
    )
    if 0 not in window.members:
        window.members = b""
    return window


def window_of(
    function: str,
    x: ndarray,
    size: ByAxis | None,
    footprint: object,
    structure: object,
    origin: ByAxis,
    mode: Modes,
    axes: Axes,
    ranks: bool = False,
) -> Window:
    """The window of a grey filter, which must have a member.

    As in SciPy, a box's sides are in the order of `axes`, but for a rank in the image's.
    """
    if footprint is None and structure is None:
        if size is None:
            raise RuntimeError(f"{function}: give a size or a footprint")
        if not ranks:
            return box(function, x, size, origin, mode, axes)
        sides = by_axis(function, "size", size, len(all_axes(axes, x.ndim)))
        return _of_array(function, x, sides, origin, mode, axes)
    if size is not None and footprint is not None:
        warnings.warn("ignoring size because footprint is set", UserWarning, stacklevel=4)
    window = shaped(function, x, footprint, structure, origin, mode, axes)
    if window.taps() == 0:
        raise ValueError(f"{function}: the footprint has no members")
    if not (ranks or window.members or window.heights):
        sides = [window.sides[axis] for axis in sorted(all_axes(axes, x.ndim))]
        return box(function, x, sides, origin, mode, axes)
    return window


def on_long_lines(
    call: Callable[..., ndarray], window: Window, axes: Sequence[int], *images: ndarray
) -> ndarray:
    """`call(window, axes, *images)`, in an order of the axes that does not end in a short one."""
    shape, last = images[0].shape, axes[-1]
    if not shape:
        return call(window, axes, *(x[None] for x in images)).reshape(())
    if last == 0 or not 0 < math.prod(shape[last:]) <= _SHORT_LINE < shape[last - 1] // 2:
        return call(window, axes, *images)
    # Such as a picture's channels, which a plain `size=3` filters too.
    order = [*range(len(shape))]
    order.insert(min(axes[0], last - 1), order.pop(last))
    moved = sorted(order.index(axis) for axis in axes)
    result = call(window.permuted(order), moved, *(core.permute_dims(x, order) for x in images))
    return core.permute_dims(result, numpy.argsort(order).tolist()).copy()


def run(
    function: str,
    kernel: Callable[..., ndarray],
    x: ndarray,
    window: Window,
    axes: Sequence[int],
    cval: float,
    dtype: DType,
    *more: int,
) -> ndarray:
    """One of the extension's grey filters, along at most three of the window's axes."""

    def call(window: Window, axes: Sequence[int], x: ndarray) -> ndarray:
        rest = ([window.borders[axis] for axis in axes], float(cval), dtype, *more)
        return along(
            function, x, axes, lambda x, flag: kernel(x, *window.arguments(axes), flag, *rest)
        )

    return on_long_lines(call, window, axes, x)


def extreme(
    function: str, name: str, x: ndarray, window: Window, cval: float, output: Output
) -> ndarray:
    """The extension's minimum or maximum of this name. A box may have any number of axes."""
    dtype, kernel = result_type(function, x, output), getattr(core, name)
    is_box = not window.members and not window.heights
    for axis, side in enumerate(window.sides):
        if is_box and side <= 1:  # SciPy passes over such an axis
            window.sides[axis], window.origins[axis] = 1, 0
    axes = window.spatial_axes()
    if is_box and len(axes) > 3:
        halves = _HALVES.get(name, [name])
        # Rounding keeps the order of values, and so may come early, unless it would hide a NaN.
        final = x.dtype if x.dtype.kind == "f" and dtype.kind != "f" else dtype
        for half in halves:
            between = final if half == halves[-1] else x.dtype
            for first in range(0, len(axes), 3):
                x = run(
                    function, getattr(core, half), x, window, axes[first : first + 3], cval, between
                )
        return deliver(function, x if x.dtype == dtype else rounded(x, dtype), output)

    def call(part: ndarray) -> ndarray:
        return run(function, kernel, part, window, axes, cval, dtype)

    heights = numpy.frombuffer(window.heights)
    if (
        x.dtype.kind != "f"
        and heights.size
        and (dtype != x.dtype or (heights != heights.round()).any())
    ):
        # The library takes such an image as floats. An opening reads twice as far as its window.
        reaches = {axis: 2 * side for axis, side in enumerate(window.sides)}
        return deliver(function, in_bands(x, reaches, dtype, call), output)
    return deliver(function, call(x), output)
