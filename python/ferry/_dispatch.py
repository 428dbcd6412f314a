"""NumPy's own functions of an Array. ferry.numpy computes them, or else NumPy does on the host."""

from __future__ import annotations

import collections
import contextlib
import functools
import importlib
import inspect
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from . import _core, _dtypes
from ._core import Array
from ._exchange import is_numpy_scalar
from ._interop import __array__

Function: TypeAlias = Callable[..., Any]
Arguments: TypeAlias = tuple[Any, ...]
Options: TypeAlias = dict[str, Any]

# The ufunc behind each of NumPy's operators, and the reflected method that answers it.
_REFLECTED = {
    "add": "__radd__",
    "subtract": "__rsub__",
    "multiply": "__rmul__",
    "divide": "__rtruediv__",
    "floor_divide": "__rfloordiv__",
    "remainder": "__rmod__",
    "divmod": "__rdivmod__",
    "power": "__rpow__",
    "matmul": "__rmatmul__",
    "bitwise_and": "__rand__",
    "bitwise_or": "__ror__",
    "bitwise_xor": "__rxor__",
    "left_shift": "__rlshift__",
    "right_shift": "__rrshift__",
}
_MIRRORED = {
    "less": "__gt__",
    "less_equal": "__ge__",
    "equal": "__eq__",
    "not_equal": "__ne__",
    "greater": "__lt__",
    "greater_equal": "__le__",
}
# The functions that write to their first argument, and its name.
_WRITERS = {
    "copyto": "dst",
    "fill_diagonal": "a",
    "place": "arr",
    "put": "a",
    "put_along_axis": "arr",
    "putmask": "a",
}
# These ask where their operands lie, which copying one to the device would change.
_ABOUT_MEMORY = ("may_share_memory", "shares_memory")
_SEQUENCES = (list, tuple, collections.deque)
_NUMBERS = frozenset((bool, int, float, complex))


class UnsupportedType(TypeError):
    """A type of NumPy's that no device has."""


def _home(x: Array) -> str:
    return _core.device_name(_core.device_of(x))


def is_called_by(package: str) -> bool:
    """Whether the code that called this function's caller is in that package."""
    return str(sys._getframe(2).f_globals.get("__name__")).startswith(f"{package}.")


class Operands:
    """What a call's arguments hold, also within lists."""

    def __init__(self, arguments: Arguments, options: Options) -> None:
        self.arrays: list[Array] = []
        self.others: list[Any] = []
        self._collect((*arguments, *options.values()))

    def _collect(self, values: Iterable[Any]) -> None:
        for value in values:
            if isinstance(value, Array):
                self.arrays.append(value)
            elif not isinstance(value, _SEQUENCES):
                self.others.append(value)
            elif not _NUMBERS.issuperset(map(type, value)):
                self._collect(value)

    def suit(self, peer: Array) -> bool:
        """Whether the device of `peer` would lose nothing, such as a mask or labels."""
        numpy = sys.modules["numpy"]
        for value in self.others:
            is_rich = hasattr(value, "__array__") and type(value) is not numpy.ndarray
            if is_rich and not isinstance(value, numpy.generic | type):
                return False
        for x in self.arrays:
            if x.dtype is _dtypes.bfloat16 or (x is not peer and _home(x) != _home(peer)):
                return False
        return True

    def has_callback(self) -> bool:
        return any(callable(value) and not isinstance(value, type) for value in self.others)


def has_numpy_2() -> bool:
    """Whether the NumPy that has been imported is one that ferry.numpy works with."""
    return not sys.modules["numpy"].__version__.startswith("1.")


@functools.cache
def _counterpart(function: Function, module: str) -> Any:
    """What ferry.numpy has in the place that the function has in NumPy, or None."""
    name = function.__name__
    package, *steps = module.split(".")
    if package != "numpy" or getattr(sys.modules.get(module), name, None) is not function:
        return None
    if not has_numpy_2():
        return None
    found: Any = importlib.import_module("ferry.numpy")
    for step in (*steps, name):
        found = getattr(found, step, None)
    return found


@functools.cache
def _special_counterpart(ufunc: Function) -> Any:
    """What ferry.scipy has for one of the ufuncs of scipy.special, or None."""
    name = ufunc.__name__
    if getattr(sys.modules.get("scipy.special"), name, None) is not ufunc or not has_numpy_2():
        return None
    special = importlib.import_module("ferry.scipy.special")
    return getattr(special, name) if name in special.__all__ else None


@functools.cache
def _position_of_out(function: Function) -> int:
    # Before version 2.4, those of NumPy's functions that are in C have no signature.
    with contextlib.suppress(TypeError, ValueError):
        own = _counterpart(function, function.__module__)
        for position, each in enumerate(inspect.signature(own or function).parameters.values()):
            if each.name == "out" and each.kind is not each.KEYWORD_ONLY:
                return position
    return sys.maxsize


def _targets(function: Function, arguments: Arguments, options: Options) -> list[Any]:
    """The arrays that one of NumPy's functions is asked to write to."""
    name = function.__name__
    if name in _WRITERS:
        return [arguments[0] if arguments else options.get(_WRITERS[name])]
    if name == "nan_to_num" and not (*arguments[1:], options.get("copy", True))[0]:
        return [arguments[0] if arguments else options.get("x")]
    out = (*arguments[_position_of_out(function) :], options.get("out"))[0]
    return [] if out is None else [out]


