"""Recording a step once, and replaying it."""

from __future__ import annotations

from . import _core
from ._devices import Device
from ._typing import DeviceLike


class Recording:
    """The work of a with statement, which has not run. record() makes one."""

    def __init__(self, device: DeviceLike = None) -> None:
        self._device = Device(device)
        self._handle: _core._Recording | None = None

    def __enter__(self) -> Recording:
        self._handle = _core.record_begin(self._device)
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        if kind is None and self._handle is not None:
            _core.record_end(self._handle)
        else:
            self.close()

    def replay(self, count: int = 1) -> None:
        """Runs the step `count` times, without waiting for the device."""
        if self._handle is None:
            raise ValueError("replay: nothing has been recorded, or the recording is closed")
        _core.replay(self._handle, count)

    def close(self) -> None:
        """Lets go of the step's memory and arrays, as deleting the recording does."""
        self._handle = None


def record(device: DeviceLike = None) -> Recording:
    """Records this thread's work on the device over a with statement, instead of running it.

    A replay gives what the same calls would give, with the arrays and the generators as they are
    then. It runs no Python, so carry state by writing in place: `x[...] = f(x)` or `x += y`. After
    `x = f(x)`, each replay would compute the same step again.

    An array that is made inside and still held at the end has no value until a replay, and each
    replay overwrites it. A call that must wait for data, as one that reads a value or checks
    indices, raises ValueError and fails the recording.
    """
    return Recording(device)


def is_recording() -> bool:
    """Whether this thread is within `with record()`."""
    return _core.is_recording()
