"""The storage of a sparse matrix, which it shares with its transpose."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import _core
from ...numpy import searchsorted
from ...numpy._base import INT64, DType, cast_to, core, ndarray, wrap

if TYPE_CHECKING:
    from ..._core import _CSR as Handle


_CLIP = 1  # the mode of indices that need no check


def values_of(handle: Handle) -> ndarray:
    """The values of the library's matrix, as a new array."""
    return wrap(_core.csr_values(handle))


def in_type(handle: Handle, dtype: DType) -> Handle:
    """The library's matrix with its values cast."""
    values = values_of(handle)
    return (
        handle if values.dtype == dtype else _core.csr_with_values(handle, cast_to(values, dtype))
    )


class Entries:
    """A matrix of the library, which never changes, and values for it that a user may write."""

    def __init__(self, handle: Handle, is_canonical: bool = True) -> None:
        self.reset(handle, is_canonical)

    def reset(self, handle: Handle, is_canonical: bool) -> None:
        """Takes other entries. They are canonical if each row's columns ascend strictly."""
        self.pattern, self.is_canonical = handle, is_canonical
        self.device, self.shape, self.count = _core.csr_info(handle)[:3]
        self.values = values_of(handle)
        self.is_exposed = False  # whether `values` may differ from those of `pattern`
        self._flipped: Handle | None = None
        self._places: Handle | None = None

    def expose(self) -> ndarray:
        """The values, which from now on may be written."""
        self.is_exposed = True
        return self.values

    def current(self) -> Handle:
        """The matrix as it is now."""
        return _core.csr_with_values(self.pattern, self.values) if self.is_exposed else self.pattern

    def flipped(self) -> Handle:
        """Its transpose, whose entries are sorted only once."""
        if not self.is_exposed:
            self._flipped = self._flipped or _core.csr_transpose(self.pattern)
            return self._flipped
        if self._places is None:
            places = _core.arange_int(self.device, INT64, 0, self.count, 1)
            self._places = _core.csr_transpose(_core.csr_with_values(self.pattern, places))
        moved = core.take(self.values, values_of(self._places), 0, _CLIP)
        return _core.csr_with_values(self._places, moved)

    def coordinates(self) -> tuple[ndarray, ndarray]:
        """The row and the column of each entry."""
        return wrap(_core.csr_rows(self.pattern)), wrap(_core.csr_columns(self.pattern))

    def merge(self) -> None:
        """Makes them canonical."""
        if self.is_canonical:
            return
        rows, columns = self.coordinates()
        # Entries that are in order already keep their array of values, which a user may hold.
        self.is_canonical = not ((rows[1:] == rows[:-1]) & (columns[1:] <= columns[:-1])).any()
        if not self.is_canonical:
            self.reset(_core.csr_from_coo(self.values, rows, columns, self.shape), True)

    def drop_zeros(self) -> None:
        """Keeps the order of the others."""
        kept = core.flatnonzero(self.values)
        columns = self.coordinates()[1][kept]
        starts = searchsorted(kept, _core.csr_starts(self.pattern))
        handle = _core.csr_from_arrays(self.values[kept], columns, starts, self.shape)
        self.reset(handle, self.is_canonical)
