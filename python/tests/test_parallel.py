import gc
import threading

import ferry
import numpy as np
import pytest
from ferry import parallel


@pytest.fixture(scope="module")
def devices(pocl):
    drivers = [device for device in ferry.devices() if device.name.startswith("pocl")]
    return [ferry.Device("cpu"), drivers[0], drivers[-1]]


@pytest.fixture
def table():
    return np.random.default_rng(7).integers(-9, 9, (10, 4)).astype(np.float32)


@pytest.mark.parametrize("axis", [0, -1])
def test_split_and_gather_match_numpy(devices, table, axis):
    parts = parallel.split(table, devices, axis=axis)
    assert [part.device for part in parts] == devices
    for part, expected in zip(parts, np.array_split(table, 3, axis), strict=True):
        np.testing.assert_array_equal(part.get(), expected)
    np.testing.assert_array_equal(parallel.gather(parts, axis=axis).get(), table)
    for whole, device in zip(parallel.all_gather(parts, axis=axis), devices, strict=True):
        assert whole.device == device
        np.testing.assert_array_equal(whole.get(), table)


@pytest.mark.parametrize("combine", ["sum", "prod", "min", "max"])
def test_all_reduce_matches_numpy(devices, table, combine):
    parts = [ferry.asarray(row, device=device) for row, device in zip(table, devices, strict=False)]
    expected = getattr(np, combine)(table[:3], axis=0)
    results = parallel.all_reduce(parts, combine)
    assert [result.device for result in results] == devices
    for result in (*results, parallel.reduce(parts[::-1], combine, device="cpu")):
        np.testing.assert_array_equal(result.get(), expected)


def test_map_replicates_parameters_and_combines_each_result(devices, table):
    seen = {}

    def layer(x, y, weights, scale):
        seen[x.shape[0]] = (ferry.current_device(), x.device, weights.device, scale)
        return x * weights * scale + y, ferry.asarray(x.shape[0])

    out, rows = parallel.map(
        layer,
        devices,
        table,
        ferry.asarray(table),
        parameters=(table[0], 0.5),
        shares=(5, 3, 2),
        combine=("concat", "sum"),
    )
    np.testing.assert_array_equal(out.get(), table * table[0] * 0.5 + table)
    assert (out.device, rows.item()) == ("cpu", 10)
    assert seen == {n: (d, d, d, 0.5) for n, d in zip((5, 3, 2), devices, strict=True)}


@pytest.mark.parametrize("rows", [0, 2])
def test_map_leaves_out_devices_without_rows(devices, table, rows):
    lengths = []
    out = parallel.map(lambda x: lengths.append(len(x)) or x, devices, table[:rows])
    np.testing.assert_array_equal(out.get(), table[:rows])
    assert lengths == ([1] * rows or [0])


def test_run_calls_all_at_once(devices):
    barrier = threading.Barrier(3, timeout=60)

    def task(word):
        barrier.wait()
        return word, ferry.zeros(0).device

    assert parallel.run(task, devices, "abc") == list(zip("abc", devices, strict=True))


def test_the_first_exception_passes_on_and_keeps_no_memory(devices, table):
    def task(x):
        if x.device != "cpu":
            raise KeyError(len(x))
        return x

    used = ferry.memory_stats(devices[1]).used
    gc.disable()
    try:
        with pytest.raises(KeyError, match="3") as caught:
            parallel.map(task, devices, table, shares=(5, 3, 2))
        assert caught.traceback[-1].name == "task"
        del caught
        assert ferry.memory_stats(devices[1]).used <= used
    finally:
        gc.enable()


def test_bad_arguments(devices, table):
    with pytest.raises(TypeError, match="list of devices"):
        parallel.broadcast(table, "cpu")
    with pytest.raises(ValueError, match="empty"):
        parallel.run(print, [])
    with pytest.raises(ValueError, match="2 shares for 3"):
        parallel.split(table, devices, shares=(1, 2))
    with pytest.raises(ValueError, match="differ on axis 0"):
        parallel.map(ferry.add, devices, table, table[1:])
    with pytest.raises(TypeError, match="returned int"):
        parallel.map(len, devices, table)
    with pytest.raises(ValueError, match="'mean'"):
        parallel.all_reduce(parallel.broadcast(table, devices), "mean")
    with pytest.raises(ValueError, match=r"\(3, 4\) of part 1"):
        parallel.all_reduce(parallel.split(table, devices))
