"""Questions about NVIDIA GPUs, which can be asked on any machine."""

from . import _core
from ._typing import DeviceLike

__all__ = ["architectures", "compute_capability", "device_count", "is_available"]


def is_available() -> bool:
    """Whether some "cuda:N" is usable, natively or through OpenCL."""
    return _core.cuda_is_available()


def device_count() -> int:
    """How many cards "cuda:N" counts."""
    return _core.cuda_device_count()


def compute_capability(device: DeviceLike = "cuda") -> tuple[int, int]:
    """Such as (7, 5)."""
    return _core.compute_capability(device)


def architectures() -> list[int]:
    """What the installed NVRTC can compile for, with 75 for sm_75."""
    return _core.cuda_architectures()
