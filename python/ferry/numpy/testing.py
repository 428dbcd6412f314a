"""NumPy's assertions, which compare host copies of the arrays."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

from .._core import Array
from .._interop import to_numpy

__all__ = [
    "assert_allclose",
    "assert_almost_equal",
    "assert_approx_equal",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_max_ulp",
    "assert_equal",
]


def _on_host(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_on_host, value))
    if isinstance(value, dict):
        return {key: _on_host(item) for key, item in value.items()}
    return to_numpy(value)[()] if isinstance(value, Array) else value


def _assertion(name: str) -> Callable[..., Any]:
    def check(*arguments: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        return __getattr__(name)(*_on_host(arguments), **_on_host(options))

    check.__name__ = check.__qualname__ = name
    check.__doc__ = f"numpy.testing.{name}, for arrays on any device."
    return check


def __getattr__(name: str) -> Any:
    """The rest of numpy.testing, which is slow to import, needs no arrays."""
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(importlib.import_module("numpy.testing"), name)


assert_allclose = _assertion("assert_allclose")
assert_almost_equal = _assertion("assert_almost_equal")
assert_approx_equal = _assertion("assert_approx_equal")
assert_array_almost_equal = _assertion("assert_array_almost_equal")
assert_array_almost_equal_nulp = _assertion("assert_array_almost_equal_nulp")
assert_array_equal = _assertion("assert_array_equal")
assert_array_less = _assertion("assert_array_less")
assert_array_max_ulp = _assertion("assert_array_max_ulp")
assert_equal = _assertion("assert_equal")
