"""Universal functions. NumPy's own ufunc chooses the types, and the library computes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy

from .._core import Array
from ._base import (
    BOOL,
    ArrayLike,
    DType,
    as_dtype,
    cast_to,
    convert,
    convert_all,
    core,
    first_array,
    implied,
    is_weak,
    ndarray,
    operand_of_type,
)


@functools.lru_cache(4096)
def _resolve(model: Any, given: tuple[Any, ...], signature: Any, casting: str) -> tuple[DType, ...]:
    options = {} if signature is None else {"signature": signature}
    return tuple(model.resolve_dtypes(given, casting=casting, **options))


class ufunc:
    """A function that is applied to each element, as numpy.ufunc is."""

    def __init__(self, name: str, kernel: Callable[..., Any]) -> None:
        """`kernel` gets ndarrays of the types of NumPy's loop, or beside one a Python number."""
        self._model = model = getattr(numpy, name)
        self._kernel = kernel
        self.__name__ = model.__name__
        self.nin, self.nout, self.nargs = model.nin, model.nout, model.nargs
        self.identity, self.signature = model.identity, model.signature

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __call__(
        self,
        *arguments: Any,
        out: Any = None,
        where: ArrayLike = True,
        casting: str = "same_kind",
        order: str = "K",
        dtype: Any = None,
        subok: bool = True,
        signature: Any = None,
    ) -> Any:
        """Applies the function to operands that broadcast together."""
        inputs, outs = self._split(arguments, out)
        peer = first_array(inputs)
        if peer is None:
            peer = first_array((*outs, where))
        if dtype is not None:
            if signature is not None:
                raise TypeError(f"{self.__name__}: give dtype or signature, not both")
            signature = (None,) * self.nin + (as_dtype(dtype, peer),) * self.nout
        operands = [x if is_weak(x) else convert(x, None, peer) for x in inputs]
        given: list[Any] = [type(x) if is_weak(x) else x.dtype for x in operands]
        given += [None if x is None else x.dtype for x in outs]
        types = _resolve(self._model, tuple(given), signature, casting)
        if signature is None:
            types = tuple([implied(each, peer) for each in types])
        results = self._kernel(*self._in_types(operands, types, peer))
        if self.nout == 1:
            return _deliver(cast_to(results, types[-1]), outs[0], where)
        typed = map(cast_to, results, types[self.nin :])
        return tuple(_deliver(x, target, where) for x, target in zip(typed, outs, strict=True))

    def _split(self, arguments: tuple[Any, ...], out: Any) -> tuple[Any, Any]:
        """The inputs, and an ndarray or None for each output."""
        if len(arguments) == self.nin and out is None:
            return arguments, (None,) * self.nout
        if not self.nin <= len(arguments) <= self.nargs:
            raise TypeError(f"{self.__name__} takes {self.nin} operands, not {len(arguments)}")
        outs = arguments[self.nin :] + (None,) * (self.nargs - len(arguments))
        if out is not None:
            if len(arguments) > self.nin:
                raise TypeError(f"{self.__name__}: out is given both by position and by name")
            outs = out if isinstance(out, tuple) else (out,)
            if len(outs) != self.nout:
                raise ValueError(f"{self.__name__}: out must have {self.nout} entries")
        if not all(x is None or isinstance(x, Array) for x in outs):
            raise TypeError(f"{self.__name__}: out must be an array on a device")
        return arguments[: self.nin], [None if x is None else convert(x) for x in outs]

    def _in_types(self, operands: list[Any], types: tuple[DType, ...], peer: Any) -> list[Any]:
        """A number stays one beside an array of its type: the library has shortcuts for those."""
        if self.nin == 2 and types[0] is types[1]:
            first, second = operands
            if is_weak(first) != is_weak(second) and types[0].kind != "b":
                return [x if is_weak(x) else cast_to(x, types[0]) for x in operands]
        return [operand_of_type(x, each, peer) for x, each in zip(operands, types, strict=False)]

    def outer(self, A: ArrayLike, B: ArrayLike, /, **options: Any) -> Any:
        """Applies the function to every pair of an element of `A` and one of `B`."""
        if self.nin != 2:
            raise ValueError(f"{self.__name__}: outer needs a function of two operands")
        first, second = convert_all(A, B)
        return self(core.reshape(first, first.shape + (1,) * second.ndim), second, **options)


def _deliver(result: ndarray, out: ndarray | None, where: ArrayLike) -> ndarray:
    if where is not True:
        mask = convert(where, None, result)
        if mask.dtype is not BOOL:
            raise TypeError(f"where must hold bools, not {mask.dtype}")
        if out is None:
            return core.where(mask, result, False)
        result = core.where(mask, cast_to(result, out.dtype), out)
    if out is None:
        return result
    if result.ndim > out.ndim:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    out[...] = cast_to(result, out.dtype)
    return out
