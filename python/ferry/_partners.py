"""Dask, einops and pandas take only the arrays that they know, so they are told of Array.

None is imported for that, and each may be imported after Ferry.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

from . import _basic, _dispatch, _dtypes
from ._core import Array


@functools.wraps(_basic.copy)
def _copy(x: Array, /) -> Array:
    # Dask cuts its chunks from a copy, and expects them to have the methods of NumPy's arrays.
    is_for_chunks = _dispatch.is_called_by("dask.array") and x.dtype is not _dtypes.bfloat16
    if is_for_chunks and _dispatch.has_numpy_2():
        x = importlib.import_module("ferry.numpy").asarray(x)
    return _basic.copy(x)


def _tell_dask(chunk_types: Any) -> None:
    chunk_types.register_chunk_type(Array)
    Array.copy = _copy  # type: ignore[method-assign, assignment]
    naming = importlib.import_module("dask.tokenize")
    percentile = importlib.import_module("dask.array.dispatch").percentile_lookup

    def token(x: Array) -> Any:
        """Naming a chunk after its values would download them."""
        return naming.normalize_object(x) if x.device == "cpu" else os.urandom(16)

    def as_for_numpy(*arguments: Any) -> Any:
        return percentile.dispatch(sys.modules["numpy"].ndarray)(*arguments)

    naming.normalize_token.register(Array, token)
    percentile.register(Array, as_for_numpy)
    importlib.import_module("dask.sizeof").sizeof.register(Array, lambda x: x.nbytes)


class _EinopsMethods:
    """What einops needs beyond an array's own methods."""

    framework_name = "ferry"

    def is_appropriate_type(self, x: object) -> bool:
        return isinstance(x, Array)

    def is_float_type(self, x: Array) -> bool:
        return x.dtype.kind in "fc"

    def stack_on_zeroth_dimension(self, arrays: list[Array]) -> Any:
        return arrays[0].__array_namespace__().stack(arrays)

    def concat(self, arrays: list[Array], axis: int) -> Any:
        return arrays[0].__array_namespace__().concat(arrays, axis=axis)

    def add_axis(self, x: Array, position: int) -> Any:
        return x.__array_namespace__().expand_dims(x, axis=position)

    def tile(self, x: Array, repeats: tuple[int, ...]) -> Any:
        return x.__array_namespace__().tile(x, repeats)

    def einsum(self, pattern: str, *operands: Array) -> Any:
        return importlib.import_module("ferry.numpy").einsum(pattern, *operands)


def _tell_einops(backends: Any) -> None:
    # It looks among the subclasses, which Python refers to only weakly.
    backends.FerryBackend = type("FerryBackend", (_EinopsMethods, backends.AbstractBackend), {})


def _pandas_kind(x: Array) -> str:
    """pandas reads bools as labels, unless its test for a mask finds one of its own kinds of array.

    It then asks NumPy for the values. To any other test, an Array is none of pandas' own.
    """
    frame: Any = sys._getframe()
    for _ in range(3):
        frame = frame and frame.f_back
    if frame and frame.f_code.co_name == "is_bool_indexer" and x.ndim == 1 and x.dtype.kind == "b":
        return "extension"
    raise AttributeError("_typ")


_TELLERS: dict[str, Callable[[Any], None]] = {
    "dask.array.chunk_types": _tell_dask,
    "einops._backends": _tell_einops,
}


def _tell(module: Any) -> None:
    # A version that is laid out otherwise must still be importable.
    with contextlib.suppress(AttributeError, ImportError):
        _TELLERS[module.__name__](module)


class _Watcher:
    """A finder that leaves the finding to the others, and acts once such a module has run."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name not in _TELLERS:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        found = (each.find_spec(name, path, target) for each in later if hasattr(each, "find_spec"))
        spec: Any = next(filter(None, found), None)
        with contextlib.suppress(AttributeError):
            run = spec.loader.exec_module

            def run_and_tell(module: Any) -> None:
                run(module)
                if module.__name__ == name:
                    _tell(module)

            spec.loader.exec_module = run_and_tell
        return spec


def install() -> None:
    """Tells those that have been imported, and watches for the rest."""
    Array._typ = property(_pandas_kind)  # type: ignore[attr-defined]
    for name in _TELLERS.keys() & sys.modules.keys():
        _tell(sys.modules[name])
    sys.meta_path.insert(0, _Watcher())
