"""The storage of a sparse matrix, which it shares with its transpose."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ... import _core, numpy as xp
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

    def positions(self) -> ndarray:
        """The row-major position of each entry."""
        rows, columns = self.coordinates()
        positions: ndarray = rows * self.shape[1] + columns
        return positions

    def extremes(self, function: Any, axis: int | None) -> ndarray:
        """The maximum or the minimum along an axis or of all, for canonical entries."""
        length = self.shape[0] * self.shape[1] if axis is None else self.shape[axis]
        if length == 0:
            raise ValueError(f"{function.__name__}: there are no elements to choose from")
        if axis is None:
            has_zero = self.count < length
            return wrap(function.reduce(xp.pad(self.values, (0, int(has_zero)))))
        lines = self.coordinates()[1 - axis]
        result = xp.zeros_like(self.values, shape=self.shape[1 - axis])
        result[lines] = self.values  # any of a line's own will do to begin with
        result[xp.bincount(lines, minlength=result.size) < length] = 0
        function.at(result, lines, self.values)
        return result

    def merge(self) -> None:
        """Makes them canonical."""
        if self.is_canonical:
            return
        rows, columns = self.coordinates()
        # Entries that are in order already keep their array of values, which a user may hold.
        self.is_canonical = not ((rows[1:] == rows[:-1]) & (columns[1:] <= columns[:-1])).any()
        if not self.is_canonical:
            self.reset(_core.csr_from_coo(self.values, rows, columns, self.shape), True)

    def only(self, is_kept: ndarray, shift: int = 0, width: int | None = None) -> Handle:
        """The entries whose flag is not zero, in order, moved `shift` columns to the left."""
        kept = core.flatnonzero(is_kept)
        columns = wrap(_core.csr_columns(self.pattern))[kept] - shift
        starts = xp.searchsorted(kept, _core.csr_starts(self.pattern))
        shape = self.shape[0], self.shape[1] if width is None else width
        return _core.csr_from_arrays(self.values[kept], columns, starts, shape)

    def drop_zeros(self) -> None:
        """Keeps the order of the others."""
        self.reset(self.only(self.values), self.is_canonical)
