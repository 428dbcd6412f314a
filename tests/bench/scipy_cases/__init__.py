"""The cases of ferry.scipy, beside SciPy and OpenCV. Each module has `cases()`."""

from collections.abc import Callable
from dataclasses import dataclass

from sweep_cases import Array, Case

IMAGE = (4096 * 4096,)


@dataclass
class ScipyCase(Case):
    """`function` takes scipy or ferry.scipy, and gives one array. Sizes count pixels."""

    sizes: tuple[int, ...] = IMAGE
    # Of cv2 and the inputs: the same work. Its result must be within `opencv_error` of SciPy's.
    opencv: Callable[..., Array] | None = None
    opencv_error: float = 0
    # Of ferry and the inputs, where SciPy has no name for what Ferry would call.
    ferry: Callable[..., Array] | None = None
    # Of scipy or ferry.scipy and the inputs, untimed: the arguments to pass in their place.
    prepare: Callable[..., tuple[Array, ...]] | None = None
    error: float | None = None  # the absolute one allowed, as where SciPy truncates integers
    one_thread: bool = False
    is_filter: bool = False  # whether it may hold only two images beside its result
    scipy_target: float = 1  # the least that SciPy's time may be, over Ferry's on cpu
    opencv_target: float = 0
