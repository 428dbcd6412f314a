"""What the modules of ferry.scipy share beyond ferry.numpy's base."""

import functools
from collections.abc import Sequence
from typing import Any, NoReturn


def unsupported(function: str, what: str) -> NotImplementedError:
    """The error for an argument that SciPy takes and Ferry does not."""
    return NotImplementedError(f"{function}: ferry.scipy does not support {what}")


def place_of(function: str, name: str, value: object, choices: Sequence[object]) -> int:
    """The position of an argument among its choices, or a ValueError that lists them."""
    if value not in choices:
        raise ValueError(f"{function}: {name} must be one of {tuple(choices)}, not {value!r}")
    return choices.index(value)


def _missing(module: str, name: str) -> NoReturn:
    raise AttributeError(f"{module} does not implement {name!r}; docs/scipy.md lists what it has")


def explain_missing_names(*namespaces: dict[str, Any]) -> None:
    """Gives modules their error for other names. Type checkers do not see it, so they object."""
    for each in namespaces:
        each["__getattr__"] = functools.partial(_missing, each["__name__"])
