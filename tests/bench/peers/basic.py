"""Elementwise expressions, copies, reductions and scans."""

import importlib
from typing import Any

import numpy as np
from libraries import ARRAY_LIBRARIES, WRITING_LIBRARIES, Array, peer


@peer("copy", *WRITING_LIBRARIES, "PyOpenCL")
def copy(library: Any, x: Array, y: Array) -> Array:
    y[:] = x
    return y


@peer("double", *ARRAY_LIBRARIES, "PyOpenCL")
def double(library: Any, x: Array) -> Array:
    return 2 * x


@peer("double", "numexpr")
def numexpr_double(library: Any, x: Array) -> Array:
    return library.xp.evaluate("2 * x", {"x": x})


@peer("double_into", *WRITING_LIBRARIES)
def double_into(library: Any, x: Array, y: Array) -> Array:
    return library.xp.multiply(x, 2, out=y)


@peer("double_into", "numexpr")
def numexpr_double_into(library: Any, x: Array, y: Array) -> Array:
    return library.xp.evaluate("2 * x", {"x": x}, out=y)


def elementwise_kernel(expression: str) -> Any:
    """Prepares a PyOpenCL kernel for y[i] = expression, and passes it before the inputs."""

    def prepare(library: Any, *inputs: Array) -> tuple[Any, ...]:
        kind = importlib.import_module("pyopencl.elementwise").ElementwiseKernel
        return kind(library.context, "float *x, float *y", f"y[i] = {expression}"), *inputs

    return prepare


@peer("double_into", "PyOpenCL", prepare=elementwise_kernel("2 * x[i]"))
@peer("fused", "PyOpenCL", prepare=elementwise_kernel("exp(-x[i]*x[i]) * sin(x[i]) + tanh(x[i])"))
def run_elementwise_kernel(library: Any, kernel: Any, x: Array, y: Array = None) -> Array:
    y = library.xp.empty_like(x) if y is None else y
    kernel(x, y)
    return y


@peer("fused", *ARRAY_LIBRARIES, "cupy.fuse")
def fused(library: Any, x: Array) -> Array:
    xp = library.xp
    return xp.exp(-x * x) * xp.sin(x) + xp.tanh(x)


@peer("fused", "numexpr")
def numexpr_fused(library: Any, x: Array) -> Array:
    return library.xp.evaluate("exp(-x * x) * sin(x) + tanh(x)", {"x": x})


@peer("sum", *ARRAY_LIBRARIES)
def total(library: Any, x: Array) -> Array:
    return x.sum()


@peer("sum", "PyOpenCL")
def pyopencl_total(library: Any, x: Array) -> Array:
    return library.xp.sum(x)


@peer("transpose", *ARRAY_LIBRARIES)
def transpose(library: Any, x: Array) -> Array:
    return x.T.contiguous() if library.name == "PyTorch" else x.T.copy()


@peer("column_sums", *ARRAY_LIBRARIES)
def column_sums(library: Any, x: Array) -> Array:
    return x.sum(0)


def agrees_until_f32_stalls(got: Array, expected: Array) -> bool:
    """NumPy keeps one running total in f32, which drifts and then stops growing at 2**24."""
    early = expected < 2**20
    return bool(np.allclose(got[early], expected[early], rtol=1e-3, atol=0))


@peer("cumulative_sum", "NumPy", check=agrees_until_f32_stalls)
@peer("cumulative_sum", *ARRAY_LIBRARIES)
def cumulative_sum(library: Any, x: Array) -> Array:
    return x.cumsum(0)


@peer("small_add", *ARRAY_LIBRARIES)
def small_add(library: Any, x: Array, y: Array) -> Array:
    return x + y
