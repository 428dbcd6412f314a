"""What the modules of ferry.numpy share: arrays from any value, types, axes and `out=`."""

from __future__ import annotations

import collections
import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, cast

import numpy
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import DTypeLike as NumpyDTypeLike

from .. import _core, _dtypes, _exchange
from .._core import Array
from .._dispatch import UnsupportedType
from .._typing import Axes, DeviceLike, Operand

if TYPE_CHECKING:
    from ._ndarray import ndarray as ndarray
else:
    ndarray = _core.ndarray

ArrayLike: TypeAlias = Operand | numpy.generic
DType: TypeAlias = "numpy.dtype[Any]"
DTypeLike: TypeAlias = NumpyDTypeLike | None


class _Library(Protocol):
    def __getattr__(self, name: str) -> Callable[..., ndarray]: ...


# The extension's functions, which give an ndarray if an operand is one. They promote by the
# library's rules, so their callers cast first.
core = cast(_Library, _core)

# NumPy has no bfloat16, so an ndarray of that gives Ferry's own type.
TYPES: tuple[DType, ...] = tuple(
    cast(DType, each) if each is _dtypes.bfloat16 else numpy.dtype(each.name)
    for each in _dtypes.ALL
)
_SUPPORTED = {each: each for each in TYPES}
BOOL, INT64, FLOAT32, FLOAT64 = map(numpy.dtype, ("bool", "int64", "float32", "float64"))
_SEQUENCES = (list, tuple, collections.deque)
_HOLDERS = (Array, *_SEQUENCES)
_SINGLE: dict[DType, DType] = {FLOAT64: FLOAT32, numpy.dtype("c16"): numpy.dtype("c8")}


def wrap(x: Array) -> ndarray:
    """An ndarray over the elements of `x`. Only through one can a view write to a scalar."""
    return _core.to_ndarray(x, False)


def as_result(x: Array) -> ndarray:
    """The same for a new value, which behaves as NumPy's scalars do if it has no axes."""
    return _core.to_ndarray(x, True)


def device_of(where: Array | DeviceLike) -> DeviceLike:
    """The device of an array, or the device itself."""
    return _core.device_of(where) if isinstance(where, Array) else where


def first_array(values: Iterable[object]) -> Array | None:
    """The array whose device the other values go to."""
    for value in values:
        if isinstance(value, Array):
            return value
    return None


@functools.lru_cache(256)
def _supported(described: Any) -> DType:
    dtype = numpy.dtype(described)
    try:
        return _SUPPORTED[numpy.dtype(dtype.name) if dtype.kind in "biufc" else dtype]
    except KeyError:
        raise UnsupportedType(f"no device has arrays of type {dtype}") from None


def implied(dtype: DType, where: Array | DeviceLike) -> DType:
    """A type that NumPy's rules chose, in single precision if the device has no other."""
    return _SINGLE[dtype] if dtype in _SINGLE and not _core.has_fp64(where) else dtype


def as_dtype(dtype: DTypeLike, where: Array | DeviceLike = None) -> DType:
    """The type that a `dtype=` names. None, float and complex follow the device."""
    if dtype is None or dtype is float:
        return FLOAT64 if _core.has_fp64(where) else FLOAT32
    if dtype is complex:
        return implied(numpy.dtype(complex), where)
    hashable: Any = numpy.dtype(dtype) if type(dtype) in (list, dict) else dtype
    return _supported(hashable)


def cast_to(x: ndarray, dtype: DType) -> ndarray:
    """`x` in a type, or itself if it has that. Imaginary parts are dropped with NumPy's warning."""
    if x.dtype is dtype:
        return x
    if x.dtype.kind == "c" and dtype.kind not in "cb":
        x = real_part(x)
    return core.astype(x, dtype)


def real_part(x: ndarray) -> ndarray:
    """The real parts of complex numbers that are about to become reals."""
    numpy.zeros((), complex).astype(float)  # for its ComplexWarning
    return x.real


def inexact(x: ndarray) -> ndarray:
    """`x`, with bools and integers as the device's default float."""
    return x if x.dtype.kind in "fc" else core.astype(x, implied(FLOAT64, x))


