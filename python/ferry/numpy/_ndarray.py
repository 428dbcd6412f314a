"""The methods of ndarray, which are added to the extension's type."""
# NumPy's signatures replace those of Array.
# mypy: disable-error-code="assignment, override"

from __future__ import annotations

import inspect
import math
import operator
import pathlib
import pickle
import types
import weakref
from typing import TYPE_CHECKING, Any, TypeVar

import numpy

from .. import _core, _dtypes, _exchange
from .._core import Array
from .._interop import to_numpy
from .._typing import DeviceLike, Shape
from . import (
    _creation,
    _differences,
    _editing,
    _flags,
    _indexing,
    _mathematics,
    _moments,
    _printing,
    _products,
    _reductions,
    _scalars,
    _searching,
    _sorting,
    _views,
)
from ._base import DType, DTypeLike, as_dtype, convert, core, real_part, store, unsupported, wrap
from ._layout import Order, become, copy_as, is_in_order, memory_axes, order_letter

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

        _owner: weakref.ref[ndarray] | None

    def __new__(
        cls,
        shape: Shape,
        dtype: DTypeLike = None,
        buffer: None = None,
        offset: int = 0,
        strides: None = None,
        order: Order = None,
    ) -> ndarray:
        if cls is not ndarray:
            # A module that merely defines one can still be imported.
            raise unsupported("ndarray", "instances of subclasses")
        if buffer is not None or offset or strides is not None:
            raise unsupported("ndarray", "buffer, offset or strides; see frombuffer and as_strided")
        return _creation.empty(shape, dtype, order)

    __class_getitem__ = classmethod(types.GenericAlias)  # type: ignore[var-annotated]

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self.dtype.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each axis, in bytes."""
        scale = self.dtype.itemsize if self.size else 0
        return tuple(stride * scale for stride in self.element_strides)

    @property
    def flags(self) -> _flags.flagsobj:
        """How the array lies in memory."""
        return _flags.flagsobj(self)

    @property
    def flat(self) -> _flags.flatiter:
        """The elements in row-major order, to loop over, read and write."""
        return _flags.flatiter(self)

    @flat.setter
    def flat(self, values: Any) -> None:
        self.flat[:] = values

    @property
    def base(self) -> ndarray | None:
        """The array that this is a view of, or None. If that has gone, a view stands in."""
        owner = self if self._owner is None else self._owner()
        return None if owner is self else self[...] if owner is None else owner

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "shape":
            object.__setattr__(self, name, value)
            return
        view = core.reshape(self, value)
        if view._owner is None:
            raise AttributeError(f"shape: no view of this array has shape {value}; call reshape")
        become(self, view)

    def _assign_after_refusal(self, key: Any, value: Any, error: BaseException) -> None:
        is_typed = isinstance(value, Array | numpy.ndarray | numpy.generic)
        if isinstance(error, TypeError) and is_typed and value.dtype.kind == "c" != self.dtype.kind:
            self[key] = real_part(convert(value, None, self))
            return
        if isinstance(error, TypeError) and not is_typed:
            # NumPy reads more than the library does: None is NaN, for one.
            self[key] = convert(value, self.dtype, self)
            return
        if isinstance(error, ValueError):
            self[key]  # for its IndexError, if the fault is the key's
        raise error

    def resize(self, *new_shape: Any, refcheck: bool = True) -> None:
        """Gives this object a new shape, cutting its memory short or adding zeros to it."""
        if new_shape in ((), (None,)):
            return
        shape = _core.broadcast_shapes(new_shape[0] if len(new_shape) == 1 else new_shape, ())
        if not self.flags.forc:
            raise ValueError("resize: the array is a view with gaps; call the function resize")
        elements, count = self.ravel("A"), math.prod(shape)
        if count != self.size:
            if not self.flags.owndata:
                raise ValueError("resize: a view cannot change its size; call the function resize")
            elements = core.pad(elements[:count], 0, max(count - self.size, 0), 0)
        resized = elements.reshape(shape, order="F" if self.flags.fnc else "C")
        become(self, resized if count == self.size else wrap(resized))

    def setflags(
        self, write: bool | None = None, align: bool | None = None, uic: bool | None = None
    ) -> None:
        """With write=False, makes the array and its later views read-only, for good."""
        if uic or (align is not None and not align) or (write and not self.flags.writeable):
            raise unsupported("setflags", "any change but write=False")
        if write is not None and not write:
            become(self, core.as_strided(self, self.shape, self.element_strides, True))

    def view(self, dtype: DTypeLike = None, type: type | None = None) -> ndarray:
        """Another array over the same bytes, as elements of another type if one is given."""
        if inspect.isclass(dtype) and issubclass(dtype, Array | numpy.ndarray):
            dtype, type = None, dtype
        if type not in (None, ndarray):
            raise unsupported("view", "other classes than ndarray")
        if dtype is None:
            return self[...]
        if not numpy.dtype(dtype).isnative:
            raise unsupported("view", "the other order of bytes; see byteswap")
        return core.reinterpret(self, as_dtype(dtype, self))

    def byteswap(self, inplace: bool = False) -> ndarray:
        """The elements with their bytes reversed, each part of a complex number on its own."""
        octets = core.reshape(self.flatten().view("u1"), (-1, self.real.itemsize))
        result = core.reshape(octets[:, ::-1].flatten().view(self.dtype), self.shape)
        return store(result, self if inplace else None)

    def __bytes__(self) -> bytes:
        return self.tobytes()

    def tofile(self, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        """Writes the elements as raw bytes, or as text if they have a separator."""
        to_numpy(self).tofile(fid, sep, format)

    def dumps(self) -> bytes:
        """The array's pickle."""
        return pickle.dumps(self)

    def dump(self, file: Any) -> None:
        """Writes the array's pickle to a path or an open file."""
        if hasattr(file, "write"):
            file.write(self.dumps())
        else:
            pathlib.Path(file).write_bytes(self.dumps())

    def astype(
        self,
        dtype: DTypeLike,
        order: Order = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
        *,
        device: DeviceLike = None,
    ) -> ndarray:
        """The values in another type. With copy=False it is the array itself if nothing changes."""
        wanted = as_dtype(dtype, self if device is None else device)
        if casting != "unsafe" and not numpy.can_cast(self.dtype, wanted, casting):
            raise TypeError(f"astype: {self.dtype} does not cast {casting!r} to {wanted}")
        letter = order if order == "K" else order_letter(order, "K")
        stays = device is None or self.device == device
        if not copy and stays and wanted is self.dtype and is_in_order(self, letter):
            return self
        return copy_as(self, letter, wanted, device)

    def copy(self, order: Order = "C") -> ndarray:
        """The values as an array of their own."""
        if order == "C":
            return core.copy(self)
        return copy_as(self, order_letter(order, "C"), self.dtype)

    def __copy__(self) -> ndarray:
        return self.copy("K")

    def __deepcopy__(self, memo: object) -> ndarray:
        return self.copy("K")

    def __reduce__(self) -> tuple[Any, ...]:
        is_fortran = self.flags.fnc
        rows = self.T if is_fortran else self
        stored = rows.tobytes(), self.dtype.name, rows.shape, self.device.name
        return restore, (*stored, is_fortran, _core.is_scalar(self))

    def fill(self, value: Any) -> None:
        """Stores one number in every element."""
        if _views.ndim(value) > 0:
            raise ValueError("fill: the value is one number, not a sequence")
        self[...] = value

    def item(self, *args: Any) -> Any:
        """One element as a Python number: the only one, or that at a flat or a full index."""
        index = args[0] if len(args) == 1 and isinstance(args[0], tuple) else args
        if not index:
            return Array.item(self)
        index = tuple(map(operator.index, index))
        if len(index) not in (1, self.ndim):
            raise ValueError(f"item: {len(index)} indices do not suit {self.ndim} axes")
        return Array.item(self.flat[index[0]] if len(index) == 1 else self[index])

    def tobytes(self, order: Order = "C") -> bytes:
        """The elements, row by row or in Fortran's order."""
        letter = order_letter(order, "C")
        is_fortran = letter != "K" and memory_axes(self, letter) is not None
        return _core.to_bytes(self.T if is_fortran else self)

    def reshape(self, *shape: Any, order: Order = "C", copy: bool | None = None) -> ndarray:
        """The elements in a new shape, one length of which may be -1. It is a view if possible."""
        if not shape:
            raise TypeError("reshape: a shape is needed")
        lengths = shape[0] if len(shape) == 1 else shape
        if order == "C" and copy is None:
            return core.reshape(self, lengths)
        return _views.reshape(self, lengths, order, copy=copy)

    def flatten(self, order: Order = "C") -> ndarray:
        """A copy of the elements as a vector."""
        return core.copy(_views.ravel(self, order))

    def transpose(self, *axes: Any) -> ndarray:
        """A view with the axes in the order given, or reversed."""
        return _views.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    ravel = _views.ravel
    squeeze = _views.squeeze
    swapaxes = _views.swapaxes
    repeat = _editing.repeat
    __str__ = _printing.array_str
    __repr__ = _printing.represent
    __format__ = _printing.formatted

    all = _reductions.all
    any = _reductions.any
    argmax = _reductions.argmax
    argmin = _reductions.argmin
    max = _reductions.max
    mean = _moments.mean
    min = _reductions.min
    prod = _reductions.prod
    std = _moments.std
    sum = _reductions.sum
    var = _moments.var
    nonzero = _searching.nonzero
    argsort = _sorting.argsort
    sort = _sorting.sort_in_place
    argpartition = _sorting.argpartition
    partition = _sorting.partition_in_place
    searchsorted = _searching.searchsorted

    clip = _mathematics.clip_method
    conj = conjugate = _mathematics.conjugate_method
    cumprod = _differences.cumprod
    cumsum = _differences.cumsum
    round = _mathematics.round
    choose = _indexing.choose
    compress = _indexing.compress_self
    diagonal = _indexing.diagonal
    put = _indexing.put_in_place
    take = _indexing.take

    dot = _products.dot
    trace = _products.trace

    as_integer_ratio = _scalars.attribute("as_integer_ratio")
    bit_count = _scalars.attribute("bit_count")
    denominator = _scalars.attribute("denominator")
    hex = _scalars.attribute("hex")
    is_integer = _scalars.attribute("is_integer")
    numerator = _scalars.attribute("numerator")

    def __contains__(self, value: Any) -> bool:
        return bool(_reductions.any(self == value))

    def __hash__(self) -> int:
        if not _core.is_scalar(self):
            raise TypeError("unhashable type: 'ndarray'")
        return hash(self.item())


def restore(
    data: bytes, dtype: str, shape: tuple[int, ...], device: str, is_fortran: bool, is_scalar: bool
) -> ndarray:
    """The array of a pickle. Stored pickles name this function."""
    rows = _exchange.from_bytes(data, _dtypes.find_dtype(dtype), shape, device)
    return _core.to_ndarray(rows.T if is_fortran else rows, is_scalar)
