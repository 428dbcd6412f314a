"""User kernels, written once for every device. docs/kernels.md describes the language."""

from __future__ import annotations

from . import _core
from ._core import Array
from ._typing import Axes, Scalar, Shape


def _checked(arguments: tuple[Array | Scalar, ...]) -> tuple[Array | Scalar, ...]:
    """Refuses what would be converted to a temporary array, in which output would be lost."""
    for argument in arguments:
        if not isinstance(argument, Array) and hasattr(argument, "__len__"):
            raise TypeError(
                f"a kernel takes Ferry arrays and numbers, not {type(argument).__name__}"
            )
    return arguments


class ElementwiseKernel:
    """A body that runs for each element `i`, compiled when it first runs on a device.

    ElementwiseKernel("float *in, float *out", "out[i] = 2*in[i];", "twice")(x, out)
    """

    def __init__(
        self, parameters: str, body: str, name: str = "elementwise", *, preamble: str = ""
    ) -> None:
        self._handle = _core.elementwise_kernel(parameters, body, name, preamble)

    def __call__(self, *arguments: Array | Scalar) -> None:
        """Queues the kernel, which writes the arrays that its body assigns to."""
        _core.kernel_run(self._handle, _checked(arguments))


class ReductionKernel:
    """Maps each element `i`, and combines the results two at a time, as `a` and `b`.

    ReductionKernel("float *x, float *y", "float", "x[i] * y[i]", "a + b", "0", "dot")(x, y)
    """

    def __init__(
        self,
        parameters: str,
        type: str,
        map: str,
        combine: str,
        identity: str,
        name: str = "reduction",
        *,
        preamble: str = "",
    ) -> None:
        self._handle = _core.reduction_kernel(
            parameters, type, map, combine, identity, name, preamble
        )

    def __call__(
        self, *arguments: Array | Scalar, axis: Axes = None, keepdims: bool = False
    ) -> Array:
        """Broadcasts the arguments together and reduces over the axes."""
        return _core.kernel_reduce(self._handle, axis, keepdims, _checked(arguments))


class RawKernel:
    """A body that runs for each work-item of a grid, and may use local memory and barriers."""

    def __init__(
        self, parameters: str, body: str, name: str = "raw", *, preamble: str = ""
    ) -> None:
        self._handle = _core.raw_kernel(parameters, body, name, preamble)

    def __call__(self, groups: Shape, group_size: Shape, *arguments: Array | Scalar) -> None:
        """Queues the kernel over a grid of one to three axes."""
        _core.kernel_launch(self._handle, groups, group_size, _checked(arguments))
