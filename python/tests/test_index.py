"""Reading, writing and finding elements by position."""

import ferry
import numpy as np
import pytest
from agreement import check_call, each_call

CALLS = """
xp.take(a, n[0] + 3, axis=1, mode="wrap"); xp.take(a, n[0] + 2, axis=1, mode="clip")
xp.take_along_axis(a, n, axis=1); xp.nonzero(n); xp.flatnonzero(n)
xp.searchsorted(n[0], n, side="right", sorter=xp.argsort(n[0])); a[::-10**30]; a[-10**30:10**30]
a[:-10**30]; a[[]]
"""


@each_call(CALLS)
def test_calls_agree_with_numpy(call):
    check_call(call)


def test_writes_by_position():
    x = ferry.zeros((2, 3), dtype=int)
    ferry.put(x, [2], 5, axis=1)
    ferry.put_along_axis(x, [[0], [1]], 7)
    ferry.add_at(x, ([0, 0, 1], [1, 1, 0]), [1, 2, 4])
    assert x.tolist() == [[7, 3, 5], [4, 7, 5]]


def test_indices_of_a_known_range_take_no_wait(pocl):
    rng = np.random.default_rng(5)
    table = rng.normal(size=(40, 900)).astype(np.float32)
    picks = rng.integers(-40, 40, 3000)
    x = ferry.asarray(table, device=pocl)
    uploaded = ferry.asarray(picks, device=pocl)
    keys = [
        (picks, picks),
        (picks.tolist(), picks),
        (uploaded, picks),
        (uploaded[::-2, None], picks[::-2, None]),
        (ferry.asarray(picks[::3], dtype=ferry.int16, device=pocl), picks[::3]),
        (ferry.argmax(x, axis=0), table.argmax(0)),
        ((0, ferry.argsort(x[0])), (0, table[0].argsort())),
        (ferry.nonzero(x > 0), np.nonzero(table > 0)),
        ((uploaded, ferry.arange(3000, device=pocl) % 900), (picks, np.arange(3000) % 900)),
    ]
    for key, plain in keys:
        before = pocl.counters.downloads
        taken, changed = x[key], x.copy()
        changed[key] = 1
        ferry.add_at(changed, key, 1)
        assert pocl.counters.downloads == before
        expected = table.copy()
        expected[plain] = 1
        np.add.at(expected, plain, 1)
        assert np.array_equal(taken.tolist(), table[plain])
        assert np.array_equal(changed.tolist(), expected)
    uploaded[2999] = 40
    with pytest.raises(IndexError, match="position 2999"):
        x[uploaded]
