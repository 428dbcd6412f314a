"""Sums of products in Einstein's notation."""

from __future__ import annotations

import operator
import string
from collections.abc import Sequence
from typing import Any

import numpy

from .. import _core
from ._base import DTypeLike, as_dtype, cast_to, convert_all, core, ndarray, store
from ._products import factors_of, in_order, operands_of

__all__ = ["einsum", "einsum_path"]

_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _term(labels: Sequence[Any]) -> str:
    numbers = [each if each is Ellipsis else operator.index(each) for each in labels]
    if any(each is not Ellipsis and not 0 <= each < len(_LETTERS) for each in numbers):
        raise ValueError(f"einsum: the labels {numbers} are not all from 0 to {len(_LETTERS) - 1}")
    return "".join("..." if each is Ellipsis else _LETTERS[each] for each in numbers)


def _split(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """The subscripts and the operands, from either form of call."""
    if len(arguments) < 2:
        raise ValueError("einsum: it needs subscripts and at least one operand")
    first = arguments[0]
    if isinstance(first, str | bytes):
        return first if isinstance(first, str) else first.decode(), arguments[1:]
    result = "->" + _term(arguments[-1]) if len(arguments) % 2 else ""
    return ",".join(map(_term, arguments[1::2])) + result, arguments[:-1:2]


def _sums(subscripts: str) -> bool:
    inputs, arrow, output = subscripts.partition("->")
    letters = [each for each in inputs if each.isalpha()]
    return not set(letters) <= set(output) if arrow else len(set(letters)) < len(letters)


def _check_hint(optimize: Any) -> None:
    """The library chooses the order, which changes only the rounding."""
    if optimize is None or isinstance(optimize, bool):
        return
    name = optimize[0] if isinstance(optimize, list | tuple) and optimize else optimize
    if not isinstance(name, str):
        raise TypeError(f"einsum: optimize is a bool, a name or a path, not {optimize!r}")
    if name not in ("greedy", "optimal", "einsum_path"):
        raise KeyError(f"einsum: {name!r} is no way to choose an order")


def einsum(
    *operands: Any,
    out: ndarray | None = None,
    optimize: Any = False,
    dtype: DTypeLike = None,
    order: str | None = "K",
    casting: Any = "safe",
) -> ndarray:
    """einsum("ij,jk->ik", a, b), or einsum(a, [0, 1], b, [1, 2], [0, 2]), in a good order."""
    subscripts, values = _split(operands)
    _check_hint(optimize)
    if len(values) == 1 and out is None and not _sums(subscripts):
        # As in NumPy, a view keeps its type and its order.
        view = core.einsum(convert_all(*values), subscripts)
        return view if view.ndim else core.copy(view)
    if dtype is None and out is None and casting == "safe":
        arrays = factors_of(*values)
    else:
        arrays = convert_all(*values)
        # The type of `out` takes part in the promotion.
        typed = arrays if out is None else [*arrays, out]
        common = operands_of(*typed)[0].dtype if dtype is None else as_dtype(dtype, arrays[0])
        for x in arrays:
            if not numpy.can_cast(x.dtype, common, casting):
                raise TypeError(
                    f"einsum: a {x.dtype} operand does not cast {casting!r} to {common}"
                )
        arrays = [cast_to(x, common) for x in arrays]
    return store(in_order(core.einsum(arrays, subscripts), order), out, casting)


def einsum_path(
    *operands: Any, optimize: Any = "greedy", einsum_call: bool = False
) -> tuple[list[Any], str]:
    """The order that einsum takes, whatever `optimize` is, as NumPy writes it and as a report."""
    subscripts, values = _split(operands)
    _check_hint(optimize)
    if einsum_call:
        raise TypeError("einsum_path: einsum_call is private to NumPy")
    steps = _core.einsum_path(convert_all(*values), subscripts)
    path: list[Any] = ["einsum_path"] if steps else ["einsum_path", (0,)]
    lines = [f"{subscripts}: {sum(step[2] for step in steps):.4g} multiplications"]
    # NumPy counts places in a list that loses each pair and gains its product at the end.
    waiting = list(range(len(values)))
    for first, second, multiplications in steps:
        path.append(tuple(sorted((waiting.index(first), waiting.index(second)))))
        lines.append(f"  {path[-1]}: {multiplications:.4g}")
        waiting = [*(each for each in waiting if each not in (first, second)), first]
    return path, "\n".join(lines)
