"""Small jobs on the host reuse earlier programs, which must fit them in every respect."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import ferry
import numpy as np
import pytest

# Neighbours have as many instructions and operands, and differ in one thing.
FORMULAS = [
    lambda x, y, c: x * y + c,
    lambda x, y, c: x * c + y,
    lambda x, y, c: x * y - c,
    lambda x, y, c: (x * y + c).sum(0),
    lambda x, y, c: (x * y + c).max(0),
    lambda x, y, c: x - (y * c).sum(1, keepdims=True),
    lambda x, y, c: x - (y * c).max(1, keepdims=True),
]
VIEWS = [
    lambda x, rows, columns: x[: rows * columns].reshape(rows, columns),
    lambda x, rows, columns: x[3 : rows * columns + 3].reshape(rows, columns),
    lambda x, rows, columns: x[: rows * columns].reshape(columns, rows).T,
    lambda x, rows, columns: x[: rows * (columns + 1)].reshape(rows, -1)[:, 1:],
    lambda x, rows, columns: x[: 2 * rows * columns].reshape(rows, -1)[::-1, ::2],
    lambda x, rows, columns: x[:columns].reshape(1, columns),
]


def check_in_some_order(shape, seed):
    random = np.random.default_rng(seed)
    cases = list(itertools.product(FORMULAS, VIEWS, ["f4", "i8"])) * 2
    for index in random.permutation(len(cases)):
        formula, view, dtype = cases[index]
        x, y = random.integers(-9, 9, (2, 2 * shape[0] * shape[1])).astype(dtype)
        for c in (2, 3):
            given = [ferry.asarray(each, device="cpu") for each in (x, y)]
            result = formula(VIEWS[0](given[0], *shape), view(given[1], *shape), c)
            expected = formula(VIEWS[0](x, *shape), view(y, *shape), c)
            np.testing.assert_array_equal(ferry.to_numpy(result), expected)


@pytest.mark.parametrize("shape", [(1, 1100), (6, 50), (50, 6), (40, 100)])
def test_jobs_that_are_nearly_alike(shape):
    check_in_some_order(shape, 0)


def test_threads_that_want_one_program():
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(check_in_some_order, [(6, 50)] * 3, range(3)))
