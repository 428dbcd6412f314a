"""The types in which a ufunc computes, which NumPy chooses, and how operands get to them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy

from .. import _core
from ._base import (
    BOOL,
    FLOAT32,
    FLOAT64,
    TYPES,
    DType,
    as_dtype,
    cast_to,
    implied,
    is_weak,
    ndarray,
    operand_of_type,
)

Kernel: TypeAlias = Callable[..., Any]
_Adapter: TypeAlias = Callable[[Any, Any], Any]  # (operand, an array beside it or None)

_FLOAT16 = numpy.dtype("float16")
_BFLOAT16 = next(each for each in TYPES if not isinstance(each, numpy.dtype))
_PYTHON_NUMBERS = (bool, int, float, complex, numpy.float64)


def is_number(value: object) -> bool:
    """Whether it is one of Python's numbers, or one of NumPy's."""
    return type(value) in _PYTHON_NUMBERS or isinstance(value, numpy.number | numpy.bool)


@functools.lru_cache(4096)
def _resolve(
    model: Any, given: tuple[Any, ...], signature: Any, casting: str, reduction: bool
) -> tuple[DType, ...]:
    if any(each is _BFLOAT16 for each in given):
        # It promotes as float16 does, and the two meet in float32.
        stand_in = FLOAT32 if any(each is _FLOAT16 for each in given) else _FLOAT16
        given = tuple(stand_in if each is _BFLOAT16 else each for each in given)
        types = _resolve(model, given, signature, casting, reduction)
        return tuple(_BFLOAT16 if each is _FLOAT16 and not signature else each for each in types)
    options = {} if signature is None else {"signature": signature}
    # "equiv" is "no" in one byte order, and crashes NumPy beside one of Python's numbers.
    casting = "no" if casting == "equiv" else casting
    types = model.resolve_dtypes(given, casting=casting, reduction=reduction, **options)
    if types[0].kind == "O":  # two of Python's integers are compared
        return _resolve(model, (numpy.dtype(int),) * 2 + given[2:], signature, casting, reduction)
    return tuple(map(as_dtype, types))


def call_types(
    model: Any, operands: Sequence[Any], signature: Any, casting: str, peer: Any
) -> tuple[DType, ...]:
    """The types of the inputs and then the outputs, for operands that are ndarrays or numbers."""
    given: list[Any] = [type(x) if is_weak(x) else getattr(x, "dtype", BOOL) for x in operands]
    types = _resolve(model, (*given, *[None] * model.nout), signature, casting, False)
    return types if signature else tuple(implied(each, peer) for each in types)


def fold_type(model: Any, x: ndarray, dtype: Any, out: Any) -> DType:
    """The type in which the elements of `x` are combined with each other."""
    signature = None if dtype is None else (as_dtype(dtype, x), None, None)
    first = out.dtype if type(out) is ndarray else None
    return implied(_resolve(model, (first, x.dtype, None), signature, "unsafe", True)[0], x)


def _kept(x: Any, peer: Any) -> Any:
    return x


def _adapter(sample: Any, dtype: DType, stays_a_number: bool) -> _Adapter:
    if type(sample) is ndarray:
        return _kept if sample.dtype is dtype else lambda x, _: cast_to(x, dtype)
    if stays_a_number and type(sample) is int and dtype.kind in "fc":
        return lambda x, _: float(x)  # the library would not round it
    if stays_a_number:
        return _kept if type(sample) in _PYTHON_NUMBERS else lambda x, _: x.item()
    if dtype is FLOAT64 and not numpy.iscomplexobj(sample):
        return _core.float64_scalar
    return lambda x, peer: operand_of_type(bool(x) if dtype is BOOL else x, dtype, peer)


def adapted(
    kernel: Kernel, samples: Sequence[Any], types: Sequence[DType], keeps_numbers: bool
) -> Kernel:
    """`kernel` for any operands of the same classes and types as the samples.

    A number stays one beside an array of its type, as the library has shortcuts for those.
    """
    if len(samples) == 1:
        only = _adapter(samples[0], types[0], False)
        return kernel if only is _kept else lambda x: kernel(only(x, None))
    has_array = ndarray in map(type, samples)
    stays = keeps_numbers and has_array and types[0] is types[1] is not BOOL
    first, second = (_adapter(x, each, stays) for x, each in zip(samples, types, strict=False))
    if first is second is _kept:
        return kernel
    if has_array:
        return lambda a, b: kernel(first(a, b), second(b, a))
    return lambda a, b: kernel(first(a, None), second(b, None))
