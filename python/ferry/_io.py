"""The file formats .npy, .npz, .safetensors and .gguf."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, NoReturn, TypeAlias

from . import _core
from ._core import Array
from ._dtypes import DType
from ._exchange import asarray
from ._options import choice
from ._typing import DeviceLike, Operand

Path: TypeAlias = str | bytes | os.PathLike[str]
_FORMATS = ("npy", "npz", "safetensors")


@contextmanager
def system_path(path: Path) -> Iterator[bytes]:
    """The path as the library takes it. An OSError gets it as its `filename`."""
    try:
        yield os.fsencode(path)
    except OSError as error:
        error.filename = os.fspath(path)
        raise


class Member(NamedTuple):
    """An array in a file. If Ferry cannot read it, `unsupported` says why."""

    name: str
    dtype: DType | None
    shape: tuple[int, ...]
    unsupported: str | None


class File:
    """An open file, with its `format`, `members` and `metadata`. Data is read on demand.

    With `mmap`, arrays read onto "cpu" stay in the file's pages, where their bytes allow, until
    they are written. While they live the file may be replaced, but not changed in place.
    """

    def __init__(self, path: Path, *, mmap: bool = False) -> None:
        if isinstance(mmap, str):
            raise TypeError(f"mmap is a bool, not the mode {mmap!r}: no write reaches the file")
        with system_path(path) as name:
            handle = _core.file_map(name) if mmap else _core.file_open(name)
        format, count, metadata = _core.file_info(handle)
        members = (Member(*_core.file_member(handle, index)) for index in range(count))
        self._handle: _core._File | None = handle
        self.format: str = (*_FORMATS, "gguf")[format - 1]
        self.metadata: dict[str, Any] = metadata
        self.members: dict[str, Member] = {member.name: member for member in members}

    def read(
        self, name: str = "", *, rows: slice | None = None, device: DeviceLike = None
    ) -> Array:
        """One member, or only the `rows` of it, which have no step.

        The member of a .npy file is named "".
        """
        if self._handle is None:
            raise ValueError("the file is closed")
        if name not in self.members:
            raise KeyError(name)
        if rows is None:
            return _core.file_read(self._handle, device, name)
        if not isinstance(rows, slice):
            raise TypeError(f"read: rows is a slice, not {type(rows).__name__}")
        if rows.step not in (None, 1):
            raise ValueError(f"read: rows has the step {rows.step}, and only 1 is supported")
        shape = self.members[name].shape
        start, stop, _ = rows.indices(shape[0] if shape else 0)
        return _core.file_read_rows(self._handle, device, name, start, stop)

    def close(self) -> None:
        """Closes the file. Arrays read from it stay valid."""
        self._handle = None

    def __enter__(self) -> File:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class _SomeArrays(dict[str, Array]):
    """The arrays of a file. `unsupported` has the names of the other members, and the reasons."""

    def __init__(self, arrays: Mapping[str, Array], unsupported: dict[str, str]) -> None:
        super().__init__(arrays)
        self.unsupported = unsupported

    def __missing__(self, name: str) -> NoReturn:
        if name not in self.unsupported:
            raise KeyError(name)
        raise ValueError(f"load: member {name!r}: Ferry does not support {self.unsupported[name]}")

    def get(self, name: str, default: Any = None, /) -> Any:
        """As for a dict, but no default stands in for a member that is unsupported."""
        return self[name] if name in self or name in self.unsupported else default


def load(
    path: Path, /, *, device: DeviceLike = None, mmap: bool = False
) -> Array | dict[str, Array]:
    """The array of a .npy file, or a dict of those of a .npz, .safetensors or .gguf file.

    A model in shards loads by its model.safetensors.index.json. If members have types that Ferry
    lacks, the dict leaves them out, lists them in `unsupported`, and raises if asked for one.
    `mmap` is as for File.
    """
    with File(path, mmap=mmap) as file:
        if file.format == "npy":
            return file.read(device=device)
        reasons = {name: why for name, _, _, why in file.members.values() if why}
        arrays = {
            name: file.read(name, device=device) for name in file.members if name not in reasons
        }
    return _SomeArrays(arrays, reasons) if reasons else arrays


def save(
    path: Path,
    arrays: Operand | Mapping[str, Operand],
    /,
    *,
    format: Literal["npy", "npz", "safetensors"] | None = None,
    compress: bool = False,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Writes an array, or a dict of them, in the format that the path ends in.

    `compress` is for .npz and `metadata` for .safetensors. A failure leaves any old file whole.
    """
    if not isinstance(arrays, Mapping):
        arrays = {"arr_0": arrays}
        if format is None and not os.fsencode(path).lower().endswith((b".npz", b".safetensors")):
            format = "npy"
    values = [x if isinstance(x, Array) else asarray(x, device="cpu") for x in arrays.values()]
    number = 0 if format is None else choice("format", format, _FORMATS) + 1
    metadata = metadata or {}
    for key, value in metadata.items():
        if not isinstance(value, str):
            raise TypeError(f"save: metadata {key!r} must be str, not {type(value).__name__}")
    with system_path(path) as name:
        _core.save(
            name, arrays.keys(), values, number, compress, metadata.keys(), metadata.values()
        )
