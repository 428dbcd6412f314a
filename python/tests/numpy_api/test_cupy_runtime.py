"""What ferry.cupy adds to ferry.numpy: devices, streams, events, pools and transfers."""

import importlib
import pickle
import threading
import time
import types

import ferry
import ferry.cupy as cp
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import sample

A = sample((3, 4))


@pytest.fixture
def current(device):
    with device:
        yield device


@pytest.fixture
def two_devices(pocl, monkeypatch):
    """PoCL and the host stand in for two GPUs."""
    monkeypatch.setattr(cp.cuda.device, "_gpus", lambda forced: [ferry.Device("cpu"), pocl])


def test_it_has_all_of_ferry_numpy():
    assert {name for name in vars(fnp) if not name.startswith("_")} <= set(vars(cp))
    for name in ("linalg", "fft", "random", "testing", "cuda.stream", "lib.stride_tricks"):
        module = importlib.import_module(f"ferry.cupy.{name}")
        assert module is eval(f"cp.{name}")
    assert cp.linalg.norm is fnp.linalg.norm and cp.random.default_rng is fnp.random.default_rng


def test_without_a_gpu_device_0_is_the_default_device(monkeypatch):
    monkeypatch.setattr(cp.cuda.device, "_gpus", lambda forced: [])
    assert cp.is_available() and cp.cuda.runtime.getDeviceCount() == 1
    assert cp.cuda.Device(0) == ferry.default_device() == cp.ones(1).device
    assert cp.ones(1).device.id == int(cp.cuda.Device()) == cp.cuda.runtime.getDevice() == 0
    for number in (1, -1):
        with pytest.raises(cp.cuda.runtime.CUDARuntimeError, match=f"no device {number}; 0 is cpu"):
            cp.cuda.Device(number).use()


def test_the_numbers_are_those_of_gpu_n(monkeypatch):
    listed = [
        types.SimpleNamespace(properties=types.SimpleNamespace(selectors=selectors))
        for selectors in ("cpu", "xpu:0 gpu:1 opencl:1", "opencl:0", "cuda:0 nvcuda:0 gpu:0")
    ]
    monkeypatch.setattr(ferry._devices, "devices", lambda: listed)
    assert cp.cuda.device._gpus.__wrapped__(False) == [listed[3], listed[1]]


def test_choosing_among_devices(two_devices, pocl):
    first = cp.arange(3)
    with cp.cuda.Device(np.int64(1)) as chosen:
        second = cp.asarray(first)
        assert chosen == second.device == pocl and cp.cuda.runtime.getDevice() == 1
        assert cp.asarray(second) is second and cp.array(first).device.id == 1
        with first.device:
            assert cp.ones(1).device.id == 0
        with pytest.raises(ValueError, match="copy=False"):
            cp.asarray(first, copy=False)
        cp.cuda.runtime.setDevice(0)
        assert cp.ones(1).device.id == 0
    assert second.tolist() == [0, 1, 2] and cp.cuda.Device().id == 0
    assert pickle.loads(pickle.dumps(second.device)).id == 1


def test_what_a_device_says_of_itself(current):
    device = cp.cuda.Device()
    free, total = device.mem_info
    assert 0 < free <= total == cp.cuda.runtime.memGetInfo()[1]
    properties = cp.cuda.runtime.getDeviceProperties(device)
    assert properties["name"].decode() == current.properties.name
    assert device.attributes["MultiProcessorCount"] == current.properties.compute_units
    assert device.compute_capability == "00"


def test_get_and_set(current):
    x = cp.empty((3, 4))
    x.set(A)
    assert x.get().flags.c_contiguous and not np.shares_memory(cp.asnumpy(x), x.get())
    host = cp.asnumpy(x, order="F")
    assert host.flags.f_contiguous and host.tolist() == A.tolist()
    assert x.T.get(order="A").flags.f_contiguous and x.get(order="A").flags.c_contiguous
    pinned = np.frombuffer(cp.cuda.alloc_pinned_memory(A.nbytes)).reshape(3, 4)
    for out in (np.empty((3, 4)), np.empty((4, 3)).T, pinned):
        assert cp.asnumpy(-x, cp.cuda.Stream(), out=out, blocking=False) is out
        assert out.tolist() == (-A).tolist()
    assert cp.asnumpy(A) is A and cp.asnumpy([1, 2]).tolist() == [1, 2]
    assert cp.fromDlpack(x.toDlpack()).tolist() == A.tolist()
    for error, call in [
        (TypeError, lambda: x.set(A.astype("f4"))),
        (TypeError, lambda: x.set(x)),
        (ValueError, lambda: x.get(out=np.empty(12))),
        (ValueError, lambda: x.get(order="Z")),
        (TypeError, lambda: x.get(stream=0)),
    ]:
        with pytest.raises(error):
            call()


def test_fused_functions_serve_both_kinds_of_array(current):
    def formula(x, y):
        return cp.get_array_module(x, y).sum((x - y) ** 2, axis=1)

    for fused in (cp.fuse(formula), cp.fuse()(formula), cp.fuse(kernel_name="f")(formula)):
        on_host, on_device = fused(A, 1), fused(cp.asarray(A), 1)
        assert (type(on_host), type(on_device)) == (np.ndarray, cp.ndarray)
        cp.testing.assert_allclose(on_device, on_host)


