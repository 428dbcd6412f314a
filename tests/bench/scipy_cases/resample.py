"""Resizing, warping and sampling."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from sweep_cases import Array

from . import ScipyCase


def grey(size: int) -> list[tuple[int, ...]]:
    return [(math.isqrt(size) // 4 * 4,) * 2]


def colour(size: int) -> list[tuple[int, ...]]:
    return [(*grey(size)[0], 3)]


def resizing(factor: float, shapes: Array, dtype: str, **more: Array) -> ScipyCase:
    def zoom(xp: Array, x: Array) -> Array:
        factors = (factor, factor, 1)[: x.ndim]
        return xp.ndimage.zoom(x, factors, order=1, mode="nearest", grid_mode=True)

    def lengths(x: Array) -> tuple[int, int]:
        return round(x.shape[0] * factor), round(x.shape[1] * factor)

    return ScipyCase(
        zoom,
        shapes,
        dtype,
        opencv=lambda cv2, x: cv2.resize(x, lengths(x)[::-1]),
        ferry=lambda ferry, x: ferry.resize_image(x, lengths(x), channels_last=x.ndim == 3),
        **TARGETS | more,
    )


# SciPy rounds ties up, and OpenCV's positions are floats.
TARGETS: dict[str, Any] = {"scipy_target": 5, "opencv_target": 0.8, "opencv_error": 2e-3}
OF_BYTES = {"error": 1, "opencv_error": 1}
TURN = np.array([[0.87, 0.5], [-0.5, 0.87]])


def offset(x: Array) -> Array:
    return (np.eye(2) - TURN) @ np.array(x.shape) / 2 + 1 / 777


def turning(order: int, dtype: str, **more: Array) -> ScipyCase:
    def turn(xp: Array, x: Array) -> Array:
        return xp.ndimage.affine_transform(x, TURN, offset(x), order=order, mode="grid-constant")

    def warp(cv2: Array, x: Array) -> Array:
        matrix = np.column_stack([TURN[::-1, ::-1], offset(x)[::-1]])
        return cv2.warpAffine(x, matrix, x.shape[::-1], flags=order | cv2.WARP_INVERSE_MAP)

    return ScipyCase(turn, grey, dtype, opencv=warp, **TARGETS | more)


@dataclass
class Ripples(ScipyCase):
    """An image, and positions that each lie a few pixels from their own."""

    def inputs(self, size: int) -> list[Array]:
        (x,) = super().inputs(size)
        at = np.indices(x.shape, "f4")
        return [x, at + 5 * np.sin(at[::-1] / 50)]


def cases() -> dict[str, ScipyCase]:
    return {
        "resize u8 colour to a half": resizing(0.5, colour, "u1", **OF_BYTES),
        "resize u8 to three quarters": resizing(0.75, grey, "u1", **OF_BYTES),
        "resize f32 by a quarter more": resizing(1.25, grey, "f4"),
        "turn u8, linear": turning(1, "u1", **OF_BYTES),
        "turn f32, linear": turning(1, "f4"),
        "sample f32, linear": Ripples(
            lambda xp, x, at: xp.ndimage.map_coordinates(x, at, order=1, mode="grid-constant"),
            grey,
            opencv=lambda cv2, x, at: cv2.remap(x, at[1], at[0], cv2.INTER_LINEAR),
            **TARGETS,
        ),
        "rotate f32, cubic spline": ScipyCase(
            lambda xp, x: xp.ndimage.rotate(x, 30, reshape=False), grey, scipy_target=5
        ),
    }
