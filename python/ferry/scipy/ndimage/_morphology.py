"""Binary and grey morphology."""

from __future__ import annotations

from typing import Any

import numpy

__all__ = ["generate_binary_structure"]


def generate_binary_structure(rank: int, connectivity: int) -> numpy.ndarray[Any, Any]:
    """A pixel and its neighbours that differ along at most `connectivity` axes, on the host."""
    moved = (numpy.indices((3,) * max(rank, 0)) != 1).sum(axis=0)
    return numpy.asarray(moved <= max(connectivity, 1))
