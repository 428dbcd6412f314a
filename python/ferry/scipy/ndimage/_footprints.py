"""The windows of order filters and morphology, as the library takes them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy

from ..._typing import Axes
from ...numpy._base import DType, all_axes, convert, core, ndarray, on_host
from ._linear import rounded
from ._support import Modes, Output, along, borders, by_axis, deliver, result_type

HostArray: TypeAlias = "numpy.ndarray[Any, Any]"
ByAxis: TypeAlias = int | Sequence[int]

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
        if not axes:
            return [len(self.sides) - 1]
        return list(range(axes[0], axes[-1] + 1)) if axes[-1] - axes[0] < 3 else axes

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


def real_image(function: str, input: object) -> ndarray:
    """The input on its device."""
    x = convert(input)
    if x.dtype.kind == "c":
        raise TypeError(f"{function}: the input must be real, not {x.dtype}")
    return x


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
    # As in SciPy, an array's axes are in the image's order, whatever that of `axes`.
    window = box(function, x, 1, origin, mode, None if len(chosen) == x.ndim else axes)
    window.sides = _spread(shape, sorted(chosen), x.ndim, 1)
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
) -> Window:
    """The window of a grey filter, which must have a member."""
    if footprint is None and structure is None:
        if size is None:
            raise RuntimeError(f"{function}: give a size or a footprint")
        return box(function, x, size, origin, mode, axes)
    if size is not None and footprint is not None:
        warnings.warn("ignoring size because footprint is set", UserWarning, stacklevel=4)
    window = shaped(function, x, footprint, structure, origin, mode, axes)
    if window.taps() == 0:
        raise ValueError(f"{function}: the footprint has no members")
    return window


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
    if x.ndim == 0:
        return run(function, kernel, x[None], window, axes, cval, dtype, *more).reshape(())
    last = axes[-1]
    if last > 0 and 0 < math.prod(x.shape[last:]) <= _SHORT_LINE < x.shape[last - 1] // 2:
        # Such as a picture's channels, which a plain `size=3` filters too.
        order = [*range(x.ndim)]
        order.insert(min(axes[0], last - 1), order.pop(last))
        moved = sorted(order.index(axis) for axis in axes)
        result = run(
            function,
            kernel,
            core.permute_dims(x, order),
            window.permuted(order),
            moved,
            cval,
            dtype,
            *more,
        )
        return core.permute_dims(result, numpy.argsort(order).tolist()).copy()
    rest = ([window.borders[axis] for axis in axes], float(cval), dtype, *more)
    return along(function, x, axes, lambda x, flag: kernel(x, *window.arguments(axes), flag, *rest))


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
        for half in _HALVES.get(name, [name]):
            for first in range(0, len(axes), 3):
                x = run(
                    function, getattr(core, half), x, window, axes[first : first + 3], cval, x.dtype
                )
        return deliver(function, rounded(x, dtype), output)
    return deliver(function, run(function, kernel, x, window, axes, cval, dtype), output)
