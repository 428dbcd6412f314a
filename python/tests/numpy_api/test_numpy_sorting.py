"""Sorting, partitioning, searching and sets, beside NumPy."""

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, agrees, refuses, sample

CPU = ferry.Device("cpu")


def values():
    n = sample((4, 9)).round()
    n[1:, 2] = np.nan
    z = sample(36, "c16").round()
    z[[3, 8, 20]] = complex(np.nan, 1), complex(0, np.nan), complex(np.nan, np.nan)
    return {"n": n, "z": z, "i": sample((4, 9), "i4"), "b": sample((30, 2, 2), "?")}


@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_every_type(dtype):
    x, y = sample((3, 7), dtype).round(), sample(9, dtype, 1).round()
    for call in (
        "xp.sort(x), xp.sort(x, None), x.argsort(0, stable=True), x.sort(0), xp.sort_complex(y)",
        "xp.lexsort(x), xp.lexsort((x, x[::-1]), 0), xp.partition(x, [1, -2])[:, [1, -2]]",
        "xp.searchsorted(xp.sort(y), x), xp.sort(y).searchsorted(x, 'right')",
        "xp.unique(x, True, True, True), xp.unique(x, True, True, True, 1), xp.isin(x, y)",
        "xp.union1d(x, y), xp.intersect1d(x, y, False, True)",
        "xp.setdiff1d(x, y), xp.setxor1d(x, y)",
    ):
        agrees(call, CPU, x=x.astype(dtype), y=y.astype(dtype))


@pytest.mark.parametrize("axis", [0, 1, None])
def test_partitions(axis, device):
    host, ranks = sample((300, 200), "f4").round(1), [150, -1]
    x, ordered = fnp.asarray(host, device=device), np.sort(host, axis)
    along = 0 if axis is None else axis
    taken = np.take_along_axis(host, fnp.argpartition(x, ranks, axis).get(), axis)
    for result in (fnp.partition(x, ranks, axis).get(), taken):
        sides = [np.sort(side, along) for side in np.split(result, [150, 151, -1], along)]
        np.testing.assert_array_equal(np.concatenate(sides, along), ordered)


@pytest.mark.parametrize(
    "call",
    [
        "xp.lexsort((i, n))",
        "xp.unique(n, True, True, True)",
        "xp.digitize(n, xp.arange(-4.0, 5))",
    ],
)
def test_on_each_device(call, device):
    agrees(call, device, **values())


@pytest.mark.parametrize(
    "call",
    [
        "xp.argsort(z, kind='stable'), xp.lexsort(i[0]), xp.argsort(i[0, 0])",
        "i.partition(range(9)), n[0].argpartition(0)[:0], xp.partition(i[:0], 20)",
        "xp.searchsorted(i[0], 0.5, sorter=i[0].argsort()), xp.searchsorted(xp.sort(z), z)",
        "xp.digitize(n, [2, 0, 0, -1]), xp.digitize(i, [2, 0], True), xp.digitize(n, [0], True)",
        "xp.digitize(n, [np.nan, np.nan, 1]), xp.digitize(n, [0, 1, np.nan])",
        "xp.unique(n), xp.unique(n, return_counts=True, equal_nan=False), xp.unique(i[:0], True)",
        "xp.unique(b, True, True, True, 0), xp.unique(b[:0], axis=0), xp.unique(b[:, :0], axis=0)",
        "xp.unique_all(i).indices, xp.unique_counts(i).counts, xp.unique_inverse(i)",
        "xp.sort(xp.unique_values(n))",
        "xp.isin(n, [1, np.nan], invert=True), xp.isin(2, i, kind='table'), xp.isin(i, [])",
        "xp.setdiff1d([5, 1, 3], [1.0], True), xp.setxor1d(i[:0], i[:0]), xp.union1d(n, [0.5])",
        "xp.intersect1d([5, 1, 3], [3.0, 5], True, True), xp.intersect1d(n, n)",
    ],
)
def test_options(call):
    agrees(call, CPU, **values())


@pytest.mark.parametrize(
    "call",
    [
        "xp.sort(i, 2)",
        "xp.sort(i, kind='bubble')",
        "xp.sort(i, order='name')",
        "i.sort(None)",
        "xp.partition(i, 9)",
        "xp.partition(i, 0.5)",
        "xp.argpartition(i, [[1]])",
        "xp.lexsort(())",
        "xp.lexsort((i, i[0]))",
        "xp.searchsorted(i, 1)",
        "xp.searchsorted(i[0], 1, 'middle')",
        "xp.searchsorted(i[0], 1, sorter=i[0] * 0 + 9)",
        "xp.digitize(n, [0, 2, 1])",
        "xp.digitize(z, [0, 1])",
        "xp.unique(i, axis=2)",
        "xp.isin(n, i, kind='table')",
    ],
)
def test_refusals(call):
    refuses(call, CPU, **values())
