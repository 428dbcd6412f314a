"""Streams and events. All of a device's streams are its one queue, which keeps any order asked for.

Work that Ferry has deferred is not in that queue, so whatever marks or awaits its end evaluates the
pending arrays first.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, ClassVar

from ... import _core
from .device import Device

__all__ = ["Event", "Stream", "get_current_stream", "get_elapsed_time"]


class Event:
    """A point in a device's work. `block` only says how to wait, so it changes nothing."""

    def __init__(
        self, block: bool = False, disable_timing: bool = False, interprocess: bool = False
    ) -> None:
        if interprocess:
            raise NotImplementedError("Event: ferry.cupy does not support interprocess=True")
        self._keeps_time = not disable_timing
        self._timer: _core._Timer | None = None

    def record(self, stream: Stream | None = None) -> None:
        """Puts the event after all that has been asked of the stream's device, without waiting."""
        device = checked_stream("record", stream)._device()
        _core.eval_all(device)
        timer = _core.timer_start(device)
        _core.timer_stop(timer)
        self._timer = timer

    @property
    def done(self) -> bool:
        """Whether the device has got that far. An event that was never recorded is done."""
        return self._timer is None or _core.timer_poll(self._timer)

    def synchronize(self) -> None:
        """Waits until it is done."""
        if self._timer is not None:
            _core.timer_seconds(self._timer)


def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """The milliseconds between two events, by their device's clock. It waits for both."""
    if start_event._timer is None or end_event._timer is None:
        raise _core.DeviceError("get_elapsed_time: an event has not been recorded")
    if not (start_event._keeps_time and end_event._keeps_time):
        raise _core.DeviceError("get_elapsed_time: an event was made with disable_timing=True")
    return 1000 * _core.timer_between(start_event._timer, end_event._timer)


class _Choices(threading.local):
    """A thread's current stream on each device, and those that its with statements replaced."""

    def __init__(self) -> None:
        self.current: dict[Device, Stream] = {}
        self.replaced: list[tuple[Device, Stream]] = []


_choices = _Choices()


class Stream:
    """A stream of the current device. `null` and `ptds` follow whichever device is current."""

    null: ClassVar[Stream]
    ptds: ClassVar[Stream]

    def __init__(
        self,
        null: bool = False,
        non_blocking: bool = False,
        ptds: bool = False,
        priority: int | None = None,
    ) -> None:
        self._home = None if null or ptds else Device()
        self._identity = "null" if null else "ptds" if ptds else id(self)
        self.is_non_blocking = bool(non_blocking)
        self.priority = priority or 0

    def _device(self) -> Device:
        return Device() if self._home is None else self._home

    @property
    def device_id(self) -> int:
        """The number of its device, or -1 if it follows the current one."""
        return -1 if self._home is None else self._home.id

    def use(self) -> Stream:
        """Makes this the calling thread's current stream on its device."""
        _choices.current[self._device()] = self
        return self

    def __enter__(self) -> Stream:
        device = self._device()
        _choices.replaced.append((device, _choices.current.get(device, Stream.null)))
        return self.use()

    def __exit__(self, *exception: object) -> None:
        device, before = _choices.replaced.pop()
        _choices.current[device] = before

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Stream) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        return f"<Stream {self._identity} on {self._device()}>"

    def synchronize(self) -> None:
        """Evaluates the device's pending arrays and waits for it."""
        self._device().synchronize()

    @property
    def done(self) -> bool:
        """Starts the device's pending work, and says whether all of it has finished."""
        device = self._device()
        _core.eval_all(device)
        return _core.device_poll(device)

    def record(self, event: Event | None = None) -> Event:
        """Records an event, by default a new one, and returns it."""
        event = Event() if event is None else event
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        """Orders later work after an event, as it is already: arrays carry that between devices."""
        if not isinstance(event, Event):
            raise TypeError(f"wait_event: expected an Event, not {type(event).__name__}")

    def launch_host_func(self, callback: Callable[[Any], object], arg: Any) -> None:
        """Waits for the stream, and calls callback(arg) on the calling thread."""
        self.synchronize()
        callback(arg)

    def add_callback(self, callback: Callable[[Stream, int, Any], object], arg: Any) -> None:
        """The same for callback(stream, 0, arg)."""
        self.launch_host_func(lambda value: callback(self, 0, value), arg)

    def is_capturing(self) -> bool:
        """Whether the calling thread is within ferry.record."""
        return _core.is_recording()


Stream.null = Stream(null=True)
Stream.ptds = Stream(ptds=True)


def get_current_stream(device_id: int = -1) -> Stream:
    """The calling thread's current stream on a device, by default the current one."""
    return _choices.current.get(Device(None if device_id == -1 else device_id), Stream.null)


def checked_stream(operation: str, stream: Stream | None) -> Stream:
    """The stream that a `stream=` means."""
    if stream is not None and not isinstance(stream, Stream):
        raise TypeError(f"{operation}: expected a Stream, not {type(stream).__name__}")
    return get_current_stream() if stream is None else stream
