"""New matrices: diagonal, triangular and Vandermonde's."""

from __future__ import annotations

from .. import _core
from .._core import Array
from .._typing import DeviceLike
from ._base import (
    BOOL,
    INT64,
    ArrayLike,
    DTypeLike,
    as_dtype,
    cast_to,
    convert,
    core,
    device_of,
    implied,
    ndarray,
    wrap,
)
from ._creation import chosen_device, new_in_order, ones
from ._layout import Order
from ._types import promote_types

__all__ = ["diag", "diagflat", "eye", "identity", "tri", "tril", "triu", "vander"]


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = float,
    order: Order = "C",
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> ndarray:
    """Ones on diagonal `k`, zeros elsewhere."""
    device = chosen_device(device, like)
    result = wrap(_core.eye(device, as_dtype(dtype, device), N, N if M is None else M, k))
    return result if order == "C" else new_in_order(result, order)


def identity(n: int, dtype: DTypeLike = None, *, like: Array | None = None) -> ndarray:
    """The square matrix with ones on its main diagonal."""
    return eye(n, dtype=dtype, like=like)


def diag(v: ArrayLike, k: int = 0) -> ndarray:
    """Diagonal `k` of a matrix, or the matrix that has a vector as that diagonal."""
    x = convert(v)
    if x.ndim == 2:
        return core.diagonal(x, k)
    if x.ndim != 1:
        raise ValueError(f"diag: expected a vector or a matrix, not shape {x.shape}")
    padded = core.pad(x, 0, abs(k), 0) if k else x
    on_diagonal = _core.eye(device_of(x), BOOL, len(padded), len(padded), k)
    return core.where(on_diagonal, padded[:, None] if k > 0 else padded, False)


def diagflat(v: ArrayLike, k: int = 0) -> ndarray:
    """The matrix that has all the elements of `v` as diagonal `k`."""
    return diag(core.reshape(convert(v), -1), k)


def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = float, *, like: Array | None = None
) -> ndarray:
    """Ones on and below diagonal `k`, zeros above it."""
    return core.tril(ones((max(N, 0), max(N if M is None else M, 0)), dtype, like=like), k)


def _as_matrices(m: ArrayLike) -> ndarray:
    x = convert(m)
    if x.ndim == 0:
        raise TypeError("a 0-d array has no triangle")
    return core.broadcast_to(x, x.shape * 2) if x.ndim == 1 else x


def tril(m: ArrayLike, k: int = 0) -> ndarray:
    """Each matrix with zeros above diagonal `k`."""
    return core.tril(_as_matrices(m), k)


def triu(m: ArrayLike, k: int = 0) -> ndarray:
    """Each matrix with zeros below diagonal `k`."""
    return core.triu(_as_matrices(m), k)


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> ndarray:
    """The matrix whose columns are the first `N` powers of a vector."""
    vector = convert(x)
    if vector.ndim != 1:
        raise ValueError(f"vander: expected a vector, not shape {vector.shape}")
    vector = cast_to(vector, implied(promote_types(vector.dtype, INT64), vector))
    factors = core.broadcast_to(vector[:, None], (len(vector), len(vector) if N is None else N))
    if factors.size == 0:
        return core.copy(factors)
    powers = core.cumulative_prod(factors[:, 1:], 1, True)
    return powers if increasing else core.copy(powers[:, ::-1])
