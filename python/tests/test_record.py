"""Recording a step and replaying it."""

import gc
import os
import signal
import sys
import threading

import ferry
import numpy as np
import pytest


def bits(x):
    return np.asarray(x.to("cpu")).tobytes()


def advance(x, v, generator):
    v += 0.5 * generator.normal(x.shape, dtype=ferry.float32)
    x[1:] = x[:-1] + v[1:]
    x[0] = v[2]
    return x.sum()


@pytest.mark.parametrize("side", [6, 20, 70, 200])
def test_a_stencil_with_gaps_between_its_rows_is_replayed(side):
    def relax(u):
        u[1:-1, 1:-1] = u[:-2, 1:-1] + u[2:, 1:-1] - u[1:-1, :-2] * u[1:-1, 2:]

    expected = np.random.default_rng(side).integers(0, 9, (side, side), dtype=np.int32)
    u = ferry.asarray(expected, copy=True)
    with ferry.record() as step:
        relax(u)
    step.replay(2)
    relax(expected)
    relax(expected)
    assert bits(u) == expected.tobytes()


def test_replays_equal_plain_runs():
    start = np.arange(8, dtype=np.float32)
    worlds = [
        (ferry.asarray(start, copy=True), ferry.zeros(8), ferry.random.Generator(3))
        for _ in range(2)
    ]
    with ferry.record() as step:
        assert ferry.is_recording()
        total = advance(*worlds[0])
    assert not ferry.is_recording()
    assert bits(worlds[0][0]) == start.tobytes()
    with pytest.raises(ValueError, match="until that is replayed"):
        float(total)
    totals, expected = [], []
    for count in (1, 3, 2):
        step.replay(count)
        totals.append(total + 0)
        expected.append([advance(*worlds[1]) for _ in range(count)][-1])
        assert bits(worlds[0][0]) == bits(worlds[1][0])
        for x, _, _ in worlds:
            x[...] = x[::-1]
    assert list(map(bits, totals)) == list(map(bits, expected))


def test_single_elements_from_before_are_read_and_written_afresh():
    numbers = ferry.asarray([1, 10])
    numbers.tolist()
    total, rise = numbers[0] * 0, numbers[1]
    with ferry.record() as step:
        total += rise + numbers[0]
    step.replay(2)
    rise *= 10
    numbers[0] = 5
    step.replay()
    assert int(total) == 22 + 105
    place = numbers[0] - 5
    with pytest.raises(ValueError, match="must wait for data"), ferry.record():
        int(place)


def test_lists_of_indices_and_plain_counts_need_no_wait():
    x = ferry.asarray([1.0, 2.0, 3.0])
    with ferry.record() as step:
        x[[0, 2]] = x[[-1, 1]] + ferry.repeat(x, 2)[1:3]
    step.replay(2)
    assert x.tolist() == [8, 2, 4]
    with pytest.raises(ValueError, match="index check"), ferry.record():
        indices = ferry.asarray([0, 1])
        indices += 5
        x[indices]


def test_data_from_the_host_is_copied():
    x = ferry.zeros(3)
    data = np.arange(6, dtype=np.float64)
    with ferry.record() as step:
        x += ferry.asarray(data[::-2], dtype=ferry.float32)
        x += ferry.asarray([10, 20, 30], dtype=ferry.float32)
    data[:] = -1
    del data
    step.replay(2)
    assert x.tolist() == [30, 46, 62]


@pytest.mark.parametrize(
    "wait", [float, bool, str, np.asarray, ferry.Array.tolist, lambda x: x + (x > 0 and 1)]
)
def test_a_wait_fails_the_recording_even_if_caught(wait):
    x = ferry.asarray(2.0)
    with pytest.raises(ValueError, match=r"record_end.*must wait for data"), ferry.record() as step:
        x += x
        with pytest.raises((ValueError, BufferError), match="must wait for data"):
            wait(x)
    with pytest.raises(ValueError, match="recording failed"):
        step.replay()
    assert float(x) == 2


def test_an_exception_abandons_the_recording():
    x = ferry.ones(3)
    with pytest.raises(KeyError), ferry.record() as step:
        x += x
        raise KeyError
    assert not ferry.is_recording()
    assert x.tolist() == [1, 1, 1]
    with pytest.raises(ValueError, match="nothing has been recorded"):
        step.replay()


def test_closing_frees_the_memory_and_leaves_the_results():
    gc.collect()
    used = ferry.memory_stats().used
    with ferry.record() as step:
        y = ferry.ones(5000)
        y += y
    step.replay()
    step.close()
    assert y.tolist() == [2] * 5000
    del y
    assert ferry.memory_stats().used == used


@pytest.mark.skipif(sys.platform == "win32", reason="it sends itself a signal")
def test_ctrl_c_stops_a_replay_between_steps(ctrl_c_raises):
    x, y = ferry.zeros(3, dtype=ferry.int64), ferry.zeros(3, dtype=ferry.int64)
    with ferry.record() as step:
        x += 1
        y += 1
    step.replay()
    alarm = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        alarm.start()
        step.replay(2**62)
    alarm.join()
    assert x.tolist() == y.tolist() != [0, 0, 0]
