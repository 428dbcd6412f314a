"""Element types, and questions about them."""

from __future__ import annotations

import functools
import importlib
import sys
from typing import Any, NamedTuple

from . import _core
from ._core import Array
from ._typing import DTypeLike, Scalar


class DType:
    """The type of an array's elements, such as ferry.float32. There is one object for each.

    It equals its name and NumPy's type of that name, for which it can stand in.
    """

    __slots__ = ("itemsize", "kind", "name")

    def __init__(self, name: str, kind: str, itemsize: int) -> None:
        self.name: str = name
        self.kind: str = kind
        self.itemsize: int = itemsize

    def __repr__(self) -> str:
        return f"ferry.{self.name}"

    def __str__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        if isinstance(other, DType):
            return self is other
        if not isinstance(other, str | type) and not hasattr(other, "itemsize"):
            return NotImplemented
        try:
            return self is find_dtype(other) and bool(getattr(other, "isnative", True))
        except TypeError:
            return NotImplemented

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def __numpy_dtype__(self) -> Any:
        return importlib.import_module("numpy").dtype(for_numpy(self))

    # Where NumPy looked before version 2.4.
    dtype = __numpy_dtype__

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """numpy.dtype cannot be subclassed, and xarray asks for an instance of it."""
        numpy = sys.modules.get("numpy")
        return DType if numpy is None or self is bfloat16 else numpy.dtype

    def __reduce__(self) -> tuple[Any, ...]:
        return find_dtype, (self.name,)


def _attribute_of_numpy(name: str) -> property:
    return property(lambda self: getattr(self.__numpy_dtype__, name))


for _name in (
    *("alignment", "base", "byteorder", "char", "descr", "fields", "hasobject", "isnative"),
    *("metadata", "names", "ndim", "newbyteorder", "num", "shape", "str", "subdtype", "type"),
):
    setattr(DType, _name, _attribute_of_numpy(_name))

bool_ = DType("bool", "b", 1)
int8 = DType("int8", "i", 1)
int16 = DType("int16", "i", 2)
int32 = DType("int32", "i", 4)
int64 = DType("int64", "i", 8)
uint8 = DType("uint8", "u", 1)
uint16 = DType("uint16", "u", 2)
uint32 = DType("uint32", "u", 4)
uint64 = DType("uint64", "u", 8)
float16 = DType("float16", "f", 2)
bfloat16: DType = DType("bfloat16", "f", 2)
float32 = DType("float32", "f", 4)
float64 = DType("float64", "f", 8)
complex64 = DType("complex64", "c", 8)
complex128 = DType("complex128", "c", 16)

# In the order of fy_dtype.
ALL: tuple[DType, ...] = (
    *(bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64),
    *(float16, bfloat16, float32, float64, complex64, complex128),
)
BY_NAME = {dtype.name: dtype for dtype in ALL}
# NumPy's short names, such as "f4".
_BY_CODE = {
    f"{order}{dtype.kind}{dtype.itemsize}": dtype
    for dtype in ALL
    for order in ("", "=", "|", "<" if sys.byteorder == "little" else ">")
    if dtype is not bfloat16
}

# The bits of fy_kind.
_KINDS = {
    "bool": 1,
    "signed integer": 2,
    "unsigned integer": 4,
    "integral": 6,
    "real floating": 8,
    "complex floating": 16,
    "numeric": 30,
}


def find_dtype(description: object) -> DType:
    """The type meant by a name, a Python type, or a type of NumPy or PyTorch."""
    if isinstance(description, DType):
        return description
    for python_type in (bool, int, float, complex):
        if description is python_type:
            return _core.result_type([python_type()])
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(description, type | numpy.dtype):
        name = numpy.dtype(description).name
    else:
        name = str(description).removeprefix("torch.")
    if name in _BY_CODE:
        return _BY_CODE[name]
    if name not in BY_NAME:
        raise TypeError(f"{description!r} is not one of the types {', '.join(BY_NAME)}")
    return BY_NAME[name]


of_numpy = functools.cache(find_dtype)


def for_numpy(dtype: DType) -> Any:
    """What NumPy takes for the type."""
    if dtype is not bfloat16:
        return dtype.name
    try:
        return importlib.import_module("ml_dtypes").bfloat16
    except ImportError:
        raise TypeError("NumPy has no bfloat16: install ml_dtypes, or cast to float32") from None


def _dtype_of(described: object) -> DType:
    is_typed = not isinstance(described, DType | type) and hasattr(described, "dtype")
    return find_dtype(described.dtype if is_typed else described)  # type: ignore[attr-defined]


class FloatLimits(NamedTuple):
    """What finfo returns."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerLimits(NamedTuple):
    """What iinfo returns."""

    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: Array | DTypeLike, /) -> FloatLimits:
    """The limits of a float type, or of the parts of a complex type."""
    return FloatLimits(*_core.finfo(_dtype_of(type)))


def iinfo(type: Array | DTypeLike, /) -> IntegerLimits:
    """The limits of an integer type."""
    return IntegerLimits(*_core.iinfo(_dtype_of(type)))


def can_cast(from_: Array | DTypeLike, to: DTypeLike, /) -> bool:
    """Whether promoting the two types gives `to`."""
    return _core.can_cast(_dtype_of(from_), find_dtype(to))


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether `dtype` is the type given, of a kind such as "integral", or any of a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return find_dtype(kind) == dtype
    if kind not in _KINDS:
        raise ValueError(f"isdtype: {kind!r} is not one of the kinds {', '.join(_KINDS)}")
    return _core.isdtype(dtype, _KINDS[kind])


def result_type(*arrays_and_dtypes: Array | Scalar | DTypeLike) -> DType:
    """The type in which these arrays, types and numbers are combined."""
    numpy = sys.modules.get("numpy")
    weak = (int, float, complex, numpy.inexact if numpy else ())
    return _core.result_type(
        each if isinstance(each, weak) else _core.zeros("cpu", _dtype_of(each), ())
        for each in arrays_and_dtypes
    )


def get_default_dtype() -> DType:
    """The type of Python floats and of integer division; float32 at first."""
    return _core.default_float()


def set_default_dtype(dtype: DTypeLike, /) -> None:
    """Sets the default float type of the whole process."""
    _core.set_default_float(dtype)
