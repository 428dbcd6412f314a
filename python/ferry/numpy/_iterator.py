"""numpy.nditer, as a loop over single elements."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy

from .. import _core
from ._base import convert_all, core, ndarray, unsupported
from ._layout import Order, is_column_major, order_letter, visiting_axes

__all__ = ["nditer"]

_FLAGS = {"multi_index", "c_index", "f_index", "refs_ok", "zerosize_ok"}
_ACCESSES = (["readonly"], ["readwrite"], ["writeonly"])


def _spread(x: ndarray, shape: tuple[int, ...], access: Sequence[str]) -> ndarray:
    if list(access) not in _ACCESSES:
        raise unsupported("nditer", f"the op_flags {access}")
    if access[0] == "readonly":
        view = core.broadcast_to(x, shape)
        return core.as_strided(view, shape, view.element_strides, True)
    if x.shape != shape or not _core.is_writable(x):
        raise ValueError("nditer: an operand to be written is read-only, or would be broadcast")
    return x


def _route(operands: list[ndarray], ndim: int, order: str) -> list[tuple[int, bool]]:
    """Each axis, innermost first, and whether it is walked backwards."""
    if order == "K" and len(operands) == 1:
        steps = operands[0].element_strides
        return [(axis, steps[axis] < 0) for axis in reversed(visiting_axes(operands[0]))]
    if order == "K" and not all(x.is_contiguous for x in operands):
        raise unsupported("nditer", "order='K' for several operands that are not row-major")
    is_fortran = order == "F" or (order == "A" and all(map(is_column_major, operands)))
    return [(axis, False) for axis in range(ndim)[:: 1 if is_fortran else -1]]


class nditer:
    """Visits the elements of arrays that broadcast together, each as a view with no axes."""

    def __init__(
        self,
        op: Any,
        flags: Sequence[str] | None = None,
        op_flags: Sequence[Any] | None = None,
        op_dtypes: None = None,
        order: Order = "K",
        casting: Any = "safe",
        op_axes: None = None,
        itershape: None = None,
        buffersize: int = 0,
    ) -> None:
        given = op if isinstance(op, list | tuple) else (op,)
        self._flags = set(flags or ())
        if self._flags - _FLAGS:
            raise unsupported("nditer", f"the flags {sorted(self._flags - _FLAGS)}")
        if not (op_dtypes is op_axes is itershape is None) or any(x is None for x in given):
            raise unsupported("nditer", "op_dtypes, op_axes, itershape or None as an operand")
        numpy.can_cast(bool, bool, casting)  # for its ValueError
        operands = convert_all(*given)
        self.operands, self.shape = (
            tuple(operands),
            numpy.broadcast_shapes(*(x.shape for x in operands)),
        )
        self.itersize, self.iterindex, self._has_begun = math.prod(self.shape), 0, False
        if self.itersize == 0 and "zerosize_ok" not in self._flags:
            raise ValueError("nditer: operands with no elements need the flag zerosize_ok")
        accesses = op_flags or _ACCESSES[0]
        accesses = [accesses] * len(operands) if isinstance(accesses[0], str) else accesses
        pairs = zip(operands, accesses, strict=True)
        self._views = [_spread(x, self.shape, access) for x, access in pairs]
        self._route = _route(operands, len(self.shape), order_letter(order, "K"))

    @property
    def finished(self) -> bool:
        """Whether every element has been passed."""
        return self.iterindex >= self.itersize

    @property
    def multi_index(self) -> tuple[int, ...]:
        """Where the current element lies."""
        if self.finished:
            raise ValueError("nditer: the loop has ended")
        rest, place = self.iterindex, list(self.shape)
        for axis, is_backwards in self._route:
            rest, step = divmod(rest, self.shape[axis])
            place[axis] = self.shape[axis] - 1 - step if is_backwards else step
        return tuple(place)

    @property
    def index(self) -> int:
        """The same as one number, in the order that the flag c_index or f_index names."""
        if len(self._flags & {"c_index", "f_index"}) != 1:
            raise ValueError("nditer: index needs one of the flags c_index and f_index")
        order: Any = "C" if "c_index" in self._flags else "F"
        return int(numpy.ravel_multi_index(self.multi_index, self.shape, order=order))

    @property
    def value(self) -> Any:
        """The current element, or a tuple of one for each operand."""
        return (
            self[0]
            if len(self._views) == 1
            else tuple(map(self.__getitem__, range(len(self._views))))
        )

    def __getitem__(self, operand: int) -> ndarray:
        return self._views[operand][(*self.multi_index, ...)]

    def __setitem__(self, operand: int, value: Any) -> None:
        self._views[operand][self.multi_index] = value

    def iternext(self) -> bool:
        """Moves on, and tells whether there is an element there."""
        self.iterindex = min(self.iterindex + 1, self.itersize)
        return not self.finished

    def reset(self) -> None:
        """Goes back to the first element."""
        self.iterindex, self._has_begun = 0, False

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if self._has_begun:
            self.iternext()
        self._has_begun = True
        if self.finished:
            raise StopIteration
        return self.value

    def close(self, *error: object) -> None:
        """Does nothing, as every write has gone straight to its operand."""

    def __enter__(self) -> nditer:
        return self

    __exit__ = close
