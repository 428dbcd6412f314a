"""Ctrl-C in a long call."""

import _thread
import contextlib
import signal
import threading

import ferry
import pytest

ENDLESS = 2**62 - 1  # 122 products


pytestmark = pytest.mark.usefixtures("ctrl_c_raises")


@contextlib.contextmanager
def ctrl_c_after_a_launch(device):
    launches, ended = device.counters.launches, threading.Event()

    def press():
        while device.counters.launches == launches and not ended.wait(0.001):
            pass
        _thread.interrupt_main()

    thread = threading.Thread(target=press)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def identity(device):
    """A matrix whose products keep the device busy, and the launches that each takes."""
    x = ferry.eye(int(1000 * device.properties.compute_units ** (1 / 3)), device=device)
    ferry.eval(x)
    launches = device.counters.launches
    ferry.eval(x @ x)
    ferry.synchronize(device)
    return x, device.counters.launches - launches


@pytest.mark.parametrize("in_parallel", [False, True])
@pytest.mark.usefixtures("no_garbage")
def test_a_long_call_stops_with_nothing_damaged(device, in_parallel):
    x, each = identity(device)
    pending = x * 2
    launches, used = device.counters.launches, ferry.memory_stats(device).used

    def work():
        return ferry.linalg.matrix_power(x, ENDLESS)[0, 0].item()

    with pytest.raises(KeyboardInterrupt), ctrl_c_after_a_launch(device):
        ferry.parallel.run(work, [device]) if in_parallel else work()
    assert device.counters.launches - launches < 100 * each
    assert ferry.memory_stats(device).used == used
    assert (x.sum().item(), pending.sum().item()) == (len(x), 2 * len(x))


def test_handlers_run_within_the_call_and_may_use_ferry():
    cpu, kept = ferry.Device("cpu"), []
    x, each = identity(cpu)
    launches = cpu.counters.launches

    def carry_on(number, frame):
        kept.append(x[0, :2] + 1)
        signal.signal(signal.SIGINT, give_up)
        threading.Timer(0.01, _thread.interrupt_main).start()

    def give_up(number, frame):
        raise TimeoutError

    signal.signal(signal.SIGINT, carry_on)
    with pytest.raises(TimeoutError), ctrl_c_after_a_launch(cpu):
        ferry.linalg.matrix_power(x, ENDLESS)
    assert cpu.counters.launches - launches < 100 * each and kept[0].tolist() == [2, 1]
