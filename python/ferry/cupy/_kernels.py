"""CuPy's ElementwiseKernel and ReductionKernel, as Ferry's kernels with `in` and `out` values."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy

from .. import _core
from .._core import Array
from .._typing import Axes
from ..numpy._base import (
    BOOL,
    DType,
    all_axes,
    as_dtype,
    convert,
    core,
    device_of,
    first_array,
    implied,
    ndarray,
    operand_of_type,
    wrap,
)
from ._raw import as_number, check_name, macros_of
from .cuda.stream import Stream, checked_stream

__all__ = ["ElementwiseKernel", "ReductionKernel"]

# As the text sees them. It computes with halves as floats.
_C_TYPES = {
    "bool": "bool",
    "float16": "float",
    "bfloat16": "float",
    "float32": "float",
    "float64": "double",
    "complex64": "complex<float>",
    "complex128": "complex<double>",
}
_STORED = {"float16": "f16", "bfloat16": "bf16"}


def _c_type(dtype: DType) -> str:
    return _C_TYPES.get(dtype.name, f"{dtype.name}_t")


class Parameter(NamedTuple):
    """One entry of `in_params` or `out_params`. It has a dtype or a placeholder's letter."""

    name: str
    dtype: DType | None
    ctype: str
    raw: bool
    is_const: bool

    def declaration(self, dtype: DType, is_array: bool) -> str:
        """Its entry in the parameter list of a Ferry kernel."""
        stored = _STORED.get(dtype.name) or _c_type(dtype)
        if not is_array:
            return f"{stored} {self.name}"
        if self.raw:
            return f"raw {'const' if self.is_const else 'inout'} {stored} *{self.name}"
        return f"{'in' if self.is_const else 'out'} {stored} {self.name}"


def _parameters(text: str, is_const: bool) -> tuple[Parameter, ...]:
    parameters = []
    for entry in text.split(",") if text.strip() else ():
        *words, type_name, name = entry.split() if len(entry.split()) > 1 else ("?", "", "")
        if not set(words) <= {"raw", "_non_const"}:
            raise ValueError(
                f'the parameter "{entry.strip()}" is not like "float32 x" or "raw T y"'
            )
        dtype = None if len(type_name) == 1 else as_dtype(numpy.dtype(type_name))
        ctype = type_name if dtype is None else _c_type(dtype)
        constant = is_const and "_non_const" not in words
        parameters.append(Parameter(name, dtype, ctype, "raw" in words, constant))
    return tuple(parameters)


def _argument(name: str, value: Any) -> Any:
    if isinstance(value, Array):
        return convert(value)
    if isinstance(value, int | float | complex | numpy.number | numpy.bool_):
        return value
    raise TypeError(f"{name}: a kernel takes arrays on a device and numbers, not {type(value)}")


def _empty(where: Array | None, dtype: DType, shape: tuple[int, ...]) -> ndarray:
    return wrap(_core.empty(device_of(where), dtype, shape))


