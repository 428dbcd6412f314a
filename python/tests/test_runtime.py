"""Devices, settings, memory, timing and threads."""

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
                deterministic=True)
assert ferry.is_cpu_forced() and ferry.is_deterministic()
info = ferry.kernel_cache_info()
assert info.directory.startswith({str(tmp_path)!r}) and info.limit == 123
x = ferry.asarray([1, 2]) + 1
assert ferry.is_ready(x) and x.tolist() == [2, 3]
"""
    subprocess.run([sys.executable, "-c", program], check=True)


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


def test_an_expression_is_one_launch_that_is_timed_and_logged(device):
    x = ferry.asarray([1.0, 2.0], device=device)
    y = x * 2 + x
    ferry.prepare(y)
    assert not ferry.is_ready(y) and ferry.generated_source(y)
    launches, levels = device.counters.launches, []
    ferry.set_log_callback(lambda level, message: levels.append(level), "debug")
    with ferry.Timer(device) as timer:
        ferry.eval(y)
    ferry.set_log_callback(None)
    ferry.synchronize(device)
    assert ferry.is_ready(y) and device.counters.launches == launches + 1
    assert "debug" in levels and timer.seconds > 0


@pytest.mark.parametrize("work", [ferry.eval, ferry.sum, ferry.Array.tobytes, lambda x: x @ x])
def test_large_work_lets_other_threads_run(work):
    """With switching off, the other thread can run only where the extension lets go of the GIL."""
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    pending = [ferry.sin(ferry.random.random((512, 512))) for _ in range(100)]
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
