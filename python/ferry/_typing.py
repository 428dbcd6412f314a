"""Names for the kinds of argument that the functions take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ._core import Array

if TYPE_CHECKING:
    import numpy

    from ._core import _Device
    from ._devices import Device
    from ._dtypes import DType


class SupportsArray(Protocol):
    def __array__(self) -> Any: ...


Scalar: TypeAlias = bool | int | float | complex
Operand: TypeAlias = Array | Scalar | SupportsArray | list[Any] | tuple[Any, ...] | range
Shape: TypeAlias = int | Sequence[int]
Axes: TypeAlias = int | Sequence[int] | None
DeviceLike: TypeAlias = "Device | _Device | str | int | None"
DTypeLike: TypeAlias = "DType | numpy.dtype[Any] | str | type | None"
