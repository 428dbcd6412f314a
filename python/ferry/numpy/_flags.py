"""What ndarray.flags and ndarray.flat give."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy

from .. import _core
from ._base import convert, core, ndarray, wrap
from ._editing import resize
from ._layout import is_column_major

__all__ = ["flatiter"]

_NAMES = ("c_contiguous", "f_contiguous", "owndata", "writeable", "aligned", "writebackifcopy")
_KEYS = {name.upper(): name for name in (*_NAMES, "contiguous", "fortran", "fnc", "forc")}
_KEYS |= dict(zip("CFOWAX", _NAMES, strict=True))


class flagsobj:
    """How an array lies in memory."""

    __slots__ = ("_array",)
    aligned = True
    writebackifcopy = False

    def __init__(self, array: ndarray) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        return self._array.is_contiguous

    @property
    def f_contiguous(self) -> bool:
        return is_column_major(self._array)

    @property
    def owndata(self) -> bool:
        return self._array.base is None

    @property
    def writeable(self) -> bool:
        return _core.is_writable(self._array)

    @writeable.setter
    def writeable(self, value: bool) -> None:
        self._array.setflags(write=value)

    contiguous, fortran = c_contiguous, f_contiguous

    @property
    def fnc(self) -> bool:
        return self.f_contiguous and not self.c_contiguous

    @property
    def forc(self) -> bool:
        return self.f_contiguous or self.c_contiguous

    def __getitem__(self, key: str) -> bool:
        return bool(getattr(self, _KEYS[key]))

    def __setitem__(self, key: str, value: bool) -> None:
        setattr(self, _KEYS[key], value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, flagsobj) and repr(self) == repr(other)

    def __repr__(self) -> str:
        return "".join(f"  {name.upper()} : {getattr(self, name)}\n" for name in _NAMES)


def _on_values(function: Callable[[Any, Any], Any]) -> Callable[[flatiter, object], Any]:
    def method(self: flatiter, other: object) -> Any:
        return function(self[:], other[:] if isinstance(other, flatiter) else other)

    return method


class flatiter:
    """The elements of an array in row-major order, to loop over, read and write."""

    def __init__(self, base: ndarray) -> None:
        self.base = base
        self.index = 0

    def _coordinates(self, position: int) -> tuple[int, ...]:
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is out of range for {len(self)} elements")
        return tuple(map(int, numpy.unravel_index(position % len(self), self.base.shape)))

    @property
    def coords(self) -> tuple[int, ...]:
        """Where the next element lies."""
        return self._coordinates(self.index)

    def copy(self) -> ndarray:
        """The elements as a vector of their own."""
        return self[:]

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> flatiter:
        return self

    def __next__(self) -> ndarray:
        if self.index >= len(self):
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def __getitem__(self, key: Any) -> ndarray:
        if type(key) is int and not self.base.is_contiguous:
            return self.base[self._coordinates(key)]
        return core.copy(core.reshape(self.base, -1)[_one_index(key)])

    def __setitem__(self, key: Any, values: Any) -> None:
        if type(key) is int:
            self.base[self._coordinates(key)] = values
            return
        key, is_view = _one_index(key), self.base.is_contiguous
        elements = core.reshape(wrap(self.base) if is_view else core.copy(self.base), -1)
        source = convert(
            values[:] if isinstance(values, flatiter) else values, elements.dtype, elements
        )
        if source.size == 0:
            return
        source = (
            core.reshape(source, ()) if source.size == 1 else resize(source, elements[key].shape)
        )
        elements[key] = source
        if not is_view:
            self.base[...] = core.reshape(elements, self.base.shape)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self[:].__array__(dtype, copy)

    __eq__, __ne__ = _on_values(operator.eq), _on_values(operator.ne)
    __lt__, __le__ = _on_values(operator.lt), _on_values(operator.le)
    __gt__, __ge__ = _on_values(operator.gt), _on_values(operator.ge)


def _one_index(key: object) -> object:
    parts = key if isinstance(key, tuple) else (key,)
    if len(parts) > 1 or any(part is None for part in parts):
        raise IndexError("flat takes one index: an integer, a slice or an array")
    return key
