"""The file formats .npy, .npz and .safetensors."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from . import _core
from ._core import Array
from ._dtypes import DType
from ._exchange import asarray
from ._manipulation import choice
from ._typing import DeviceLike, Operand

Path: TypeAlias = str | bytes | os.PathLike[str]
_FORMATS = ("npy", "npz", "safetensors")


class Member(NamedTuple):
    """An array in a file. If Ferry cannot read it, `unsupported` says why."""

    name: str
    dtype: DType | None
    shape: tuple[int, ...]
    unsupported: str | None


class File:
    """An open file, with its `format`, `members` and `metadata`. Data is read on demand."""

    def __init__(self, path: Path) -> None:
        os.stat(path)  # For FileNotFoundError and its relatives.
        self._handle = _core.file_open(os.fsencode(path))
        format, count, metadata = _core.file_info(self._handle)
        members = (Member(*_core.file_member(self._handle, index)) for index in range(count))
        self.format: str = _FORMATS[format - 1]
        self.metadata: dict[str, str] = metadata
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


def load(path: Path, /, *, device: DeviceLike = None) -> Array | dict[str, Array]:
    """The array of a .npy file, or a dict of those of a .npz or .safetensors file."""
    with File(path) as file:
        if file.format == "npy":
            return file.read(device=device)
        return {name: file.read(name, device=device) for name in file.members}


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
    name = os.fsencode(path)
    if not isinstance(arrays, Mapping):
        arrays = {"arr_0": arrays}
        if format is None and not name.lower().endswith((b".npz", b".safetensors")):
            format = "npy"
    values = [x if isinstance(x, Array) else asarray(x, device="cpu") for x in arrays.values()]
    number = 0 if format is None else choice("format", format, _FORMATS) + 1
    metadata = metadata or {}
    _core.save(name, arrays.keys(), values, number, compress, metadata.keys(), metadata.values())
