"""Order filters and morphology."""

import math
from dataclasses import dataclass

import numpy as np
from sweep_cases import Array

from . import ScipyCase

DISC = np.hypot(*np.mgrid[-4:5, -4:5]) < 4.5


@dataclass
class Order(ScipyCase):
    is_filter: bool = True
    scipy_target: float = 5
    opencv_target: float = 0.8

    def reference(self, inputs: list[Array]) -> None:
        """SciPy's own results are exact."""


def grey(size: int) -> list[tuple[int, ...]]:
    return [(math.isqrt(size),) * 2]


def colour(size: int) -> list[tuple[int, ...]]:
    return [(math.isqrt(size // 3), math.isqrt(size // 3), 3)]


def median(side: int, dtype: str, pixels: int) -> Order:
    return Order(
        lambda xp, x: xp.ndimage.median_filter(x, side, mode="nearest"),
        grey,
        dtype,
        (pixels,),
        opencv=lambda cv2, x: cv2.medianBlur(x, side),
    )


def cases() -> dict[str, ScipyCase]:
    return {
        "erode u8 by a box of 15": Order(
            lambda xp, x: xp.ndimage.grey_erosion(x, 15),
            grey,
            "u1",
            opencv=lambda cv2, x: cv2.erode(x, np.ones((15, 15), "u1")),
        ),
        "dilate three channels by a disc": Order(
            lambda xp, x: xp.ndimage.grey_dilation(x, footprint=DISC, mode="constant", axes=(0, 1)),
            colour,
            "u1",
            opencv=lambda cv2, x: cv2.dilate(x, DISC.view("u1")),
        ),
        "open f32 by a box of 5": Order(
            lambda xp, x: xp.ndimage.grey_opening(x, 5),
            grey,
            opencv=lambda cv2, x: cv2.morphologyEx(x, cv2.MORPH_OPEN, np.ones((5, 5), "u1")),
        ),
        "median of 3 by 3, u8": median(3, "u1", 4096 * 4096),
        "median of 5 by 5, f32": median(5, "f4", 2048 * 2048),
        "median of 15 by 15, u8": median(15, "u1", 1024 * 1024),
    }
