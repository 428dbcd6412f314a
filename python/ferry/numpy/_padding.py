"""pad."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy

from .._core import Array
from . import _moments, _reductions
from ._base import ArrayLike, cast_to, convert, core, ndarray, on_host, one_axis
from ._quantiles import median
from ._ranges import linspace

__all__ = ["pad"]

# The values of fy_pad_mode.
_PATTERNS = {"empty": 0, "edge": 1, "reflect": 2, "symmetric": 3, "wrap": 4}
_STATISTICS: dict[str, Callable[..., ndarray]] = {
    "maximum": _reductions.max,
    "minimum": _reductions.min,
    "mean": _moments.mean,
    "median": median,
}

# A margin is what goes after `x` along its first axis, given its width and the mode's setting.
Margin = Callable[[ndarray, int, Any], ndarray]


def _constant(x: ndarray, width: int, value: Any) -> ndarray:
    return core.broadcast_to(cast_to(convert(value, None, x), x.dtype), (width, *x.shape[1:]))


def _ramp(x: ndarray, width: int, end: Any) -> ndarray:
    return linspace(end, x[-1], width, endpoint=False, dtype=x.dtype)[::-1]  # type: ignore[no-any-return]


def _statistic(mode: str) -> Margin:
    def margin(x: ndarray, width: int, length: Any) -> ndarray:
        count = len(x) if length is None else min(len(x), round(float(length)))
        if count < 0 or (count == 0 and mode in ("maximum", "minimum")):
            raise ValueError(f"pad: there is no {mode} of {count} elements")
        value = _STATISTICS[mode](x[len(x) - count :], axis=0)
        is_rounded = x.dtype.kind in "iu" and value.dtype.kind == "f"
        return _constant(x, width, core.round(value) if is_rounded else value)

    return margin


def _turned(mode: str) -> Margin:
    """Reflection through the last point. Each turn doubles what there is to reflect."""

    def margin(x: ndarray, width: int, _: Any) -> ndarray:
        if len(x) == 1:
            return _constant(x, width, x[0])
        length, skipped = len(x), int(mode == "reflect")
        while (missing := length + width - len(x)) > 0:
            image = 2 * x[-1] - x[::-1][skipped : skipped + missing]
            x = core.concat([x, cast_to(image, x.dtype)], 0)
        return x[length:]

    return margin


# For each mode that has one: its keyword, and the default of that.
_SETTINGS: dict[str, tuple[str, Any]] = {
    "constant": ("constant_values", 0),
    "linear_ramp": ("end_values", 0),
    **dict.fromkeys(_STATISTICS, ("stat_length", None)),
    **dict.fromkeys(("reflect", "symmetric"), ("reflect_type", "even")),
}


def _pairs(values: Any, rank: int) -> Any:
    """A value for each end of each axis. An array stays on its device."""
    if isinstance(values, Array):
        return core.broadcast_to(convert(values), (rank, 2))
    return numpy.broadcast_to(numpy.asarray(values), (rank, 2))


def _widths(pad_width: Any, rank: int) -> list[list[int]]:
    if isinstance(pad_width, dict):
        given = {one_axis(axis, rank): _pairs(pair, 1)[0] for axis, pair in pad_width.items()}
        pad_width = [given.get(axis, (0, 0)) for axis in range(rank)]
    widths = numpy.asarray(on_host(pad_width))
    if widths.dtype.kind not in "iu":
        raise TypeError(f"pad: widths must be integers, not {widths.dtype}")
    if (widths < 0).any():
        raise ValueError("pad: widths must not be negative")
    return _pairs(widths, rank).tolist()  # type: ignore[no-any-return]


def _with_margins(x: ndarray, widths: list[list[int]], margin: Margin, settings: Any) -> ndarray:
    """Axis by axis, so that a later one's margins span the earlier ones'."""
    for axis, (before, after) in enumerate(widths):
        lines = core.moveaxis(x, axis, 0)
        parts = [lines]
        if before:
            parts.insert(0, margin(lines[::-1], before, settings[axis, 0])[::-1])
        if after:
            parts.append(margin(lines, after, settings[axis, 1]))
        x = core.concat([core.moveaxis(part, 0, axis) for part in parts], axis)
    return x


def _by_function(x: ndarray, widths: list[list[int]], fill: Any, keywords: Any) -> ndarray:
    for axis, pair in enumerate(widths):
        lines = core.moveaxis(x, axis, -1)
        for index in numpy.ndindex(lines.shape[:-1]):
            fill(lines[(*index, ...)], tuple(pair), axis, keywords)
    return x


def pad(array: ArrayLike, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> ndarray:
    """A copy with margins at the ends of each axis, which the mode or a function fills."""
    x = convert(array)
    widths = _widths(pad_width, x.ndim)
    before, after = ([pair[end] for pair in widths] for end in (0, 1))
    if callable(mode):
        return _by_function(pad(x, pad_width), widths, mode, kwargs)
    if mode not in _SETTINGS and mode not in _PATTERNS:
        raise ValueError(f"pad: there is no mode {mode!r}")
    keyword, default = _SETTINGS.get(mode, ("", None))
    setting = kwargs.pop(keyword, default)
    if kwargs:
        raise ValueError(f"pad: the mode {mode!r} does not take {', '.join(kwargs)}")
    if keyword == "reflect_type" and setting not in ("even", "odd"):
        raise ValueError(f"pad: reflect_type is 'even' or 'odd', not {setting!r}")
    if x.ndim == 0:
        return core.copy(x)
    if mode == "constant":
        given = setting if isinstance(setting, Array) else _cast(setting, x)
        values = cast_to(convert(given, None, x), x.dtype)
        if values.ndim == 0:
            return core.pad_constant(x, before, after, values)
        return _with_margins(x, widths, _constant, _pairs(values, x.ndim))
    if x.size == 0 and mode != "empty":
        # The library refuses to extend an empty axis by a pattern, and so nothing needs a value.
        mode, setting = "edge", None
    if mode in _PATTERNS and setting != "odd":
        return core.pad(x, before, after, _PATTERNS[mode])
    margin = (
        _ramp if mode == "linear_ramp" else (_turned if mode in _PATTERNS else _statistic)(mode)
    )
    return _with_margins(x, widths, margin, _pairs(setting, x.ndim))


def _cast(values: Any, x: ndarray) -> Any:
    """NumPy makes an array of the constants before it casts them, so -1 wraps in uint8."""
    return numpy.asarray(values).astype(x.dtype if isinstance(x.dtype, numpy.dtype) else "f4")
