"""Universal functions. NumPy's own ufunc chooses the types, and the library computes."""

from __future__ import annotations

import operator
from typing import Any

import numpy

from .._core import Array, operand_kinds
from .._typing import Axes
from . import _folds, _scatter
from ._base import (
    BOOL,
    ArrayLike,
    DTypeLike,
    as_dtype,
    cast_to,
    convert,
    convert_all,
    core,
    first_array,
    is_weak,
    ndarray,
    one_axis,
    operand_of_type,
    store,
)
from ._layout import copy_as, order_letter
from ._loops import Kernel, adapted, call_types, fold_type, is_number


def is_foreign(value: object) -> bool:
    """Whether it is another package's array that applies ufuncs in its own way."""
    if isinstance(value, Array | numpy.generic) or type(value) is numpy.ndarray:
        return False
    return isinstance(value, numpy.ma.MaskedArray) or (
        hasattr(type(value), "__array_ufunc__") and not isinstance(value, numpy.ndarray)
    )


class ufunc:
    """A function that is applied to each element, as numpy.ufunc is."""

    def __init__(self, model: Any, kernel: Kernel, **by_kind: Kernel) -> None:
        """A kernel gets ndarrays in the types of NumPy's loop, or beside one a Python number, and
        gives that loop's types. `by_kind` has others for the kinds "b", "i", "u", "f" and "c".
        The model, which chooses the loop, is the name of NumPy's ufunc or an object like one."""
        self._model = model = getattr(numpy, model) if isinstance(model, str) else model
        self._kernel, self._by_kind = kernel, by_kind
        self._plans: dict[tuple[object, ...], Kernel] = {}
        self.__name__ = self.__qualname__ = model.__name__
        self.__module__ = "ferry.numpy"
        self.__doc__ = kernel.__doc__
        self.nin, self.nout, self.nargs = model.nin, model.nout, model.nargs
        self.identity, self.signature = model.identity, model.signature
        self.resolve_dtypes = model.resolve_dtypes

    @property
    def types(self) -> list[str]:
        """The loops, as NumPy spells them."""
        return [loop for loop in self._model.types if set(loop).isdisjoint("gGOmM")]

    @property
    def ntypes(self) -> int:
        """The number of loops."""
        return len(self.types)

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return str(self.__name__)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """Applies the function to operands that broadcast together.

        The options are out, where, casting, order, dtype, subok and signature.
        """
        if plan := self._plans.get(operand_kinds(arguments)):
            if not options:
                return plan(*arguments)
            out = options.get("out")
            if type(out) is type(arguments[0]) is ndarray and len(options) == self.nout == 1:
                return _deliver(plan(*arguments), out, True, "same_kind", False)
        return self._call(arguments, **options)

    def _call(
        self,
        arguments: tuple[Any, ...],
        /,
        out: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        dtype: DTypeLike = None,
        subok: bool = True,
        signature: Any = None,
    ) -> Any:
        inputs, outs = self._split(arguments, out)
        is_usual = dtype is signature is None and casting == "same_kind"
        peer = first_array(inputs)
        plan = self._plans.get(operand_kinds(inputs)) if is_usual and where is True else None
        if plan is None or peer is None:
            if first_array(outs) is None and any(map(is_foreign, inputs)):
                named = {"dtype": dtype, "signature": signature, "where": where}
                given = {k: v for k, v in named.items() if v is not None and v is not True}
                return self._model(*inputs, **given, **({} if is_usual else {"casting": casting}))
            peer = first_array((peer, *outs, where))
            where = where if where is True else _mask(where, peer)
            signature = self._signature(dtype, signature, peer)
            plan, inputs = self._plan(inputs, signature, casting, peer, where)
        results = plan(*inputs)
        is_fortran = order != "K" and order_letter(order, "K") == "F"
        if self.nout == 1:
            return _deliver(results, outs[0], where, casting, is_fortran)
        pairs = zip(results, outs, strict=True)
        return tuple(_deliver(x, target, where, casting, is_fortran) for x, target in pairs)

    def _split(self, arguments: tuple[Any, ...], out: Any) -> tuple[tuple[Any, ...], list[Any]]:
        """The inputs, and an ndarray or None for each output."""
        if not self.nin <= len(arguments) <= self.nargs:
            raise TypeError(f"{self.__name__} takes {self.nin} operands, not {len(arguments)}")
        outs = arguments[self.nin :] + (None,) * (self.nargs - len(arguments))
        if out is not None and out is not ...:
            if len(arguments) > self.nin:
                raise TypeError(f"{self.__name__}: out is given both by position and by name")
            outs = out if isinstance(out, tuple) else (out,)
            if len(outs) != self.nout:
                error = ValueError if isinstance(out, tuple) else TypeError
                raise error(f"{self.__name__}: out must be a tuple of {self.nout} entries")
        return arguments[: self.nin], list(map(_output, outs))

    def _signature(self, dtype: DTypeLike, signature: Any, peer: Any) -> Any:
        if dtype is None:
            return signature
        if signature is not None:
            raise TypeError(f"{self.__name__}: give dtype or signature, not both")
        return (None,) * self.nin + (as_dtype(dtype, peer),) * self.nout

    def _plan(
        self, inputs: tuple[Any, ...], signature: Any, casting: str, peer: Any, where: Any
    ) -> tuple[Kernel, tuple[Any, ...]]:
        """What computes the results, and its operands. It is kept for calls like this one."""
        stays = is_weak if signature else is_number
        operands = tuple(x if stays(x) else convert(x, None, peer) for x in inputs)
        types = call_types(self._model, operands, signature, casting, peer)
        is_usual = signature is None and casting == "same_kind"
        if peer is not None and first_array(operands) is None:
            operands = (operand_of_type(operands[0], types[0], peer), *operands[1:])
            is_usual = False
        if where is not True and self.__name__ == "power" and types[1].kind == "i":
            # A negative exponent that is left out is no error.
            operands = (operands[0], core.where(where, operands[1], 1))
            is_usual = False
        kernel = self._by_kind.get(types[0].kind, self._kernel)
        plan = adapted(kernel, operands, types, signature is None)
        if is_usual:
            self._plans[operand_kinds(operands)] = plan
        return plan, operands

    def _prepare(self, method: str, array: ArrayLike, dtype: DTypeLike, out: Any) -> Any:
        """The operand of a method that combines its elements, their type, and the output."""
        if (self.nin, self.nout) != (2, 1):
            raise ValueError(f"{self.__name__}: {method} needs two operands and one result")
        if isinstance(out, tuple):
            if len(out) != 1:
                raise ValueError(f"{self.__name__}: out must be a tuple of one entry")
            out = out[0]
        out = _output(None if out is ... else out)
        x = convert(array, None, out)
        if x.ndim == 0 and method != "reduce":
            raise TypeError(f"{self.__name__}: {method} needs an array with an axis")
        return x, fold_type(self._model, x, dtype, out), out

    def reduce(
        self,
        array: ArrayLike,
        axis: Axes = 0,
        dtype: DTypeLike = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = _folds.UNSET,
        where: ArrayLike = True,
    ) -> ndarray:
        """Combines the elements along the axes."""
        x, loop, out = self._prepare("reduce", array, dtype, out)
        result = _folds.reduce(self, cast_to(x, loop), axis, keepdims, initial, where)
        return store(result, out, "unsafe")

    def accumulate(
        self, array: ArrayLike, axis: int | None = 0, dtype: DTypeLike = None, out: Any = None
    ) -> ndarray:
        """Combines the elements along an axis, and keeps each step."""
        x, loop, out = self._prepare("accumulate", array, dtype, out)
        result = _folds.accumulate(self, cast_to(x, loop), self._only_axis(axis, x))
        return store(result, out, "unsafe")

    def reduceat(
        self,
        array: ArrayLike,
        indices: ArrayLike,
        axis: int | None = 0,
        dtype: DTypeLike = None,
        out: Any = None,
    ) -> ndarray:
        """Combines the elements from each index up to the next along an axis."""
        x, loop, out = self._prepare("reduceat", array, dtype, out)
        axis = self._only_axis(axis, x)
        result = _scatter.reduceat(self, core.moveaxis(cast_to(x, loop), axis, 0), indices)
        return store(core.moveaxis(result, 0, axis), out, "unsafe")

    def _only_axis(self, axis: Any, x: ndarray) -> int:
        axes = range(x.ndim) if axis is None else axis if isinstance(axis, tuple) else (axis,)
        if len(axes) != 1:
            raise ValueError(f"{self.__name__}: this method takes one axis")
        return one_axis(operator.index(axes[0]), x.ndim)

    def outer(self, A: ArrayLike, B: ArrayLike, /, **options: Any) -> Any:
        """Applies the function to every pair of an element of `A` and one of `B`."""
        if self.nin != 2:
            raise ValueError(f"{self.__name__}: outer needs a function of two operands")
        first, second = convert_all(A, B)
        return self(core.reshape(first, first.shape + (1,) * second.ndim), second, **options)

    def at(self, a: ndarray, indices: Any, b: ArrayLike | None = None, /) -> None:
        """Applies the function in place to a[indices], once for each time that it names one."""
        if self.nout != 1 or (b is None) != (self.nin == 1):
            raise ValueError(f"{self.__name__}: at needs {self.nin} operands and one result")
        if not isinstance(a, Array):
            raise TypeError(f"{self.__name__}: at changes an array on a device, not {type(a)}")
        target = convert(a)
        values = [] if b is None else [convert(b, None, target)]
        types = call_types(self._model, [target, *values], None, "unsafe", a)
        _scatter.at(self, target, indices, cast_to(values[0], types[1]) if values else None)


def _output(out: object) -> ndarray | None:
    if out is None or type(out) is ndarray:
        return out
    if not isinstance(out, Array):
        raise TypeError(f"out must be an array on a device, not {type(out).__name__}")
    return convert(out)


def _mask(where: Any, peer: Any) -> ndarray:
    mask = convert(where, None if hasattr(where, "dtype") else BOOL, peer)
    if mask.dtype is not BOOL:
        raise TypeError(f"where must hold bools, not {mask.dtype}")
    return mask


def _deliver(
    result: ndarray, out: ndarray | None, where: Any, casting: Any, is_fortran: bool
) -> ndarray:
    if out is None:
        result = result if where is True else core.where(where, result, False)
        return copy_as(result, "F", result.dtype) if is_fortran else result
    if result.dtype is not out.dtype:
        if not numpy.can_cast(result.dtype, out.dtype, casting):
            raise TypeError(f"a {result.dtype} result does not cast {casting!r} to {out.dtype}")
        result = cast_to(result, out.dtype)
    if where is not True:
        result = core.where(where, result, out)
    if result.ndim > out.ndim:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    out[...] = result
    return out
