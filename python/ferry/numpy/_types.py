"""Constants, scalar types, and questions about types, which need no device."""

from __future__ import annotations

import builtins
from typing import Any

import numpy
from numpy import (
    False_,
    ScalarType,
    True_,
    bool,
    bool_,
    byte,
    cdouble,
    clongdouble,
    complex64,
    complex128,
    complexfloating,
    csingle,
    double,
    dtype,
    dtypes,
    e,
    euler_gamma,
    exceptions,
    finfo,
    float16,
    float32,
    float64,
    floating,
    generic,
    half,
    iinfo,
    inexact,
    inf,
    int8,
    int16,
    int32,
    int64,
    int_,
    intc,
    integer,
    intp,
    isdtype,
    issubdtype,
    iterable,
    little_endian,
    long,
    longdouble,
    longlong,
    mintypecode,
    nan,
    newaxis,
    number,
    pi,
    promote_types,
    sctypeDict,
    short,
    signedinteger,
    single,
    typecodes,
    typename,
    typing,
    ubyte,
    uint,
    uint8,
    uint16,
    uint32,
    uint64,
    uintc,
    uintp,
    ulong,
    ulonglong,
    unsignedinteger,
    ushort,
)

from .. import _core
from .._core import Array
from ._base import DType, convert

__all__ = [
    "False_",
    "ScalarType",
    "True_",
    "bool",
    "bool_",
    "byte",
    "can_cast",
    "cdouble",
    "clongdouble",
    "common_type",
    "complex64",
    "complex128",
    "complexfloating",
    "csingle",
    "double",
    "dtype",
    "dtypes",
    "e",
    "euler_gamma",
    "exceptions",
    "finfo",
    "float16",
    "float32",
    "float64",
    "floating",
    "generic",
    "half",
    "iinfo",
    "inexact",
    "inf",
    "int8",
    "int16",
    "int32",
    "int64",
    "int_",
    "intc",
    "integer",
    "intp",
    "iscomplexobj",
    "isdtype",
    "isfortran",
    "isrealobj",
    "isscalar",
    "issubdtype",
    "iterable",
    "little_endian",
    "long",
    "longdouble",
    "longlong",
    "min_scalar_type",
    "mintypecode",
    "nan",
    "newaxis",
    "number",
    "pi",
    "promote_types",
    "result_type",
    "sctypeDict",
    "short",
    "signedinteger",
    "single",
    "typecodes",
    "typename",
    "typing",
    "ubyte",
    "uint",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uintc",
    "uintp",
    "ulong",
    "ulonglong",
    "unsignedinteger",
    "ushort",
]


def _typed(value: Any) -> Any:
    """A host array in place of one on a device, for a question that only its type decides."""
    return numpy.empty(0, convert(value).dtype) if isinstance(value, Array) else value


def result_type(*arrays_and_dtypes: Any) -> DType:
    """The type that NumPy's promotion gives for these arrays, types and numbers."""
    return numpy.result_type(*map(_typed, arrays_and_dtypes))


def can_cast(from_: Any, to: Any, casting: Any = "safe") -> builtins.bool:
    """Whether a rule of casting allows an array or a type to become the type `to`."""
    return numpy.can_cast(_typed(from_), to, casting)


def common_type(*arrays: Any) -> Any:
    """The float or complex scalar type that holds all the arrays."""
    return numpy.common_type(*map(_typed, arrays))


def min_scalar_type(a: Any, /) -> DType:
    """The smallest type that holds a number, for which it waits. An array gives its own type."""
    is_number = isinstance(a, Array) and a.ndim == 0
    return numpy.min_scalar_type(a.get() if is_number else _typed(a))


def isscalar(element: object) -> builtins.bool:
    """Whether it is a number, or a result that NumPy would give as one."""
    return _core.is_scalar(element) or numpy.isscalar(element)


def iscomplexobj(x: Any) -> builtins.bool:
    """Whether the type is complex, whatever the values are."""
    if isinstance(x, list | tuple):
        return any(map(iscomplexobj, x))
    return x.dtype.kind == "c" if isinstance(x, Array) else numpy.iscomplexobj(x)


def isrealobj(x: Any) -> builtins.bool:
    """Whether the type is not complex."""
    return not iscomplexobj(x)


def isfortran(a: Any) -> builtins.bool:
    """Whether the array is in column-major order, and not in row-major order too."""
    return builtins.bool((convert(a) if isinstance(a, Array) else a).flags.fnc)