def _with_originals(result: Any, originals: dict[int, Array]) -> Any:
    if type(result) is tuple:
        return tuple(originals.get(id(each), each) for each in result)
    return originals.get(id(result), result)


def _on_host(function: Function, arguments: Arguments, options: Options, targets: list[Any]) -> Any:
    """NumPy computes on host copies, and those that it has written go back to their devices."""
    copies: dict[int, Any] = {}

    def moved(value: Any) -> Any:
        if isinstance(value, Array):
            if id(value) not in copies:
                copies[id(value)] = __array__(value)
            return copies[id(value)]
        if isinstance(value, _SEQUENCES) and Operands((value,), {}).arrays:
            return (tuple if isinstance(value, tuple) else list)(map(moved, value))
        return value

    result = function(*moved(arguments), **{key: moved(value) for key, value in options.items()})
    written = [x for x in targets if isinstance(x, Array)]
    for x in written:
        if x.device != "cpu":
            x[...] = copies[id(x)]
    return _with_originals(result, {id(copies[id(x)]): x for x in written})


def _lacks_type(peer: Array, dtype: Any) -> bool:
    if dtype is None or _core.has_fp64(peer):
        return False
    return sys.modules["numpy"].dtype(dtype).char in "dD"


def _compute(
    peer: Array,
    function: Function,
    own: Function | None,
    arguments: Arguments,
    options: Options,
    targets: list[Any],
) -> Any:
    """Calls `own` on the device of `peer` if it can stand in for NumPy's function."""
    operands = Operands(arguments, options)
    stays = operands.suit(peer) and (not targets or all(isinstance(x, Array) for x in targets))
    if own is not None and stays and not _lacks_type(peer, options.get("dtype")):
        _core.device_push(_core.device_of(peer))
        try:
            result = own(*arguments, **options)
        except (NotImplementedError, UnsupportedType):
            # ferry.numpy refuses before it writes, but a callback may have run, or be the cause.
            if operands.has_callback():
                raise
        else:
            return _as_written(result, options.get("out"), targets)
        finally:
            _core.device_pop()
    return _on_host(function, arguments, options, targets)


def _as_written(result: Any, out: Any, targets: list[Any]) -> Any:
    """ferry.numpy gives an ndarray over an Array that was `out`, where NumPy gives that itself."""
    if type(result) is tuple and type(out) is tuple:
        return tuple(made if x is None else x for made, x in zip(result, out, strict=True))
    return targets[0] if targets and isinstance(result, Array) else result


def _strangers(values: Iterable[Any], protocol: str) -> list[Any]:
    """The arrays of other libraries that answer NumPy's calls, such as Dask's."""
    known = (Array, sys.modules["numpy"].ndarray)
    return [x for x in values if not isinstance(x, known) and hasattr(type(x), protocol)]


def _apply_ufunc(self: Array, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
    """`a + x` for a NumPy `a` comes here as numpy.add(a, x), and is the operator of `x`."""
    first, name = inputs[0], ufunc.__name__
    is_plain = type(first) is sys.modules["numpy"].ndarray or is_numpy_scalar(first)
    if is_plain and method == "__call__" and not options and first.dtype.kind not in "OSUmM":
        if name in _REFLECTED:
            return getattr(self, _REFLECTED[name])(first)
        if name in _MIRRORED:
            # NumPy has made an array of a scalar on the left.
            return getattr(self, _MIRRORED[name])(first[()])
    outs = options.get("out", ())
    targets = [first] if method == "at" else [x for x in outs if x is not None]
    if len(inputs) + len(outs) > 1 and not any(isinstance(x, Array) for x in targets):
        # Dask and xarray can hold an Array. pandas declines, and then gets a NumPy array.
        for other in _strangers((*inputs, *outs), "__array_ufunc__"):
            result = other.__array_ufunc__(ufunc, method, *inputs, **options)
            if result is not NotImplemented:
                return result
    if len(outs) == 1:
        options["out"] = outs[0]
    own = _counterpart(ufunc, "numpy") or _special_counterpart(ufunc)
    own = own if method == "__call__" else getattr(own, method, None)
    return _compute(self, getattr(ufunc, method), own, inputs, options, targets)


def __array_function__(
    self: Array, function: Function, types: Iterable[type], arguments: Arguments, options: Options
) -> Any:
    """Answers NumPy's functions of an Array, and those that get one as `like=`."""
    known = (Array, sys.modules["numpy"].ndarray)
    if strange := tuple(kind for kind in types if not issubclass(kind, known)):
        # They may decline a call that names a type which they do not know.
        for other in _strangers(Operands(arguments, options).others, "__array_function__"):
            result = other.__array_function__(function, strange, arguments, options)
            if result is not NotImplemented:
                return result
        return NotImplemented
    own = _counterpart(function, function.__module__)
    if own is function or self.dtype is _dtypes.bfloat16:
        # NumPy's own code asks an array's attributes and methods before it takes a copy.
        return getattr(function, "_implementation", function)(*arguments, **options)
    if own and function.__name__ == "empty_like" and is_called_by("dask.array"):
        # Dask's argmax stays on the device only if an array of records is refused.
        return own(*arguments, **options)
    if function.__name__ in _ABOUT_MEMORY and not all(issubclass(kind, Array) for kind in types):
        own = None
    targets = _targets(function, arguments, options)
    return _compute(self, function, own, arguments, options, targets)
