"""CuPy's devices, streams, events and memory pools, on a device of any maker."""
# Each module lists its public names in __all__.
# ruff: noqa: F403

from . import (
    device as device,
    memory as memory,
    pinned_memory as pinned_memory,
    runtime as runtime,
    stream as stream,
)
from .device import *
from .memory import *
from .pinned_memory import *
from .stream import *
