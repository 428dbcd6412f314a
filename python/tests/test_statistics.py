"""Moments, softmax, sets and histograms."""

import ferry
import numpy as np
from agreement import A, agree, check_call, each_call

CALLS = """
a.mean(); xp.var(a, axis=0, correction=1); a.std(1); xp.isin(n, n[1, :2], invert=True)
xp.unique_all(n); xp.unique_counts(n); xp.unique_inverse(n); xp.histogram(a, 4, (0, 1))
xp.histogram(a, [0, 0.25, 1])
"""


@each_call(CALLS)
def test_calls_agree_with_numpy(call):
    check_call(call)


def test_softmax_and_its_relatives():
    a = ferry.asarray(A)
    softmax = np.exp(A) / np.exp(A).sum(0)
    agree(ferry.softmax(a, axis=0), softmax)
    agree(ferry.log_softmax(a, axis=0), np.log(softmax))
    agree(ferry.logsumexp(a, axis=1), np.log(np.exp(A).sum(1)))
