"""Totals, extremes and moments, beside NumPy."""

import ferry
import numpy as np
import pytest
from conformance import TYPES, agrees, check, refuses, sample

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
CPU = ferry.Device("cpu")
PLAIN = ["sum", "prod", "min", "max", "argmin", "argmax", "any", "all", "mean", "var", "std"]
PLAIN += ["count_nonzero", "ptp"]


@pytest.mark.parametrize("name", PLAIN)
def test_every_type_and_axis(name):
    for dtype in TYPES:
        x = sample((2, 3), dtype)
        for axis in (None, 0, -1, (1, 0), (), 2, (0, 0)):
            check(f"xp.{name}(x, axis=axis)", CPU, x=x, axis=axis)
        check(f"xp.{name}(x, axis=1, keepdims=True)", CPU, x=x)


@pytest.mark.parametrize("name", PLAIN)
def test_edges(name):
    for x in (np.zeros((0, 3)), np.array(2.5), np.array([1, np.nan, -np.inf, np.nan])):
        for axis in (None, 0, 1):
            check(f"xp.{name}(x, axis=axis)", CPU, x=x, axis=axis)
    agrees(f"xp.{name}([[1, 0], [3, 4]], 0)", CPU)


@pytest.mark.parametrize(
    "call",
    [
        "x.sum(1, 'f4', initial=3, where=m)",
        "i.sum(dtype='i1', initial=120)",
        "i.sum(0, out=o)",
        "x.prod(0, where=m[0], initial=2, keepdims=True)",
        "x.max(0, o, initial=0.5, where=m)",
        "x[:0].min(0, initial=4)",
        "z.max(0), z.argmin(), z.min(initial=-9), z.max(1, keepdims=True)",
        "m.any(0, where=~m), m.all(where=m)",
        "x.mean(1, where=m), i.mean(dtype='i8'), i.mean(0, 'f4'), i.mean(0, out=o)",
        "x.var(1, ddof=1, where=m), z.std(0, where=m), x.var(0, ddof=3), z.var(dtype='c16')",
        "xp.std(x, 0, mean=x.mean(0, keepdims=True), correction=1), i.var(dtype='f4')",
        "xp.where(m, x, 0), xp.where(x, 1, 2.5), xp.where(m, i, x.astype('f4')), xp.where(m)",
        "xp.argwhere(m), xp.flatnonzero(m), xp.argwhere(x.sum()), m.nonzero()",
    ],
)
def test_options(call, device):
    x, i, z = sample((3, 4)), sample((3, 4), "i4"), sample((3, 4), "c16").round()
    agrees(call, device, x=x, i=i, z=z, m=sample((3, 4), "?", 2), o=np.zeros(4))


@pytest.mark.parametrize(
    "call",
    [
        "x.max(where=x > 0)",
        "x.sum(where=x)",
        "x.sum(0, out=x)",
        "x.argmax(0, out=x[0])",
        "xp.var(x, ddof=1, correction=1)",
        "xp.where(x > 0, x)",
    ],
)
def test_refusals(call):
    refuses(call, CPU, x=sample((3, 4)))
