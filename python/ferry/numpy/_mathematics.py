"""Mathematical functions of each element that are no ufuncs."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy

from .. import _rounding
from . import _elementwise as ufuncs
from ._base import (
    ArrayLike,
    as_result,
    cast_to,
    convert,
    core,
    first_array,
    implied,
    inexact,
    is_weak,
    ndarray,
    store,
)
from ._folds import UNSET

__all__ = [
    "angle",
    "around",
    "clip",
    "fix",
    "i0",
    "imag",
    "nan_to_num",
    "real",
    "real_if_close",
    "round",
    "sinc",
]


def round(a: ArrayLike, decimals: int = 0, out: Any = None) -> ndarray:
    """Rounds to a number of decimal places, halves to even."""
    x, places = convert(a, None, out), operator.index(decimals)
    if x.dtype.kind == "b" and places:
        raise TypeError("round: bools have no decimal places")
    if places == 0 and x.dtype.kind not in "iu":
        return store(ufuncs.rint(x), out)
    return store(as_result(_rounding.__round__(x, places)), out)


around = round


def fix(x: ArrayLike, out: Any = None) -> ndarray:
    """Rounds towards zero."""
    return store(ufuncs.trunc(convert(x, None, out)), out)


def clip(
    a: ArrayLike,
    a_min: Any = UNSET,
    a_max: Any = UNSET,
    out: Any = None,
    *,
    min: Any = UNSET,
    max: Any = UNSET,
    **kwargs: Any,
) -> ndarray:
    """Limits the elements to a range, whose ends may be None. It takes a ufunc's options."""
    if a_min is a_max is UNSET:
        a_min, a_max = (None if bound is UNSET else bound for bound in (min, max))
    elif a_min is UNSET or a_max is UNSET:
        raise TypeError("clip: give both a_min and a_max, of which one may be None")
    elif not min is max is UNSET:
        raise ValueError("clip: give a_min and a_max, or min and max")
    return clip_method(a, a_min, a_max, out, **kwargs)


def clip_method(
    self: ArrayLike, min: Any = None, max: Any = None, out: Any = None, **kwargs: Any
) -> ndarray:
    """Limits the elements to a range, either end of which may be None."""
    x = self if type(self) is ndarray else convert(self, None, first_array((min, max, out)))
    if (
        x.dtype.kind == "f"
        and out is None
        and not kwargs
        and {type(min), type(max)} <= {int, float}
    ):
        return core.clip(x, min, max)
    if out is not None:
        kwargs["out"] = out
    if x.dtype.kind in "iu":
        limits = numpy.iinfo(x.dtype)
        min = None if type(min) is int and min <= limits.min else min
        max = None if type(max) is int and max >= limits.max else max
    if min is None or max is None:
        operands = (x, bound) if (bound := max if min is None else min) is not None else (x, x)
        one: ndarray = (ufuncs.minimum if min is None else ufuncs.maximum)(*operands, **kwargs)
        return one
    # All three meet in one type.
    min, max = (each if is_weak(each) else convert(each, None, x) for each in (min, max))
    types = (each if is_weak(each) else each.dtype for each in (x, min, max))
    x = x if "dtype" in kwargs else cast_to(x, implied(numpy.result_type(*types), x))
    typing = {key: kwargs[key] for key in ("dtype", "casting", "signature") if key in kwargs}
    both: ndarray = ufuncs.minimum(ufuncs.maximum(x, min, **typing), max, **kwargs)
    return both


def real(val: ArrayLike) -> Any:
    """A view of the real parts, or the real part of a number."""
    return val.real if isinstance(val, int | float | complex) else convert(val).real


def imag(val: ArrayLike) -> Any:
    """A view of the imaginary parts, or the imaginary part of a number."""
    return val.imag if isinstance(val, int | float | complex) else convert(val).imag


def conjugate_method(self: ndarray, out: Any = None, /) -> ndarray:
    """The complex conjugate. A real array is its own."""
    return store(core.conj(self) if self.dtype.kind == "c" else self, out)


def angle(z: ArrayLike, deg: bool = False) -> ndarray:
    """The angle from the positive real axis, in radians or degrees."""
    x = convert(z)
    radians: ndarray = ufuncs.arctan2(x.imag if x.dtype.kind == "c" else 0, x.real)
    return core.multiply(radians, 180 / math.pi) if deg else radians


def real_if_close(a: ArrayLike, tol: float = 100) -> ndarray:
    """The real parts if every imaginary one is below `tol`, which above 1 counts epsilons."""
    x = convert(a)
    if x.dtype.kind != "c":
        return x
    bound = float(numpy.finfo(x.dtype).eps) * tol if tol > 1 else tol
    return x.real if core.all(core.abs(x.imag) < bound, None, False) else x


def nan_to_num(
    x: ArrayLike,
    copy: bool | None = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike | None = None,
    neginf: ArrayLike | None = None,
) -> ndarray:
    """Replaces NaNs and infinities, by default with 0 and the extreme finite values."""
    values = convert(x)
    if values.dtype.kind not in "fc":
        return core.copy(values) if copy else values
    others = (
        v if v is None or is_weak(v) else convert(v, None, values) for v in (nan, posinf, neginf)
    )
    result = core.nan_to_num(values, *others)
    if result.shape != values.shape:
        raise ValueError(f"nan_to_num: a replacement does not broadcast to {values.shape}")
    return result if copy else store(result, values)


def sinc(x: ArrayLike) -> ndarray:
    """sin(pi x) / (pi x), which is 1 at 0."""
    return core.sinc(inexact(convert(x)))


def i0(x: ArrayLike) -> ndarray:
    """The modified Bessel function of the first kind and order 0."""
    return core.i0(inexact(convert(x)))
