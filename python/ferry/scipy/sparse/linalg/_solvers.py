"""CG and GMRES, whose steps run in the library."""

from __future__ import annotations

import math
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy

from .... import _core, numpy as xp
from ....numpy._base import FLOAT64, DType, cast_to, convert, implied, ndarray
from .._matrix import Sparse
from ._operators import FromMatrix, LinearOperator, aslinearoperator

__all__ = ["cg", "gmres"]

_CONVERGED, _STALLED = 1, 3  # of fy_iterative_ending
_Monitor = Callable[[ndarray | None, float], object]


def _for_library(operator: LinearOperator, dtype: DType) -> Any:
    if not isinstance(operator, FromMatrix):
        return operator.matvec
    matrix = operator.A
    return matrix._by_rows(dtype) if isinstance(matrix, Sparse) else cast_to(matrix, dtype)


class _System:
    """The checked arguments, in one type and on the matrix's device."""

    def __init__(self, name: str, A: Any, b: Any, x0: Any, M: Any) -> None:
        self.name, self.a = name, aslinearoperator(A)
        if M is None and hasattr(A, "psolve"):
            M = LinearOperator(A.shape, A.psolve, dtype=self.a.dtype)  # type: ignore[misc]
        self.m = None if M is None else aslinearoperator(M)
        self.n = self.a.shape[0]
        if any(each.shape != (self.n, self.n) for each in (self.a, self.m or self.a)):
            raise ValueError(
                f"{name}: A must be square and M of its shape, which is {self.a.shape}"
            )
        self.where = self.a.A.device if isinstance(self.a, FromMatrix) else None
        self.b = self._vector("b", b)
        types = [self.b.dtype, self.a.dtype or self.b.dtype]
        if self.m is not None and self.m.dtype is not None and self.m.dtype.kind == "c":
            types.append(numpy.dtype("c8"))
        dtype = numpy.result_type(*(each if each.char in "fdFD" else FLOAT64 for each in types))
        self.b, self.where = cast_to(self.b, implied(dtype, self.b)), self.b.device
        if isinstance(x0, str):
            if x0 != "Mb":
                raise ValueError(f"{name}: x0 is {x0!r}, but its only word is 'Mb'")
            x0 = self.b if self.m is None else self.m.matvec(self.b)
        self.start = None if x0 is None else cast_to(self._vector("x0", x0), self.b.dtype)

    def _vector(self, what: str, value: Any) -> ndarray:
        vector = convert(value, None, self.where)
        if vector.shape not in ((self.n,), (self.n, 1)):
            raise ValueError(f"{self.name}: A has shape {self.a.shape}, but {what} {vector.shape}")
        return vector.reshape(self.n)

    def norm(self) -> float:
        """That of b, whose squares may be out of range."""
        sizes = abs(self.b)
        largest = float(sizes.max(initial=0))
        return largest and largest * float(xp.linalg.norm(sizes / largest))

    def limit(self, what: str, given: int | None, default: int) -> int:
        """A number of steps or cycles."""
        if given is not None and given < 1:
            raise ValueError(f"{self.name}: {what} must be at least 1, not {given}")
        return max(default, 1) if given is None else given

    def solve(
        self, rtol: float, atol: float, steps: int, restart: int, monitor: _Monitor | None
    ) -> tuple[ndarray, int, float]:
        """The solution, how the steps ended, and the residual."""
        if atol is None or isinstance(atol, str) or not atol >= 0:
            raise ValueError(f"{self.name}: atol must be a number that is not negative: {atol!r}")
        dtype = self.b.dtype
        x, ending, _, residual = _core.solve_iteratively(
            _for_library(self.a, dtype),
            None if self.m is None else _for_library(self.m, dtype),
            monitor,
            self.name == "cg",
            self.b,
            self.start,
            max(rtol, 0),
            atol or math.ulp(0),  # two zeros would ask for the library's default
            min(steps, sys.maxsize),
            restart,
        )
        return convert(x), ending, residual


def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[ndarray], object] | None = None,
) -> tuple[ndarray, int]:
    """Solves A x = b for a Hermitian definite A. Gives x and 0, or `maxiter` if it fell short."""
    system = _System("cg", A, b, x0, M)
    maxiter = system.limit("maxiter", maxiter, 10 * system.n)
    monitor = None if callback is None else lambda x, _: callback(x)
    x, ending, residual = system.solve(rtol, atol, maxiter, 0, monitor)
    # SciPy is content once its recurrence meets the tolerance, though rounding may keep the true
    # residual above it. That passes here too, unless the residual is far from small.
    is_rounding = ending == _STALLED and residual <= (
        float(numpy.finfo(x.dtype).eps) ** (1 / 3) * system.norm()
    )
    return x, 0 if ending == _CONVERGED or is_rounding else maxiter


def gmres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    callback_type: str | None = None,
) -> tuple[ndarray, int]:
    """Solves A x = b in up to `maxiter` cycles. Gives x and 0, or `maxiter` if it fell short."""
    if callback_type not in (None, "x", "pr_norm", "legacy"):
        raise ValueError(f"gmres: the callback_type {callback_type!r} is unknown")
    if callback is not None and callback_type is None:
        warnings.warn("gmres: a callback needs a callback_type", DeprecationWarning, stacklevel=2)
    system = _System("gmres", A, b, x0, M)
    maxiter = system.limit("maxiter", maxiter, 10 * system.n)
    restart = min(system.limit("restart", restart, 20), max(system.n, 1))
    steps, monitor = maxiter * restart, None
    if callback is not None:
        norm = system.norm()
        steps = steps if callback_type in ("x", "pr_norm") else maxiter

        def monitor(x: ndarray | None, residual: float) -> None:
            if (x is not None) == (callback_type == "x"):
                callback(residual / norm if x is None else x)

    x, ending, _ = system.solve(rtol, atol, steps, restart, monitor)
    return x, 0 if ending == _CONVERGED else maxiter
