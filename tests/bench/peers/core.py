"""Single operations and short expressions."""

import ctypes
import importlib
from typing import Any

import numpy as np
from libraries import ARRAY_LIBRARIES, Array, peer

WRITING_LIBRARIES = ("NumPy", "PyTorch", "CuPy")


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


@peer("mean_square", *ARRAY_LIBRARIES)
def mean_square(library: Any, x: Array) -> Array:
    return ((x - 0.5) ** 2).mean()


def looks_uniform(got: Array, expected: Array) -> bool:
    """Each library has a generator of its own, so only the distributions can agree."""
    return bool(
        got.min() >= 0 and got.max() < 1 and max(abs(np.sort(got) - np.sort(expected))) < 0.08
    )


def with_generator(library: Any, *inputs: Array) -> tuple[Any, ...]:
    if library.name == "JAX":
        return library.jax.random.key(1), *inputs
    if library.name == "PyTorch":
        return library.xp.Generator(library.device).manual_seed(1), *inputs
    return library.xp.random.default_rng(1), *inputs


def draw_uniform(library: Any, generator: Any, shape: list[int]) -> Array:
    if library.name == "JAX":
        return library.jax.random.uniform(generator, shape, np.float32)
    if library.name == "PyTorch":
        return library.xp.rand(shape, generator=generator, device=library.device)
    return generator.random(shape, dtype=np.float32)


@peer("uniform", *ARRAY_LIBRARIES, prepare=with_generator, check=looks_uniform)
def uniform(library: Any, generator: Any, x: Array) -> Array:
    return draw_uniform(library, generator, library.shape)


@peer("transpose", *ARRAY_LIBRARIES)
def transpose(library: Any, x: Array) -> Array:
    return x.T.contiguous() if library.name == "PyTorch" else x.T.copy()


@peer("column_sums", *ARRAY_LIBRARIES)
def column_sums(library: Any, x: Array) -> Array:
    return x.sum(0)


@peer("softmax", "NumPy", "CuPy")
def softmax(library: Any, x: Array) -> Array:
    powers = x - x.max(1, keepdims=True)
    library.xp.exp(powers, out=powers)
    powers /= powers.sum(1, keepdims=True)
    return powers


@peer("softmax", "PyTorch", "JAX")
def built_in_softmax(library: Any, x: Array) -> Array:
    return (library.jax.nn if library.name == "JAX" else library.xp).softmax(x, 1)


def agrees_until_f32_stalls(got: Array, expected: Array) -> bool:
    """NumPy keeps one running total in f32, which drifts and then stops growing at 2**24."""
    early = expected < 2**20
    return bool(np.allclose(got[early], expected[early], rtol=1e-3, atol=0))


@peer("cumulative_sum", "NumPy", check=agrees_until_f32_stalls)
@peer("cumulative_sum", *ARRAY_LIBRARIES)
def cumulative_sum(library: Any, x: Array) -> Array:
    return x.cumsum(0)


@peer("sort", *ARRAY_LIBRARIES)
def sort(library: Any, x: Array) -> Array:
    result = library.xp.sort(x)
    return result.values if library.name == "PyTorch" else result


@peer("take", *ARRAY_LIBRARIES)
def take(library: Any, x: Array, y: Array) -> Array:
    places = y * len(x)
    return library.xp.take(x, places.long() if library.name == "PyTorch" else places.astype("i8"))


@peer("matmul_f32", *ARRAY_LIBRARIES)
@peer("matmul_f64", *ARRAY_LIBRARIES)
def matmul(library: Any, x: Array, y: Array) -> Array:
    return x @ y


@peer("matmul_f32", "CLBlast")
@peer("matmul_f64", "CLBlast")
def clblast_matmul(library: Any, x: Array, y: Array) -> Array:
    row_major, as_it_lies = 101, 111
    single = x.dtype == np.float32
    gemm = library.blas.CLBlastSgemm if single else library.blas.CLBlastDgemm
    number = ctypes.c_float if single else ctypes.c_double
    result = library.xp.empty_like(x)
    side = ctypes.c_size_t(len(x))
    a, b, c = ((ctypes.c_void_p(m.data.int_ptr), ctypes.c_size_t(0), side) for m in (x, y, result))
    queue = ctypes.byref(ctypes.c_void_p(library.queue.int_ptr))
    layout = (row_major, as_it_lies, as_it_lies, side, side, side)
    status = gemm(*layout, number(1), *a, *b, number(0), *c, queue, None)
    if status != 0:
        raise RuntimeError(f"CLBlast gave error {status}")
    return result


@peer("small_add", *ARRAY_LIBRARIES)
def small_add(library: Any, x: Array, y: Array) -> Array:
    return x + y
