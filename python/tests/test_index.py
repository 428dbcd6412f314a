"""Reading, writing and finding elements by position."""

import ferry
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
