"""Linear filters, and a camera's frame on its way to a network."""

import math
from typing import Any

import numpy as np
from sweep_cases import Array, Case, squares

from . import ScipyCase

FRAME = (720 * 1280,)
MEAN, DEVIATION = np.array([[124, 116, 104], [58, 57, 57]], "f4")
ACROSS = np.outer([1, 2, 1], [-1, 0, 1])[..., None]
WEIGHTS = np.arange(25.0).reshape(5, 5) / 300


class Bright(ScipyCase):
    """SciPy truncates after each axis, which on bright pixels is a small part of the result."""

    def inputs(self, size: int) -> list[Array]:
        return [x + 150 for x in Case.inputs(self, size)]


def frames(size: int) -> list[tuple[int, ...]]:
    unit = math.isqrt(size // 3600)
    return [(45 * unit, 80 * unit, 3)]


def shrunk(frame: Array) -> tuple[int, int]:
    return frame.shape[0] * 3 // 5, frame.shape[1] * 3 // 5


def edges(ndimage: Any, image: Array) -> Array:
    smooth = ndimage.gaussian_filter((image - MEAN) / DEVIATION, (1, 1, 0), radius=2)
    across, down = (ndimage.correlate(smooth, w) for w in (ACROSS, ACROSS.swapaxes(0, 1)))
    return np.sqrt(across * across + down * down)


def camera(xp: Any, frame: Array) -> Array:
    keywords = {"order": 1, "mode": "nearest", "grid_mode": True}
    return edges(xp.ndimage, xp.ndimage.zoom(frame[..., ::-1], (0.6, 0.6, 1), **keywords))


def camera_in_ferry(ferry: Any, frame: Array) -> Array:
    image = ferry.resize_image(frame[..., ::-1], shrunk(frame), channels_last=True)
    return edges(ferry.scipy.ndimage, image)


def camera_in_opencv(cv2: Any, frame: Array) -> Array:
    image = cv2.resize(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), shrunk(frame)[::-1])
    normal = cv2.transform(image.astype("f4"), np.c_[np.diag(1 / DEVIATION), -MEAN / DEVIATION])
    border = {"borderType": cv2.BORDER_REFLECT}
    smooth = cv2.GaussianBlur(normal, (5, 5), 1, **border)
    return cv2.magnitude(*(cv2.Sobel(smooth, -1, x, 1 - x, **border) for x in (1, 0)))


def cases() -> dict[str, ScipyCase]:
    large: dict[str, Any] = {"is_filter": True, "scipy_target": 5, "opencv_target": 0.8}
    of_bytes: dict[str, Any] = {"dtype": "u1", "error": 2, "opencv_error": 3}
    of_frames: dict[str, Any] = {
        "dtype": "u1",
        "sizes": FRAME,
        "one_thread": True,
        "opencv_target": 1,
    }
    return {
        "Gaussian of u8, sigma 2": Bright(
            lambda xp, x: xp.ndimage.gaussian_filter(x, 2),
            squares(1),
            opencv=lambda cv2, x: cv2.GaussianBlur(x, (17, 17), 2, borderType=cv2.BORDER_REFLECT),
            **of_bytes,
            **large,
        ),
        "Gaussian of f32 with 3 channels, sigma 1": ScipyCase(
            lambda xp, x: xp.ndimage.gaussian_filter(x, (1, 1, 0)),
            lambda size: [(math.isqrt(size),) * 2 + (3,)],
            opencv=lambda cv2, x: cv2.GaussianBlur(x, (9, 9), 1, borderType=cv2.BORDER_REFLECT),
            opencv_error=1e-5,
            **large,
        ),
        "mean of u8, 15 by 15": Bright(
            lambda xp, x: xp.ndimage.uniform_filter(x, 15),
            squares(1),
            opencv=lambda cv2, x: cv2.blur(x, (15, 15), borderType=cv2.BORDER_REFLECT),
            **of_bytes,
            **large,
        ),
        "correlation of f32, 5 by 5": ScipyCase(
            lambda xp, x: xp.ndimage.correlate(x, WEIGHTS),
            squares(1),
            opencv=lambda cv2, x: cv2.filter2D(x, -1, WEIGHTS, borderType=cv2.BORDER_REFLECT),
            opencv_error=1e-5,
            **large,
        ),
        "Sobel of u8 into f32": ScipyCase(
            lambda xp, x: xp.ndimage.sobel(x, output="f4"),
            squares(1),
            "u1",
            opencv=lambda cv2, x: cv2.Sobel(x, cv2.CV_32F, 1, 0, borderType=cv2.BORDER_REFLECT),
            **large,
        ),
        "720p, reversing the channels": ScipyCase(
            lambda xp, x: x[..., ::-1].copy(),
            frames,
            opencv=lambda cv2, x: cv2.cvtColor(x, cv2.COLOR_BGR2RGB),
            **of_frames,
        ),
        "720p, flip, resize, normalise, blur, edges": ScipyCase(
            camera,
            frames,
            opencv=camera_in_opencv,
            opencv_error=0.1,
            ferry=camera_in_ferry,
            error=1e-3,
            **of_frames,
        ),
    }
