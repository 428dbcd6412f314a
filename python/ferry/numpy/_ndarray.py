"""The methods of ndarray, which are added to the extension's type."""
# NumPy's signatures replace those of Array.
# mypy: disable-error-code="assignment, override"

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from .. import _core
from .._core import Array
from . import _products, _reductions, _searching, _sorting
from ._base import DType

_Class = TypeVar("_Class", bound=type)


def _in_extension(described: _Class) -> _Class:
    actual: Any = vars(_core)["ndarray"]
    for name, value in vars(described).items():
        if name not in ("__dict__", "__weakref__", "__module__", "__doc__"):
            setattr(actual, name, value)
    return actual  # type: ignore[no-any-return]


@_in_extension
class ndarray(Array):
    if TYPE_CHECKING:

        @property
        def dtype(self) -> DType: ...

    all = _reductions.all
    any = _reductions.any
    argmax = _reductions.argmax
    argmin = _reductions.argmin
    max = _reductions.max
    mean = _reductions.mean
    min = _reductions.min
    prod = _reductions.prod
    std = _reductions.std
    sum = _reductions.sum
    var = _reductions.var
    nonzero = _searching.nonzero
    argsort = _sorting.argsort
    sort = _sorting.sort_in_place

    dot = _products.dot
    trace = _products.trace

    def __hash__(self) -> int:
        if not _core.is_scalar(self):
            raise TypeError("unhashable type: 'ndarray'")
        return hash(self.item())
