"""Checks on the options that several families of operations take."""

from ._core import Array


def choice(name: str, value: object, choices: tuple[object, ...]) -> int:
    """The position of an option among its choices, which are in the order of the C enum."""
    if value not in choices:
        raise ValueError(f"{name} is one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def only_axis(name: str, x: Array, axis: int | None) -> int:
    """The axis, which only a vector may leave out."""
    if axis is None and x.ndim != 1:
        raise ValueError(f"{name}: an array of shape {x.shape} needs an axis")
    return 0 if axis is None else axis
