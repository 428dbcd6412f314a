"""Applying a Python function to the elements of arrays, which stay on their device."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy
from numpy.lib.mixins import NDArrayOperatorsMixin

from . import _elementwise as ufuncs, _mathematics
from ._base import (
    BOOL,
    ArrayLike,
    as_dtype,
    cast_to,
    convert,
    convert_all,
    core,
    device_of,
    ndarray,
    promote,
    unsupported,
    wrap,
)

__all__ = ["piecewise", "vectorize"]

_MOST_PATHS = 1024


def piecewise(x: ArrayLike, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> ndarray:
    """Each function, or number, where its condition holds. One more serves where none does."""
    values = convert(x)
    conditions = convert(condlist, BOOL, values)
    if conditions.ndim == 0 or (conditions.ndim == 1 and values.ndim > 0):
        conditions = conditions[None]
    masks = list(conditions)
    if len(funclist) == len(masks) + 1:
        masks.append(~core.any(conditions, 0, False))
    if len(funclist) != len(masks):
        raise ValueError(f"piecewise: {len(masks)} conditions need as many functions, or one more")
    result = wrap(core.zeros(device_of(values), values.dtype, values.shape))
    for mask, piece in zip(masks, funclist, strict=True):
        if not callable(piece):
            result[mask] = piece
        elif (chosen := values[mask]).size:
            result[mask] = piece(chosen, *args, **kw)
    return result


class _Path:
    """One run of a function, for the elements that give the same answers to its conditions."""

    def __init__(self, members: ndarray, answers: list[bool], waiting: list[_Path]) -> None:
        self.members, self.answers, self.waiting = members, answers, waiting
        self.asked = 0

    def answer(self, condition: ndarray) -> bool:
        """Goes the way of some members, and leaves another path for the rest."""
        if self.asked == len(self.answers):
            agreeing, others = self.members & condition, self.members & ~condition
            holds = bool(core.any(agreeing, None, False))
            if holds and core.any(others, None, False):
                self.waiting.append(_Path(others, [*self.answers, False], self.waiting))
                self.members = agreeing
            self.answers.append(holds)
        self.asked += 1
        return self.answers[self.asked - 1]


class _Element(NDArrayOperatorsMixin):
    """What the function takes for one number, and is all the elements at once."""

    def __init__(self, values: ndarray, path: _Path) -> None:
        self.values, self.path = values, path

    def __array_ufunc__(self, model: Any, method: str, *inputs: Any, **options: Any) -> Any:
        options.pop("out", None)  # `+=` gives a number a new value
        function = getattr(ufuncs, model.__name__, None)
        if method != "__call__" or function is None:
            return NotImplemented
        if any(not isinstance(x, _Element) and numpy.ndim(x) for x in inputs):
            raise unsupported("vectorize", "a function that combines its numbers with arrays")
        operands = [x.values if isinstance(x, _Element) else x for x in inputs]
        if function is ufuncs.power:
            options["where"] = self.path.members  # others may have negative exponents
        result = function(*operands, **options)
        if isinstance(result, tuple):
            return tuple(_Element(each, self.path) for each in result)
        return _Element(result, self.path)

    def __bool__(self) -> bool:
        return self.path.answer(cast_to(self.values, BOOL))

    def __round__(self, ndigits: int | None = None) -> _Element:
        rounded = _mathematics.round(self.values, ndigits or 0)
        return _Element(convert(rounded, int if ndigits is None else None), self.path)

    def __float__(self, *arguments: Any, **options: Any) -> Any:
        raise unsupported(
            "vectorize", "a function that needs more than operators, ufuncs and conditions"
        )

    __index__ = __complex__ = __array__ = __float__


class vectorize:
    """A function of numbers as one of arrays. It runs once for each way through its conditions."""

    def __init__(
        self,
        pyfunc: Callable[..., Any] | None = None,
        otypes: Any = None,
        doc: str | None = None,
        excluded: Iterable[int | str] | None = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        if signature is not None:
            raise unsupported("vectorize", "signature")
        self.pyfunc: Callable[..., Any] | None = None
        self.otypes, self.excluded, self._doc = otypes, set(excluded or ()), doc
        if pyfunc is not None:
            self(pyfunc)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The results for each element. Without a function yet, it is a decorator."""
        if self.pyfunc is None:
            if len(args) != 1 or kwargs or not callable(args[0]):
                raise TypeError("vectorize: it needs a function")
            self.pyfunc = args[0]
            functools.update_wrapper(self, args[0], updated=())
            self.__doc__ = self._doc or self.__doc__
            return self
        given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        keys = [key for key in given if key not in self.excluded]
        if not keys:
            return self.pyfunc(*args, **kwargs)
        arrays = list(core.broadcast_arrays(convert_all(*(given[key] for key in keys))))
        waiting: list[_Path] = []
        everyone = wrap(core.ones(device_of(arrays[0]), BOOL, arrays[0].shape))
        waiting.append(_Path(everyone, [], waiting))
        merged: list[Any] = []
        for _ in range(_MOST_PATHS):
            path = waiting.pop()
            given |= {key: _Element(x, path) for key, x in zip(keys, arrays, strict=True)}
            result = self.pyfunc(*map(given.get, range(len(args))), **{k: given[k] for k in kwargs})
            parts = self._outputs(result if isinstance(result, tuple) else (result,), everyone)
            pairs = zip(parts, merged or parts, strict=True)
            merged = [core.where(path.members, *promote(new, old)) for new, old in pairs]
            if not waiting:
                return tuple(merged) if isinstance(result, tuple) else merged[0]
        raise unsupported("vectorize", f"a function with more than {_MOST_PATHS} ways through it")

    def _outputs(self, results: tuple[Any, ...], peer: ndarray) -> list[ndarray]:
        parts = [x.values if isinstance(x, _Element) else convert(x, None, peer) for x in results]
        if any(not isinstance(x, _Element) and numpy.ndim(x) for x in results):
            raise ValueError("vectorize: the function must give numbers")
        if self.otypes is None:
            return parts
        pairs = zip(parts, self.otypes, strict=True)
        return [cast_to(part, as_dtype(dtype, peer)) for part, dtype in pairs]
