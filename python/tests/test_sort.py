"""Sorting."""

import ferry
import numpy as np
from agreement import A, agree, check_call, each_call

CALLS = """
xp.argsort(n, axis=0, stable=True); xp.sort(a, axis=0); xp.sort(n); n.argsort(stable=True)
"""


@each_call(CALLS)
def test_calls_agree_with_numpy(call):
    check_call(call)


def test_top_k():
    agree(ferry.top_k(ferry.asarray(A), 2), (np.sort(A)[:, :1:-1], np.argsort(A)[:, :1:-1]))
