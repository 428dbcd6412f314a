"""Arrays from and to files, text and host buffers. NumPy reads and writes them on the host."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy

from .._core import Array
from .._interop import to_numpy
from ._base import DTypeLike, convert, ndarray, unsupported
from ._creation import asarray

__all__ = [
    "frombuffer",
    "fromfile",
    "fromiter",
    "fromstring",
    "genfromtxt",
    "load",
    "loadtxt",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _on_host(value: Any) -> Any:
    """`value`, with a host copy for each array in it, which keeps Fortran's order."""
    if type(value) in (list, tuple):
        return type(value)(map(_on_host, value))
    if not isinstance(value, Array):
        return value
    return to_numpy(value.T).T if convert(value).flags.fnc else to_numpy(value)


def _with_numpys_options(function: _Function) -> _Function:
    """Shows the parameters that a function passes on to NumPy's of the same name."""
    vars(function)["__signature__"] = inspect.signature(getattr(numpy, function.__name__))
    return function


class NpzFile(Mapping[str, ndarray]):
    """The arrays of an open .npz file, each of which is read when it is asked for."""

    def __init__(self, archive: numpy.lib.npyio.NpzFile) -> None:
        self._archive = archive
        self.files = archive.files

    def __getitem__(self, name: str) -> ndarray:
        return asarray(self._archive[name])

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def close(self) -> None:
        """Closes the file. Arrays read from it stay valid."""
        self._archive.close()

    def __enter__(self) -> NpzFile:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@_with_numpys_options
def load(
    file: Any, mmap_mode: Any = None, allow_pickle: bool = False, *args: Any, **options: Any
) -> Any:
    """The array of a .npy file, or a mapping of those of a .npz file."""
    if mmap_mode not in (None, "r", "c"):
        raise unsupported("load", f"mmap_mode={mmap_mode!r}, as writes would not reach the file")
    loaded = numpy.load(file, mmap_mode, allow_pickle, *args, **options)
    if isinstance(loaded, numpy.lib.npyio.NpzFile):
        return NpzFile(loaded)
    return asarray(loaded) if isinstance(loaded, numpy.ndarray) else loaded


def save(file: Any, arr: Any, allow_pickle: bool = True) -> None:
    """Writes an array to a .npy file."""
    numpy.save(file, _on_host(arr), allow_pickle)


def savez(file: Any, *args: Any, **kwds: Any) -> None:
    """Writes arrays to a .npz file, under their keywords or as arr_0, arr_1 and so on."""
    numpy.savez(file, *_on_host(args), **{name: _on_host(x) for name, x in kwds.items()})


def savez_compressed(file: Any, *args: Any, **kwds: Any) -> None:
    """savez, with compression."""
    numpy.savez_compressed(file, *_on_host(args), **{name: _on_host(x) for name, x in kwds.items()})


@_with_numpys_options
def savetxt(fname: Any, X: Any, *args: Any, **options: Any) -> None:
    """Writes a vector or a matrix as lines of text. The options are NumPy's."""
    numpy.savetxt(fname, _on_host(X), *args, **options)


@_with_numpys_options
def loadtxt(
    fname: Any, dtype: DTypeLike = float, *args: Any, like: Array | None = None, **options: Any
) -> ndarray:
    """The table in a text file. The options are NumPy's."""
    return asarray(numpy.loadtxt(fname, dtype, *args, **options), dtype, like=like)


@_with_numpys_options
def genfromtxt(
    fname: Any, dtype: DTypeLike = float, *args: Any, like: Array | None = None, **options: Any
) -> ndarray:
    """The table in a text file that may lack values. The options are NumPy's."""
    table = numpy.genfromtxt(fname, dtype, *args, **options)
    if isinstance(table, numpy.ma.MaskedArray):
        raise unsupported("genfromtxt", "usemask")
    return asarray(table, dtype, like=like)


def frombuffer(
    buffer: Any,
    dtype: DTypeLike = float,
    count: int = -1,
    offset: int = 0,
    *,
    like: Array | None = None,
) -> ndarray:
    """A copy of the elements in a buffer on the host."""
    return asarray(numpy.frombuffer(buffer, dtype, count, offset), dtype, like=like)


def fromfile(
    file: Any,
    dtype: DTypeLike = float,
    count: int = -1,
    sep: str = "",
    offset: int = 0,
    *,
    like: Array | None = None,
) -> ndarray:
    """The elements in a file of raw bytes, or of text if they have a separator."""
    return asarray(numpy.fromfile(file, dtype, count, sep, offset), dtype, like=like)


def fromstring(
    string: str | bytes,
    dtype: DTypeLike = float,
    count: int = -1,
    *,
    sep: str,
    like: Array | None = None,
) -> ndarray:
    """The numbers in a text."""
    return asarray(numpy.fromstring(string, dtype, count, sep=sep), dtype, like=like)


def fromiter(
    iter: Iterable[Any], dtype: DTypeLike, count: int = -1, *, like: Array | None = None
) -> ndarray:
    """The values that an iterator gives."""
    host = numpy.fromiter(iter, dtype, count)
    return asarray(host, dtype if numpy.dtype(dtype).ndim == 0 else host.dtype, like=like)