def test_memoize(pocl):
    once, each = (cp.memoize(flag)(lambda key: object()) for flag in (False, True))
    kept = once(1), each(1)
    assert (once(1), each(1)) == kept and once(2) is not kept[0]
    with pocl:
        assert once(1) is kept[0] and each(1) is not kept[1]
    cp.clear_memo()
    assert once(1) is not kept[0]


@pytest.mark.parametrize(
    "wait",
    [
        lambda stream: stream.synchronize(),
        lambda stream: stream.record().synchronize(),
        lambda stream: cp.cuda.Stream.null.synchronize(),
        lambda stream: cp.cuda.runtime.deviceSynchronize(),
        lambda stream: stream.launch_host_func(id, None),
        lambda stream: next(filter(None, (stream.done for _ in range(10**7)))),
    ],
)
def test_waiting_covers_pending_values(current, wait):
    with cp.cuda.Stream(non_blocking=True) as stream:
        y = cp.asarray(np.ones(100_000)) * 2
    assert not ferry.is_ready(y)
    wait(stream)
    assert ferry.is_ready(y) and stream.done


def test_events_time_the_work_between_them(current):
    x, events = cp.asarray(np.ones(1_000_000)), [cp.cuda.Event() for _ in range(3)]
    assert events[0].done
    before = x + 1
    began = time.perf_counter()
    events[0].record()
    launches = current.counters.launches
    between = x * 3
    events[1].record()
    assert current.counters.launches == launches + 1
    time.sleep(0.02)
    events[2].record()
    events[2].synchronize()
    took = 1000 * (time.perf_counter() - began)
    assert all(event.done for event in events) and ferry.is_ready(before) & ferry.is_ready(between)
    first, second = map(cp.cuda.get_elapsed_time, events, events[1:])
    assert first > 0 and second > 0 and first + second <= took
    assert cp.cuda.get_elapsed_time(events[2], events[0]) == pytest.approx(-first - second)


def test_events_that_cannot_be_compared(pocl):
    recorded = cp.cuda.Stream.null.record()
    with pocl:
        elsewhere = cp.cuda.Stream()
    for other, cause in [
        (cp.cuda.Event(), "not been recorded"),
        (cp.cuda.Stream.null.record(cp.cuda.Event(disable_timing=True)), "disable_timing"),
        (elsewhere.record(), "cpu and pocl"),
    ]:
        with pytest.raises(RuntimeError, match=cause):
            cp.cuda.get_elapsed_time(recorded, other)


def test_each_thread_and_device_has_a_current_stream(pocl):
    seen = []
    with cp.cuda.Stream() as outer:
        with cp.cuda.Stream(null=True):
            assert cp.cuda.get_current_stream() == cp.cuda.Stream.null != outer
        thread = threading.Thread(target=lambda: seen.append(cp.cuda.get_current_stream()))
        thread.start(), thread.join()
        with pocl:
            seen.append(cp.cuda.get_current_stream())
        assert cp.cuda.get_current_stream() is outer
        outer.add_callback(lambda *given: seen.append(given), 7)
    assert seen == [cp.cuda.get_current_stream(), cp.cuda.Stream.null, (outer, 0, 7)]


def test_the_pool_follows_the_arrays(current):
    pool = cp.get_default_memory_pool()
    pool.free_all_blocks()
    used, total = pool.used_bytes(), pool.total_bytes()
    x = cp.ones(1 << 17)
    assert pool.used_bytes() == used + x.nbytes
    del x
    assert pool.used_bytes() == used and pool.free_bytes() >= 1 << 20
    pool.free_all_blocks()
    assert pool.total_bytes() == total
    try:
        cp.cuda.set_allocator(None)
        cp.asarray(np.ones(1 << 17))
        assert pool.total_bytes() == total
        pool.set_limit(size=total + (1 << 20))
        assert pool.get_limit() == total + (1 << 20)
        with pytest.raises(cp.cuda.memory.OutOfMemoryError):
            cp.asarray(np.ones(1 << 18))
    finally:
        pool.set_limit(fraction=0)
        cp.cuda.set_allocator(cp.cuda.MemoryPool().malloc)
    for options in ({}, {"size": 1, "fraction": 0.5}, {"fraction": 2}, {"size": -1}):
        with pytest.raises(ValueError):
            pool.set_limit(**options)
    with pytest.raises(NotImplementedError):
        cp.cuda.set_allocator(bytearray)


def test_assertions(current):
    x = cp.asarray(A)
    cp.testing.assert_array_list_equal([x, x[0]], [A, A[0]])
    fnp.testing.assert_equal({"x": x, "corner": x[0, 0]}, {"x": A, "corner": A[0, 0]})
    for call in (
        lambda: cp.testing.assert_allclose(x, desired=x + 1e-3),
        lambda: cp.testing.assert_array_less(x, A),
        lambda: cp.testing.assert_array_list_equal([x], [A, A]),
        lambda: fnp.testing.assert_equal([x], [A + 1]),
    ):
        fnp.testing.assert_raises(AssertionError, call)
