"""How the functions of scipy.linalg take their operands."""

from __future__ import annotations

from ... import numpy as xp
from ...numpy._base import FLOAT32, cast_to, convert_all, core, inexact, ndarray
from ...numpy._products import conjugated, operands_of


def operands(name: str, check_finite: bool, *values: object) -> list[ndarray]:
    """The values in their common type, which is a float of at least 32 bits."""
    arrays = [inexact(x) for x in operands_of(*convert_all(*values))]
    if check_finite and not all(core.all(core.isfinite(x), None, False) for x in arrays):
        raise ValueError(f"{name}: an array must not contain infs or NaNs")
    return [cast_to(x, FLOAT32) if x.dtype.itemsize == 2 else x for x in arrays]


def matrices(name: str, check_finite: bool, value: object) -> ndarray:
    """One such operand, with at least two axes."""
    x = operands(name, check_finite, value)[0]
    return x if x.ndim >= 2 else core.reshape(x, (1, x.size))


def square(name: str, x: ndarray) -> ndarray:
    """`x` as square matrices. A lone element is one."""
    if x.ndim < 2 and x.size == 1:
        return core.reshape(x, (1, 1))
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise ValueError(f"{name}: shape {x.shape} has no square matrices")
    return x


def adjoint(x: ndarray) -> ndarray:
    """The conjugate transpose."""
    return conjugated(x).mT


def identity(x: ndarray) -> ndarray:
    """The unit matrix with as many rows as those of `x` have."""
    return xp.eye(x.shape[-2], dtype=x.dtype, device=x.device)
