"""Devices, settings, memory, timing and threads."""

import contextlib
import gc
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import ferry
import pytest


def test_the_current_device_places_new_arrays(pocl):
    assert ferry.devices()[0] == "cpu" and pocl in ferry.devices()
    assert (pocl.properties.backend, pocl.properties.is_gpu) == ("opencl", False)
    with pocl:
        x = ferry.zeros(2)
        assert x.device == ferry.current_device() == pocl != ferry.default_device()
        assert (ferry.zeros(2, device="cpu") + 1).device == "cpu"
    assert ferry.zeros(2).device == x.cpu().device == "cpu"
    with pytest.raises(ferry.DeviceError, match=r"pocl:0.*cpu"):
        x + x.cpu()
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(lambda: pocl.use() and ferry.ones(1).device).result() == pocl
    assert ferry.current_device() == "cpu"
    with pytest.raises(ferry.DeviceError, match="gpu:99"):
        ferry.Device(99)


def test_forcing_the_cpu(pocl):
    ferry.set_force_cpu(True)
    try:
        assert ferry.is_cpu_forced() and ferry.devices() == ["cpu"]
        assert (ferry.cuda.is_available(), ferry.cuda.device_count()) == (False, 0)
        with pytest.raises(ferry.DeviceError, match="forced"):
            ferry.zeros(1, device="pocl")
    finally:
        ferry.set_force_cpu(False)


def test_configuring_a_fresh_process_that_has_no_numpy(tmp_path):
    program = f"""
import sys
sys.modules["numpy"] = None
import ferry
ferry.configure(fusion=False, force_cpu=True, cache_directory={str(tmp_path)!r}, cache_limit=123,
                deterministic=True, compile="never")
assert ferry.is_cpu_forced() and ferry.is_deterministic()
info = ferry.kernel_cache_info()
assert info.directory.startswith({str(tmp_path)!r}) and info.limit == 123
x = ferry.asarray([1, 2]) + 1
assert ferry.is_ready(x) and x.tolist() == [2, 3]
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.usefixtures("no_garbage")
def test_memory(device):
    ferry.empty_cache(device)
    before = ferry.memory_stats(device).used
    x = ferry.empty(1 << 20, dtype="uint8", device=device)
    ferry.eval(x)
    assert ferry.memory_stats(device).used == before + (1 << 20)
    del x
    cached = ferry.memory_stats(device)
    ferry.empty_cache(device)
    assert cached.used == before and ferry.memory_stats(device).reserved < cached.reserved
    assert ferry.memory_summary(device)
    ferry.set_memory_limit(before + 1000, device)
    try:
        with pytest.raises(MemoryError):
            ferry.eval(ferry.empty(1 << 20, device=device))
    finally:
        ferry.set_memory_limit(None, device)


def test_an_expression_is_one_launch_that_is_logged(device):
    x = ferry.asarray([1.0, 2.0], device=device)
    y = x * 2 + x
    ferry.prepare(y)
    assert not ferry.is_ready(y) and ferry.generated_source(y)
    launches, levels = device.counters.launches, []
    ferry.set_log_callback(lambda level, message: levels.append(level), "debug")
    ferry.eval(y)
    ferry.set_log_callback(None)
    ferry.synchronize(device)
    assert ferry.is_ready(y) and device.counters.launches == launches + 1
    assert "debug" in levels


@pytest.fixture
def x(device):
    """An array on a device where nothing is pending, not even the garbage of other tests."""
    gc.collect()
    stored = ferry.arange(1000.0, device=device)
    device.synchronize()
    return stored


@contextlib.contextmanager
def computing(device, size):
    before = device.counters.computed_bytes
    yield
    assert device.counters.computed_bytes - before == size


def test_synchronize_computes_what_is_held_and_nothing_else(device, x):
    with computing(device, 2 * x.nbytes):
        held = [x * 2 + 1, (x * 2).reshape(10, -1).T]
        _ = (x * 3).shape
        ferry.synchronize(device)
    assert all(map(ferry.is_ready, held))
    with computing(device, 0):
        ferry.synchronize(device)
        assert (held[0][3].item(), held[1][1, 0].item()) == (7, 2)


def test_synchronize_takes_the_arrays_of_every_thread_but_of_one_device(pocl):
    with ThreadPoolExecutor(1) as thread:
        here, there = thread.map(lambda where: ferry.arange(9.0, device=where), ["cpu", pocl])
    ferry.synchronize()
    assert ferry.is_ready(here) and not ferry.is_ready(there)


def test_synchronize_leaves_huge_values_pending(device, x):
    endless = ferry.arange(10**13, device=device)
    line = ferry.arange(4200.0, device=device)
    distances = abs(line[:, None] - line)
    longest = distances.max()
    device.synchronize()
    assert not ferry.is_ready(endless) and not ferry.is_ready(distances)
    assert longest.item() == 4199


def test_threads_may_synchronize_while_others_compute_and_write():
    def work(start):
        total = ferry.full(20000, start)
        for _ in range(200):
            before = total + 1
            total += 1
            ferry.synchronize()
            assert (before == total).all()
        return total[-1].item()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, range(4))) == [200, 201, 202, 203]


def test_a_timer_has_the_work_between_its_ends(device, x):
    earlier = x * 2
    with computing(device, 0):
        timer = ferry.Timer(device)
    with computing(device, x.nbytes):
        first = x + 1
        assert timer.seconds > 0
    with computing(device, 0):
        later = first + 1
        assert timer.seconds == timer.seconds
    with computing(device, x.nbytes), timer:
        second = first + 2
    assert timer.seconds > 0 and ferry.is_ready(second)
    assert not ferry.is_ready(earlier) and not ferry.is_ready(later)


def test_a_timer_has_an_earlier_array_that_is_evaluated_under_it(device, x):
    earlier = x * 2
    with ferry.Timer(device), computing(device, x.nbytes):
        ferry.eval(earlier)


def test_an_exception_leaves_a_timers_work_undone(device, x):
    with computing(device, 0), pytest.raises(KeyError), ferry.Timer(device):
        y = x * 2
        raise KeyError
    assert not ferry.is_ready(y)


def test_sharing_with_numpy_evaluates_no_other_array():
    x, y = ferry.arange(3), ferry.arange(4)
    assert x.__array__().tolist() == [0, 1, 2] and not ferry.is_ready(y)


@pytest.mark.parametrize(
    "work",
    [
        *(ferry.eval, ferry.sum, ferry.Array.tobytes, lambda x: x @ x),
        *(lambda x: ferry.eval(x[0][:3].T), lambda x: x[0].sum(), lambda x: x[0].tolist()),
    ],
)
def test_large_work_lets_other_threads_run(work):
    """With switching off, the other thread can run only where the extension lets go of the GIL."""
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    # A row is computed alone, so briefly that the other thread needs many chances to wake in time.
    values = ferry.random.random((512, 512))
    pending = [ferry.sin(values) for _ in range(20_000)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        while pending and not ran:
            work(pending.pop())
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()
