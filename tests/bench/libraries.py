"""The libraries that Ferry is measured against, and how a file of peers/ gives them a row."""

import ctypes.util
import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

Array = Any
Function = Callable[..., Any]
Decorated = TypeVar("Decorated", bound=Function)


class Library:
    """NumPy, and the base of the others."""

    name = "NumPy"
    module = "numpy"
    places = frozenset({"cpu"})
    compiles = False  # whether a first call is slower than the rest

    def __init__(self, place: str) -> None:
        self.xp: Any = importlib.import_module(self.module)
        self.place = place
        self.shape: list[int] = []  # the sizes of the row in hand
        self.start()

    def start(self) -> None:
        pass

    def version(self) -> str:
        return str(importlib.import_module(self.module.split(".")[0]).__version__)

    def upload(self, values: Array) -> Array:
        return values

    def download(self, result: Array) -> Array:
        return np.asarray(result)

    def compile(self, function: Function) -> Function:
        return function

    def wait(self, result: Array) -> None:
        pass

    def launches(self) -> int:
        """The kernels that have run so far, for a library that could leave them pending."""
        return 0

    def release(self) -> None:
        """Gives back cached memory, which the next row's other libraries may need."""


class SciPy(Library):
    """Its arrays are NumPy's, and so is `xp`."""

    name = "SciPy"

    def version(self) -> str:
        return str(importlib.import_module("scipy").__version__)


class OpenCV(Library):
    """Only the cases of ferry.scipy have a form for it."""

    name = "OpenCV"
    module = "cv2"


class Numexpr(Library):
    name = "numexpr"
    module = "numexpr"


class PyTorch(Library):
    name = "PyTorch"
    module = "torch"
    places = frozenset({"cpu", "gpu"})

    def start(self) -> None:
        accelerator = "mps" if self.xp.backends.mps.is_available() else "cuda"
        self.device = "cpu" if self.place == "cpu" else accelerator
        self.compiles = self.place == "gpu"
        self.xp.set_grad_enabled(False)
        self.xp.backends.cudnn.allow_tf32 = False

    def upload(self, values: Array) -> Array:
        if self.device == "mps" and values.dtype in (np.float64, np.complex128):
            raise NotImplementedError("Metal has no float64")
        return self.xp.tensor(values, device=self.device)

    def download(self, result: Array) -> Array:
        return result.cpu().numpy()

    def wait(self, result: Array) -> None:
        if self.device != "cpu":
            getattr(self.xp, self.device).synchronize()

    def release(self) -> None:
        if self.device != "cpu":
            getattr(self.xp, self.device).empty_cache()


class Jax(Library):
    """Every form runs under jit."""

    name = "JAX"
    module = "jax.numpy"
    places = frozenset({"cpu", "gpu"})
    compiles = True

    def start(self) -> None:
        self.jax: Any = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.jax.config.update("jax_default_matmul_precision", "highest")
        if self.place == "cpu":
            self.jax.config.update("jax_platforms", "cpu")
        self.device = self.jax.devices(self.place)[0]

    def upload(self, values: Array) -> Array:
        return self.jax.device_put(values, self.device)

    def compile(self, function: Function) -> Function:
        compiled: Function = self.jax.jit(function)
        return compiled

    def wait(self, result: Array) -> None:
        result.block_until_ready()


class PyOpenCL(Library):
    """With a memory pool, on the first OpenCL device of the kind."""

    name = "PyOpenCL"
    module = "pyopencl.array"
    places = frozenset({"cpu", "gpu"})
    compiles = True

    def start(self) -> None:
        self.cl: Any = importlib.import_module("pyopencl")
        tools = importlib.import_module("pyopencl.tools")
        kind = getattr(self.cl.device_type, self.place.upper())
        devices = [d for p in self.cl.get_platforms() for d in p.get_devices() if d.type & kind]
        if not devices:
            raise RuntimeError(f"OpenCL has no {self.place} device")
        self.context = self.cl.Context(devices[:1])
        self.queue = self.cl.CommandQueue(self.context)
        self.pool = tools.MemoryPool(tools.ImmediateAllocator(self.queue))

    def upload(self, values: Array) -> Array:
        return self.xp.to_device(self.queue, values, allocator=self.pool)

    def download(self, result: Array) -> Array:
        return result.get()

    def wait(self, result: Array) -> None:
        self.queue.finish()

    def release(self) -> None:
        self.pool.free_held()


class CLBlast(PyOpenCL):
    """The system's library, on PyOpenCL's arrays."""

    name = "CLBlast"

    def start(self) -> None:
        super().start()
        path = ctypes.util.find_library("clblast")
        if not path:
            raise ImportError("the system has no CLBlast")
        self.file = path
        self.blas = ctypes.CDLL(path)

    def version(self) -> str:
        return f"({self.file})"


class CuPy(Library):
    name = "CuPy"
    module = "cupy"
    places = frozenset({"gpu"})
    compiles = True

    def upload(self, values: Array) -> Array:
        return self.xp.asarray(values)

    def download(self, result: Array) -> Array:
        return result.get()

    def wait(self, result: Array) -> None:
        self.xp.cuda.Device().synchronize()

    def release(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()


class FusedCuPy(CuPy):
    name = "cupy.fuse"

    def compile(self, function: Function) -> Function:
        fused: Function = self.xp.fuse(function, kernel_name="fused")
        return fused


class Ferry(Library):
    """The Python binding, for the sweeps. Its place is a device's name."""

    name = "Ferry"
    module = "ferry"
    compiles = True

    def start(self) -> None:
        self.device = self.xp.Device(self.place).use()

    def upload(self, values: Array) -> Array:
        stored = self.xp.asarray(values, device=self.place)
        self.xp.eval(stored)
        return stored

    def compile(self, function: Function) -> Function:
        evaluate = self.xp.eval

        def evaluated(*arrays: Array) -> Array:
            result = function(*arrays)
            evaluate(result)
            return result

        return evaluated

    def wait(self, result: Array) -> None:
        self.device.synchronize()

    def launches(self) -> int:
        return int(self.device.counters.launches)

    def release(self) -> None:
        self.xp.empty_cache(self.place)


PEERS = [Library, SciPy, PyTorch, Jax, Numexpr, PyOpenCL, CLBlast, CuPy, FusedCuPy]
ARRAY_LIBRARIES = ("NumPy", "PyTorch", "JAX", "CuPy")
WRITING_LIBRARIES = ("NumPy", "PyTorch", "CuPy")


@dataclass
class Form:
    function: Function
    prepare: Function | None
    check: Callable[[Array, Array], Any] | None


FORMS: dict[tuple[str, str], Form] = {}


def peer(
    row: str,
    *libraries: str,
    prepare: Function | None = None,
    check: Callable[[Array, Array], Any] | None = None,
) -> Callable[[Decorated], Decorated]:
    """Makes function(library, *inputs) the timed call of a row in these libraries.

    The inputs are those of the row's C job, as the library's arrays. `prepare(library, *inputs)`
    runs once, untimed, and returns the arguments to pass instead. The result is compared with the
    row's reference, or by `check(got, expected)` if a library is right to give other values. A
    later form for a row and a library replaces an earlier one.
    """
    unknown = set(libraries) - {library.name for library in PEERS}
    if unknown:
        raise ValueError(f"{row} names unknown libraries: {sorted(unknown)}")

    def register(function: Decorated) -> Decorated:
        FORMS.update({(row, name): Form(function, prepare, check) for name in libraries})
        return function

    return register