class _Kernel:
    """What the two share: parameters, their types, and a Ferry kernel for each set of those."""

    def __init__(
        self, in_params: str, out_params: str, name: str, preamble: str, options: Sequence[str]
    ) -> None:
        check_name(name)
        self.in_params = _parameters(in_params, True)
        self.out_params = _parameters(out_params, False)
        self.params = self.in_params + self.out_params
        self.nin, self.nout, self.nargs = map(len, (self.in_params, self.out_params, self.params))
        self.name = self.__name__ = name
        self.preamble = preamble
        self._macros = macros_of(name, options)
        self._cached_codes: dict[Any, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_cached_codes": {}}

    def _arguments(self, args: Sequence[Any]) -> list[Any]:
        if len(args) not in (self.nin, self.nargs):
            raise TypeError(
                f"Wrong number of arguments for {self.name!r}: it takes {self.nin}, or "
                f"{self.nargs} with its outputs, not {len(args)}"
            )
        if not all(isinstance(out, Array) for out in args[self.nin :]):
            raise TypeError(f"{self.name}: outputs must be arrays on a device")
        return [_argument(self.name, value) for value in args]

    def _types(self, args: Sequence[Any]) -> tuple[DType, ...]:
        """Arrays decide the placeholders, and numbers only those that no array has."""
        where = first_array(args)
        letters: dict[str, DType] = {}
        for p, x in zip(self.params, args, strict=False):
            if not isinstance(x, Array):
                continue
            wanted = letters.setdefault(p.ctype, convert(x).dtype) if p.dtype is None else p.dtype
            if wanted != x.dtype:
                raise TypeError(f"Type is mismatched: {p.name} takes {wanted}, not {x.dtype}")
        for p, x in zip(self.params, args, strict=False):
            if p.dtype is None and p.ctype not in letters:
                letters[p.ctype] = implied(as_dtype(numpy.result_type(x)), where)
        for p in self.out_params:
            if p.dtype is None and p.ctype not in letters:
                raise TypeError(f"{self.name}: no input decides the type {p.ctype}; pass {p.name}")
        return tuple(letters[p.ctype] if p.dtype is None else p.dtype for p in self.params)

    def _shape(self, args: Sequence[Any]) -> tuple[int, ...] | None:
        """What the arrays that are not raw broadcast to."""
        pairs = zip(self.params, args, strict=False)
        shapes = {x.shape for p, x in pairs if isinstance(x, Array) and not p.raw}
        return numpy.broadcast_shapes(*shapes) if len(shapes) > 1 else next(iter(shapes), None)

    def _outputs(
        self, args: Sequence[Any], types: Sequence[DType], shape: tuple[int, ...]
    ) -> list[ndarray]:
        if len(args) == self.nin:
            return [_empty(first_array(args), dtype, shape) for dtype in types[self.nin :]]
        for p, out in zip(self.out_params, args[self.nin :], strict=True):
            if not p.raw and out.shape != shape:
                raise ValueError(f"Out shape is mismatched: {p.name} is {out.shape}, not {shape}")
        return list(args[self.nin :])

    def _inputs(self, args: Sequence[Any], types: Sequence[DType]) -> list[Any]:
        return [
            x if isinstance(x, Array) else as_number(x, dtype)
            for x, dtype in zip(args[: self.nin], types, strict=False)
        ]

    def _preamble(self, types: Sequence[DType]) -> str:
        pairs = zip(self.params, types, strict=True)
        letters = {p.ctype: _c_type(dtype) for p, dtype in pairs if p.dtype is None}
        letters["float16"] = "float"
        names = "".join(f"typedef {c_type} {letter};" for letter, c_type in letters.items())
        return f"{self._macros}{names}\n#line 1\n{self.preamble}"

    def _text(self, text: str, **sizes: str) -> str:
        """With Ferry's names for the sizes of the loop and of raw arrays."""
        sizes |= {p.name: f"FY_SIZE({p.name})" for p in self.params if p.raw}
        return re.sub(r"\b(\w+)\.size\(\)", lambda found: sizes.get(found[1], found[0]), text)


def _declared(
    params: Sequence[Parameter], types: Sequence[DType], args: Sequence[Any]
) -> list[str]:
    return [
        p.declaration(dtype, isinstance(x, Array))
        for p, dtype, x in zip(params, types, args, strict=False)
    ]


class ElementwiseKernel(_Kernel):
    """An operation in CUDA C that runs for each element, compiled for each set of types."""

    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        reduce_dims: bool = True,
        preamble: str = "",
        no_return: bool = False,
        return_tuple: bool = False,
        *,
        options: Sequence[str] = (),
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        super().__init__(in_params, out_params, name, preamble, options)
        if any(p.name == "i" for p in self.params):
            raise ValueError(f"{name}: i is the element's position, and cannot name a parameter")
        self.operation = operation
        self.reduce_dims = reduce_dims
        self.no_return = no_return
        self.return_tuple = return_tuple
        # Each element is a thread whose loop turns once.
        self._body = operation
        if loop_prep or after_loop:
            self._body = f"{loop_prep};do{{\n#line 1\n{operation}\n;}}while(0);{after_loop}"

    def _make(self, types: Sequence[DType], args: Sequence[Any], has_size: bool) -> Any:
        # With no outputs, a kernel can only be for what it does to its raw inputs.
        params = [p._replace(is_const=False) if p.raw and not self.nout else p for p in self.params]
        declared = _declared(params, types, args) + ["in bool _loop"] * has_size
        body = self._text(self._body, _ind="fy_n")
        return _core.elementwise_kernel(", ".join(declared), body, self.name, self._preamble(types))

    def __call__(
        self, *args: Any, size: int = -1, stream: Stream | None = None, block_size: int = 128
    ) -> Any:
        """Runs over what the arrays broadcast to, or `size` elements if all are raw."""
        checked_stream(self.name, stream)
        if block_size <= 0:
            raise ValueError("block_size must be greater than zero")
        given = self._arguments(args)
        shape = self._shape(given)
        has_size = size != -1
        if has_size and shape is not None:
            raise ValueError("Specified 'size' can be used only if every array is raw")
        if shape is None and not has_size:
            raise ValueError("Loop size is undecided. Pass size=, or an array that is not raw")
        if len(given) == self.nin and not has_size and any(p.raw for p in self.out_params):
            raise ValueError(f"{self.name}: a raw output must be passed, unless size= is")
        shape = (operator.index(size),) if shape is None else shape
        types = self._types(given)
        outputs = self._outputs(given, types, shape)
        values = self._inputs(given, types) + outputs
        key = (types, has_size, *(isinstance(x, Array) for x in values))
        if key not in self._cached_codes:
            self._cached_codes[key] = self._make(types, values, has_size)
        if has_size:
            flag = operand_of_type(False, BOOL, first_array(values))
            values.append(core.broadcast_to(flag, shape))
        if 0 not in shape:
            _core.kernel_run(self._cached_codes[key], values)
        if self.no_return:
            return None
        return outputs[0] if self.nout == 1 and not self.return_tuple else tuple(outputs)


class ReductionKernel(_Kernel):
    """Maps each element, combines the results as `a` and `b`, and stores the total `a`."""

    def __init__(
        self,
        in_params: str,
        out_params: str,
        map_expr: str,
        reduce_expr: str,
        post_map_expr: str,
        identity: object,
        name: str = "reduce_kernel",
        reduce_type: str | None = None,
        reduce_dims: bool = True,
        preamble: str = "",
        options: Sequence[str] = (),
    ) -> None:
        super().__init__(in_params, out_params, name, preamble, options)
        if not self.nout:
            raise ValueError(f"{name}: a reduction needs an output")
        self.map_expr = map_expr
        self.reduce_expr = reduce_expr
        self.post_map_expr = post_map_expr
        self.identity = "" if identity is None else str(identity)
        self.reduce_type = self.out_params[0].ctype if reduce_type is None else reduce_type
        self.reduce_dims = reduce_dims
        self.options = options

    def _make(self, types: Sequence[DType], args: Sequence[Any]) -> tuple[Any, Any]:
        """The reduction, and the kernel for the post-map unless that only copies."""
        c_types = {p.ctype: _c_type(dtype) for p, dtype in zip(self.params, types, strict=True)}
        total = c_types.get(self.reduce_type, self.reduce_type)
        declared = _declared(self.params, types, args)
        sizes = {"_in_ind": "_in_size", "_out_ind": "_out_size"}
        counts = [f"int64_t {name}" for name in sizes.values()]
        preamble = f"typedef {total} _type_reduce;\n{self._preamble(types)}"
        reduction = _core.reduction_kernel(
            ", ".join(declared[: self.nin] + counts),
            total,
            f"_type_reduce({self._text(self.map_expr, **sizes)}\n)",
            self.reduce_expr,
            f"_type_reduce({self.identity})",
            self.name,
            preamble,
        )
        copy = rf"\s*{self.out_params[0].name}\s*=\s*a\s*;?\s*"
        if (
            self.nout == 1
            and declared[-1].startswith(f"out {total} ")
            and re.fullmatch(copy, self.post_map_expr)
        ):
            return reduction, None
        # The total takes the name `a`, which may also be an input's.
        kept = [declared[k] for k in self._after_reduction(args)]
        post_map = self._text(self.post_map_expr, **sizes)
        parameters = ", ".join([f"in {total} a", *kept, *counts])
        return reduction, _core.elementwise_kernel(parameters, post_map, self.name, preamble)

    def _after_reduction(self, args: Sequence[Any]) -> list[int]:
        """The arguments that the post-map sees."""
        return [
            k
            for k, (p, x) in enumerate(zip(self.params, args, strict=True))
            if k >= self.nin or (p.name != "a" and (p.raw or not isinstance(x, Array)))
        ]

    def __call__(
        self,
        *args: Any,
        out: Any = None,
        axis: Axes = None,
        keepdims: bool = False,
        stream: Stream | None = None,
    ) -> Any:
        """Broadcasts the inputs together and reduces over the axes."""
        checked_stream(self.name, stream)
        if out is not None and (len(args) != self.nin or self.nout != 1):
            raise ValueError(f"{self.name}: out= is for one output that is not also passed")
        given = self._arguments(args if out is None else (*args, out))
        shape = self._shape(given[: self.nin])
        if shape is None:
            raise ValueError("Loop size is undecided. Pass an array that is not raw")
        axes = all_axes(axis, len(shape))
        if not self.identity and any(shape[k] == 0 for k in axes):
            raise ValueError(f"zero-size array to reduction {self.name}, which has no identity")
        reduced = tuple(
            1 if k in axes else n for k, n in enumerate(shape) if keepdims or k not in axes
        )
        types = self._types(given)
        outputs = self._outputs(given, types, reduced)
        values = self._inputs(given, types) + outputs
        key = (types, *(isinstance(x, Array) for x in values))
        if key not in self._cached_codes:
            self._cached_codes[key] = self._make(types, values)
        reduction, post_map = self._cached_codes[key]
        sizes = [math.prod(shape), math.prod(reduced)]
        total = core.kernel_reduce(reduction, axes, keepdims, values[: self.nin] + sizes)
        if post_map is not None:
            _core.kernel_run(
                post_map, [total, *(values[k] for k in self._after_reduction(values)), *sizes]
            )
        elif len(given) == self.nin:
            return wrap(total)
        else:
            outputs[0][...] = total
        return outputs[0] if self.nout == 1 else tuple(outputs)
