"""Layers of an image network."""

from typing import Any

from libraries import Array, peer


@peer("conv_3x3", "PyTorch")
@peer("conv_1x1", "PyTorch")
def convolved(library: Any, x: Array, w: Array) -> Array:
    return library.xp.conv2d(x, w, padding=w.shape[-1] // 2)


@peer("conv_stem", "PyTorch")
def stem(library: Any, x: Array, w: Array) -> Array:
    return library.xp.conv2d(x, w, stride=2, padding=3)


@peer("conv_depthwise", "PyTorch")
def depthwise(library: Any, x: Array, w: Array) -> Array:
    return library.xp.conv2d(x, w, padding=1, groups=len(w))


@peer("max_pool", "PyTorch")
def pooled(library: Any, x: Array) -> Array:
    return library.xp.max_pool2d(x, 3, 2, 1)
