"""Connected components, measurements by label, and the distance transform."""

import math
from dataclasses import dataclass

import numpy as np
from sweep_cases import Array

from . import ScipyCase


def square(size: int) -> list[tuple[int, ...]]:
    return [(math.isqrt(size),) * 2]


def cube(size: int) -> list[tuple[int, ...]]:
    return [(round(size ** (1 / 3)),) * 3]


@dataclass
class Blobs(ScipyCase):
    """A mask that is half objects, or with `measured` some values and the objects' labels."""

    width: int = 15  # of a blob, roughly
    measured: bool = False

    def inputs(self, size: int) -> list[Array]:
        from scipy import ndimage

        (noise,) = super().inputs(size)
        smooth = ndimage.uniform_filter(ndimage.uniform_filter(noise, self.width), self.width)
        mask = (smooth > 0.5).view(np.uint8)
        return [noise, ndimage.label(mask)[0]] if self.measured else [mask]

    def reference(self, inputs: list[Array]) -> None:
        """SciPy's own results are exact, or are f64."""


def label(xp: Array, mask: Array) -> Array:
    return xp.ndimage.label(mask)[0]


def components(cv2: Array, mask: Array) -> Array:
    return cv2.connectedComponents(mask, connectivity=4)[1]


def cases() -> dict[str, ScipyCase]:
    return {
        "label blobs": Blobs(label, square, opencv=components),
        "label noise": Blobs(label, square, opencv=components, width=1),
        "label a volume with 26 neighbours": Blobs(
            lambda xp, mask: xp.ndimage.label(mask, np.ones((3, 3, 3)))[0], cube, width=3
        ),
        "means by label": Blobs(
            lambda xp, x, labels: xp.ndimage.mean(x, labels, range(int(labels.max()) + 1)),
            square,
            measured=True,
        ),
        "distance transform": Blobs(
            lambda xp, mask: xp.ndimage.distance_transform_edt(mask),
            square,
            opencv=lambda cv2, mask: cv2.distanceTransform(
                mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE
            ),
            opencv_error=1e-3,
        ),
    }