def _holds_array(value: object) -> Array | None:
    """The first Array among nested lists."""
    if not isinstance(value, _SEQUENCES):
        return value if isinstance(value, Array) else None
    if not any(issubclass(kind, _HOLDERS) for kind in set(map(type, value))):
        return None
    return next((x for x in map(_holds_array, value) if x is not None), None)


def _from_items(items: Any, dtype: DTypeLike, where: Array | DeviceLike) -> ndarray:
    parts = [convert(item, dtype, where) for item in items]
    if any(part.shape != parts[0].shape for part in parts):
        raise ValueError("array: the items of a list differ in shape")
    return core.stack(promote(*parts), 0)


def convert(value: object, dtype: DTypeLike = None, where: Array | DeviceLike = None) -> ndarray:
    """`value` as an ndarray, itself if it is one. Host values are copied to the device of `where`.

    An array stays on its own device.
    """
    if type(value) is ndarray:
        return value if dtype is None else cast_to(value, as_dtype(dtype, value))
    if isinstance(value, Array):
        return convert(wrap(value), dtype)
    if type(value) is not numpy.ndarray:
        if (inner := _holds_array(value)) is not None:
            return _from_items(value, dtype, inner if where is None else where)
        if _exchange.is_torch(value):
            return convert(_exchange.asarray(value, device=device_of(where)), dtype)
    wanted = None if dtype is None else as_dtype(dtype, where)
    host = numpy.asarray(value, wanted)
    if wanted is None:
        wanted = implied(_supported(host.dtype), where)
    return wrap(_exchange.asarray(host, dtype=wanted, device=device_of(where)))


def convert_all(*values: object) -> list[ndarray]:
    """Each value as an ndarray, on the device of the first that is an array."""
    where = first_array(values)
    return [x if type(x) is ndarray else convert(x, None, where) for x in values]


def on_host(value: object) -> numpy.ndarray[Any, Any]:
    """A parameter that the host must read, such as a list of ranks. An array makes it wait."""
    return numpy.asarray(value if _holds_array(value) is None else Array.get(convert(value)))


def is_weak(value: object) -> bool:
    """Whether it is one of Python's numbers, which adopt the type of the arrays that they meet."""
    return type(value) in (int, float, complex)


def promote(*values: Any) -> list[ndarray]:
    """The values as ndarrays of their common type. Python's numbers are weak."""
    where = first_array(values)
    operands = [x if is_weak(x) else convert(x, None, where) for x in values]
    dtype = implied(numpy.result_type(*(x if is_weak(x) else x.dtype for x in operands)), where)
    return [operand_of_type(x, dtype, where) for x in operands]


def operand_of_type(value: Any, dtype: DType, where: Array | DeviceLike) -> ndarray:
    """An ndarray or one of Python's numbers as an ndarray of a type. A number takes no memory."""
    if type(value) is ndarray:
        return cast_to(value, dtype)
    return wrap(_core.full(device_of(where), dtype, (), value))


def one_axis(axis: int, ndim: int) -> int:
    """The axis counted from 0, or NumPy's AxisError."""
    return normalize_axis_index(axis, ndim)


def all_axes(axis: Axes, ndim: int) -> tuple[int, ...]:
    """The same for one axis, several, or None for every one."""
    if type(axis) is int:
        return (normalize_axis_index(axis, ndim),)
    return tuple(range(ndim)) if axis is None else normalize_axis_tuple(axis, ndim)


def store(result: ndarray, out: Any, casting: Any = "same_kind") -> ndarray:
    """What a function with `out=` returns: `result`, or `out` once that holds it."""
    if out is None:
        return result
    if not isinstance(out, Array):
        raise TypeError(f"out must be an array on a device, not {type(out).__name__}")
    target = convert(out)
    if target.shape != result.shape:
        raise ValueError(f"out has shape {target.shape}, but the result has shape {result.shape}")
    if not numpy.can_cast(result.dtype, target.dtype, casting):
        raise TypeError(f"a {result.dtype} result does not cast {casting!r} to {target.dtype}")
    target[...] = cast_to(result, target.dtype)
    return target


def unsupported(function: str, what: str) -> NotImplementedError:
    """The error for an argument that NumPy takes and Ferry does not."""
    return NotImplementedError(f"{function}: ferry.numpy does not support {what}")
