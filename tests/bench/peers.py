"""The workloads of workloads.c in the libraries that Ferry is measured against."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any


class Peer:
    """NumPy, and the base for the others. Each workload is a method that takes x and y."""

    name = "NumPy"
    module = "numpy"
    devices = frozenset({"cpu"})
    lacks: frozenset[str] = frozenset()

    def __init__(self, on_gpu: bool) -> None:
        self.xp: Any = importlib.import_module(self.module)
        self.on_gpu = on_gpu
        self.start()

    def start(self) -> None:
        self.generator: Any = self.xp.random.default_rng(1)

    def upload(self, values: Array) -> Array:
        return self.xp.array(values)

    def wait(self, result: Array) -> None:
        pass

    def function(self, workload: str) -> Callable[[Array, Array], Array] | None:
        return None if workload in self.lacks else getattr(self, workload, None)

    def copy(self, x: Array, y: Array) -> Array:
        y[...] = x
        return y

    def double(self, x: Array, y: Array) -> Array:
        return 2 * x

    def double_into(self, x: Array, y: Array) -> Array:
        return self.xp.multiply(x, 2, out=y)

    def fused(self, x: Array, y: Array) -> Array:
        return self.xp.exp(-x * x) * self.xp.sin(x) + self.xp.tanh(x)

    def sum(self, x: Array, y: Array) -> Array:
        return x.sum()

    def mean_square(self, x: Array, y: Array) -> Array:
        return ((x - 0.5) ** 2).mean()

    def uniform(self, x: Array, y: Array) -> Array:
        return self.generator.random(x.shape, dtype=np.float32)

    def transpose(self, x: Array, y: Array) -> Array:
        return x.T.copy()

    def column_sums(self, x: Array, y: Array) -> Array:
        return x.sum(0)

    def softmax(self, x: Array, y: Array) -> Array:
        powers = self.xp.exp(x - x.max(1, keepdims=True))
        return powers / powers.sum(1, keepdims=True)

    def take(self, x: Array, y: Array) -> Array:
        return x[(y * len(x)).astype("int64")]

    def cumulative_sum(self, x: Array, y: Array) -> Array:
        return x.cumsum(0)

    def sort(self, x: Array, y: Array) -> Array:
        return self.xp.sort(x)

    def matmul_f32(self, x: Array, y: Array) -> Array:
        return x @ y

    matmul_f64 = matmul_f32

    def mandelbrot(self, x: Array, y: Array) -> Array:
        a, b = x * 3 - 2.25, y * 3 - 1.5
        u, v, times = a, b, self.xp.zeros_like(a)
        for _ in range(100):
            uu, vv = u * u, v * v
            inside = uu + vv <= 4
            u, v = self.xp.where(inside, uu - vv + a, u), self.xp.where(inside, u * v * 2 + b, v)
            times = times + inside
        return times

    def small_add(self, x: Array, y: Array) -> Array:
        return x + y


class PyTorch(Peer):
    name = "PyTorch"
    module = "torch"
    devices = frozenset({"cpu", "gpu"})

    def start(self) -> None:
        self.accelerator = "mps" if self.xp.backends.mps.is_available() else "cuda"
        if self.on_gpu and self.accelerator == "mps":
            self.lacks = frozenset({"matmul_f64"})

    def upload(self, values: Array) -> Array:
        return self.xp.tensor(values, device=self.accelerator if self.on_gpu else "cpu")

    def wait(self, result: Array) -> None:
        if self.on_gpu:
            getattr(self.xp, self.accelerator).synchronize()

    def uniform(self, x: Array, y: Array) -> Array:
        return self.xp.rand_like(x)

    def transpose(self, x: Array, y: Array) -> Array:
        return x.T.contiguous()

    def softmax(self, x: Array, y: Array) -> Array:
        return self.xp.softmax(x, 1)

    def take(self, x: Array, y: Array) -> Array:
        return x[(y * len(x)).long()]

    def sort(self, x: Array, y: Array) -> Array:
        return self.xp.sort(x).values


class Jax(Peer):
    """Under jit. It cannot write into an array, and would compile the Mandelbrot loop whole."""

    name = "JAX"
    module = "jax.numpy"
    devices = frozenset({"cpu", "gpu"})
    lacks = frozenset({"copy", "double_into", "mandelbrot"})

    def start(self) -> None:
        self.jax: Any = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.jax.config.update("jax_default_matmul_precision", "highest")
        self.device = self.jax.devices("gpu" if self.on_gpu else "cpu")[0]

    def upload(self, values: Array) -> Array:
        return self.jax.device_put(values, self.device)

    def wait(self, result: Array) -> None:
        result.block_until_ready()

    def function(self, workload: str) -> Callable[[Array, Array], Array] | None:
        plain = super().function(workload)
        return self.jax.jit(plain) if plain else None

    def uniform(self, x: Array, y: Array) -> Array:
        # A seed from the input keeps the compiler from drawing the numbers ahead of time.
        key = self.jax.random.key(x[0].astype("int32"))
        return self.jax.random.uniform(key, x.shape, x.dtype)


class CuPy(Peer):
    name = "CuPy"
    module = "cupy"
    devices = frozenset({"gpu"})

    def wait(self, result: Array) -> None:
        self.xp.cuda.Device().synchronize()


class FusedCuPy(CuPy):
    name = "cupy.fuse"

    def function(self, workload: str) -> Callable[[Array, Array], Array] | None:
        if workload != "fused":
            return None
        kernel = self.xp.fuse(lambda x: self.fused(x, None), kernel_name="fused")
        return lambda x, y: kernel(x)


PEERS: list[type[Peer]] = [Peer, PyTorch, Jax, CuPy, FusedCuPy]
