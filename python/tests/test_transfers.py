"""Pinned and unified memory, and reads and writes that do not wait."""

import gc
import weakref

import ferry
import numpy as np
import pytest


def copied_bytes(device):
    counters = ferry.Device(device).counters
    return counters.uploaded_bytes + counters.downloaded_bytes


def test_a_pipeline_gives_each_batch_its_result(device):
    batches = ferry.empty_pinned((6, 50, 100), dtype="int32", device=device)
    results = ferry.empty_pinned((6, 50, 100), dtype="int32", device=device)
    batches[...] = np.random.default_rng(1).integers(-999, 999, batches.shape)
    inputs = [ferry.empty((50, 100), dtype="int32", device=device) for _ in range(2)]
    reads = []
    for i in range(6):
        ferry.write_async(inputs[i % 2], batches[i])
        reads.append(ferry.read_async(inputs[i % 2] * 3, results[i]))
    for i, read in enumerate(reads):
        read.wait()
        assert read.done()
        assert (results[i] == batches[i] * 3).all()


@pytest.mark.parametrize("shape", [(), (0, 3), (5,)])
def test_any_shape_and_any_memory_will_do(device, shape):
    for host in (np.empty(shape, np.float32), ferry.empty_pinned(shape, device=device)):
        host[...] = 7
        x = ferry.zeros(shape, device=device)
        before = x + 1
        ferry.write_async(x, host).wait()
        ferry.read_async(x + before, host).wait()
        assert host.shape == shape
        assert (host == 8).all()


def test_the_arrays_may_go_first(device):
    source = ferry.empty_pinned(1 << 20, device=device)
    source[...] = 2
    x = ferry.empty(1 << 20, device=device)
    ferry.write_async(x, source)
    read = ferry.read_async(x + x, source)
    del source
    gc.collect()
    assert (ferry.to_numpy(x) == 2).all()
    read.wait()


def test_unsuitable_arrays_are_refused(device):
    x = ferry.zeros((2, 2), device=device)
    with pytest.raises(TypeError, match="float32 and float64"):
        ferry.read_async(x, np.empty((2, 2)))
    with pytest.raises(TypeError, match="NumPy array"):
        ferry.write_async(x, x)
    with pytest.raises(ValueError, match="shapes"):
        ferry.write_async(x, np.empty(4, np.float32))
    with pytest.raises(ValueError, match="contiguous"):
        ferry.write_async(x, np.empty((2, 2), np.float32).T)
    with pytest.raises(ValueError, match="read-only"):
        ferry.read_async(x, np.frombuffer(bytes(16), np.float32).reshape(2, 2))
    with pytest.raises(ValueError, match="cannot be recorded"), ferry.record(device):
        ferry.write_async(x, np.empty((2, 2), np.float32))
    with pytest.raises(MemoryError, match="host's memory"):
        ferry.empty_pinned(1 << 50, device=device)


@pytest.mark.parametrize("is_unified", [True, False])
def test_a_processors_driver_works_on_numpys_memory(pocl, is_unified):
    values = ferry.empty_unified(1001, device=pocl) if is_unified else np.empty(1001, np.float32)
    values[...] = np.arange(1001)
    before = copied_bytes(pocl)
    whole = ferry.asarray(values[1:], device=pocl, copy=False)
    part = ferry.asarray(values[:0:-2], device=pocl, copy=False)
    assert part.device == pocl
    whole += whole
    part[...] = 0
    ferry.synchronize(pocl)
    assert values.tolist() == [2 * i * (i % 2) for i in range(1001)]
    assert copied_bytes(pocl) == before
    owner = weakref.ref(values)
    del values, whole
    assert not ferry.to_numpy(part).any()
    del part
    assert owner() is None
