"""Convolution and pooling, with PyTorch's layouts and results.

An input is (batch, channels, length) or (batch, channels, height, width), and the batch may be left
out. A size, stride, padding or dilation is one number, or one for each axis of the window.
A convolution or a maximum also takes a binary sparse array, with any axes before its channels.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from . import _core, sparse
from ._core import Array
from ._typing import DeviceLike, Operand, Shape
from .sparse import BinaryArray, Padding, conv_options, on_device

Pooled = TypeVar("Pooled", Array, BinaryArray)


def _convolve(
    function: Callable[..., Array],
    operands: tuple[Array | BinaryArray, Operand, Operand | None],
    stride: Shape,
    padding: Padding,
    dilation: Shape,
    groups: int,
    low_memory: bool,
) -> Array:
    name = function.__name__
    options = conv_options(name, stride, padding, dilation, groups)
    x, w, bias = operands
    if isinstance(x, BinaryArray):
        function = getattr(_core, f"sparse_{name}")
        x, w = x._handle, on_device(x.device, w)  # type: ignore[assignment]
    return function(x, w, bias, *options, low_memory)


def conv1d(
    x: Array | BinaryArray,
    w: Operand,
    /,
    stride: Shape = 1,
    padding: Padding = 0,
    dilation: Shape = 1,
    groups: int = 1,
    *,
    bias: Operand | None = None,
    low_memory: bool = False,
) -> Array:
    """The cross-correlation with filters of shape (outputs, channels / groups, length).

    `padding="same"` keeps the input's size. `low_memory` bounds the workspace at 16 MB.
    """
    return _convolve(_core.conv1d, (x, w, bias), stride, padding, dilation, groups, low_memory)


def conv2d(
    x: Array | BinaryArray,
    w: Operand,
    /,
    stride: Shape = 1,
    padding: Padding = 0,
    dilation: Shape = 1,
    groups: int = 1,
    *,
    bias: Operand | None = None,
    low_memory: bool = False,
) -> Array:
    """The cross-correlation with filters of shape (outputs, channels / groups, height, width).

    `padding="same"` keeps the input's size. `low_memory` bounds the workspace at 16 MB.
    """
    return _convolve(_core.conv2d, (x, w, bias), stride, padding, dilation, groups, low_memory)


def max_pool1d(
    x: Pooled,
    /,
    kernel_size: Shape,
    stride: Shape | None = None,
    padding: Shape = 0,
    dilation: Shape = 1,
    ceil_mode: bool = False,
) -> Pooled:
    """The greatest element of each window, or NaN if it holds one. Windows abut by default."""
    if isinstance(x, BinaryArray):
        return sparse.max_pool1d(x, kernel_size, stride, padding, dilation, ceil_mode)
    stride = () if stride is None else stride
    return _core.max_pool1d(x, kernel_size, stride, padding, dilation, ceil_mode, False)


def max_pool2d(
    x: Pooled,
    /,
    kernel_size: Shape,
    stride: Shape | None = None,
    padding: Shape = 0,
    dilation: Shape = 1,
    ceil_mode: bool = False,
) -> Pooled:
    """The greatest element of each window, or NaN if it holds one. Windows abut by default."""
    if isinstance(x, BinaryArray):
        return sparse.max_pool2d(x, kernel_size, stride, padding, dilation, ceil_mode)
    stride = () if stride is None else stride
    return _core.max_pool2d(x, kernel_size, stride, padding, dilation, ceil_mode, False)


def avg_pool1d(
    x: Array,
    /,
    kernel_size: Shape,
    stride: Shape | None = None,
    padding: Shape = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    *,
    dilation: Shape = 1,
) -> Array:
    """The mean of each window. Windows abut by default."""
    stride = () if stride is None else stride
    exclude = not count_include_pad
    return _core.avg_pool1d(x, kernel_size, stride, padding, dilation, ceil_mode, exclude)


def avg_pool2d(
    x: Array,
    /,
    kernel_size: Shape,
    stride: Shape | None = None,
    padding: Shape = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    *,
    dilation: Shape = 1,
) -> Array:
    """The mean of each window. Windows abut by default."""
    stride = () if stride is None else stride
    exclude = not count_include_pad
    return _core.avg_pool2d(x, kernel_size, stride, padding, dilation, ceil_mode, exclude)


def conv_provider(device: DeviceLike = None) -> str:
    """What the device's large convolutions are offered to: "cuDNN" or "built-in"."""
    return _core.conv_provider(device)
