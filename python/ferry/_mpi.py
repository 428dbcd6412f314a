"""What mpi4py needs of a DLPack export, which is how it takes an Array as a buffer.

It passes any device's handle to MPI as an address, and ends the export before MPI has used it.
"""

from __future__ import annotations

import functools
import sys
import weakref
from typing import Any

from . import _core
from ._core import Array
from ._exchange import DLPACK_CPU, DLPACK_CUDA_TYPES

# By the id of an array, for as long as that lives. A request of mpi4py's keeps it alive.
_pins: dict[int, object] = {}


@functools.cache
def _reads_cuda() -> bool:
    """An MPI that cannot be asked is trusted, as CuPy trusts every one."""
    import ctypes

    ask = getattr(ctypes.CDLL(sys.modules["mpi4py.MPI"].__file__), "MPIX_Query_cuda_support", None)
    return ask is None or bool(ask())


def prepare(x: Array, kind: int, stream: Any, copy: bool | None) -> None:
    """Refuses memory that MPI cannot read, and keeps the rest in place, if mpi4py may be asking.

    It never takes a copy, and gives the stream -1 for all but the host's memory.
    """
    is_host = kind == DLPACK_CPU[0]
    if "mpi4py.MPI" not in sys.modules or copy or not (copy is False if is_host else stream == -1):
        return
    if not is_host and not (kind in DLPACK_CUDA_TYPES and _reads_cuda()):
        raise BufferError(
            f"MPI cannot reach the memory of {x.device}: give it x.get() and assign what it "
            "receives, or use mpi4py's lowercase methods, such as send and recv"
        )
    if id(x) not in _pins:
        _pins[id(x)] = _core.pin(x)[0]
        weakref.finalize(x, _pins.pop, id(x))
