"""CuPy's RawKernel and RawModule: `__global__` functions. docs/kernels.md has the language."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy

from .. import _core
from .._core import Array
from ..numpy._base import DType, unsupported
from .cuda.stream import Stream, checked_stream

__all__ = ["RawKernel", "RawModule"]

# These choose a dialect, or trade accuracy for speed, and a compiler is free to do neither.
_HINTS = re.compile(
    r"--?(std=c\+\+\d+|use_fast_math|fmad=\w+|ftz=\w+|prec-(div|sqrt)=\w+|O\d|G|w|lineinfo|restrict"
    r"|generate-line-info|device-debug|maxrregcount=\d+|extra-device-vectorization"
    r"|(gpu-architecture|arch)=\w+|device-as-default-execution-space|default-device)"
)


def check_name(name: str) -> None:
    """Refuses what cannot name a kernel."""
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError(f'Invalid kernel name: "{name}"')


def macros_of(function: str, options: Sequence[str]) -> str:
    """The directives that a compiler's options amount to."""
    if isinstance(options, str):
        raise TypeError(f"{function}: options must be a tuple of strings")
    lines = []
    for option in options:
        if found := re.fullmatch(r"(?:-D\s*|--define-macro[= ])([^=]+)(?:=(.*))?", option):
            lines.append(f"#define {found[1]} {1 if found[2] is None else found[2]}\n")
        elif found := re.fullmatch(r"(?:-U\s*|--undefine-macro[= ])(\w+)", option):
            lines.append(f"#undef {found[1]}\n")
        elif not _HINTS.fullmatch(option):
            raise unsupported(function, f"the compiler option {option}")
    return "".join(lines)


def as_number(value: Any, dtype: DType) -> Any:
    """A scalar cast to a type, as one of Python's numbers."""
    return dtype.type(value).item() if isinstance(dtype, numpy.dtype) else float(value)


def _argument(name: str, value: Any) -> Any:
    if isinstance(value, Array | int | float | complex):
        return value.item() if isinstance(value, numpy.generic) else value
    is_host = isinstance(value, numpy.generic | numpy.ndarray)
    if is_host and value.size == 1 and value.dtype.kind in "biufc":
        return value.item()
    raise TypeError(f"{name}: a kernel takes arrays on a device and numbers, not {type(value)}")


def _check_backend(backend: str) -> None:
    if backend not in ("nvrtc", "nvcc"):
        raise ValueError(f"the backend must be nvrtc or nvcc, not {backend}")


class RawKernel:
    """A `__global__` function in CUDA C, compiled when it first runs on a device."""

    def __init__(
        self,
        code: str,
        name: str,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        *,
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        jitify: bool = False,
    ) -> None:
        _check_backend(backend)
        if enable_cooperative_groups:
            raise unsupported("RawKernel", "cooperative groups")
        if "<" in name:
            raise unsupported("RawKernel", f"a kernel that is a template ({name})")
        self.code = code
        self.name = name
        self.options = options
        self.backend = backend
        self.enable_cooperative_groups = False
        self._macros = macros_of("RawKernel", options)
        self._handle: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_handle": None}

    def compile(self, log_stream: object = None) -> None:
        """Reads the function's parameters. The rest is compiled when it first runs."""
        if self._handle is None:
            self._handle = _core.cuda_kernel(self.code, self.name, self._macros)

    def __call__(
        self,
        grid: Sequence[int],
        block: Sequence[int],
        args: Sequence[Any],
        *,
        shared_mem: int | None = 0,
        stream: Stream | None = None,
    ) -> None:
        """Queues the kernel. Numbers are converted to their parameters' types by value."""
        checked_stream(self.name, stream)
        shared_bytes = operator.index(shared_mem or 0)
        if shared_bytes < 0:
            raise ValueError(f"{self.name}: shared_mem is {shared_bytes}")
        self.compile()
        values = [_argument(self.name, value) for value in args]
        _core.cuda_launch(self._handle, tuple(grid), tuple(block), shared_bytes, values)


class RawModule:
    """A text in CUDA C with any number of `__global__` functions."""

    def __init__(
        self,
        *,
        code: str | None = None,
        path: str | None = None,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        name_expressions: Sequence[str] | None = None,
        jitify: bool = False,
    ) -> None:
        if (code is None) == (path is None):
            raise TypeError("RawModule: pass exactly one of code and path")
        if code is None:
            raise unsupported("RawModule", "loading a compiled module (path=)")
        if enable_cooperative_groups:
            raise unsupported("RawModule", "cooperative groups")
        _check_backend(backend)
        macros_of("RawModule", options)
        self.code = code
        self.options = options
        self.backend = backend
        self.name_expressions = name_expressions

    def compile(self, log_stream: object = None) -> None:
        """Looks for the functions in `name_expressions`. Each is compiled when it first runs."""
        for name in self.name_expressions or ():
            self.get_function(name)

    def get_function(self, name: str) -> RawKernel:
        """The kernel of that name."""
        kernel = RawKernel(self.code, name, self.options, self.backend)
        kernel.compile()
        return kernel

    def get_global(self, name: str) -> Any:
        """Not supported: pass such data as an argument."""
        raise unsupported("RawModule.get_global", "a module's variables; pass them as arguments")
