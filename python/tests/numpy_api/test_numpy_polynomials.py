"""Polynomials, beside NumPy's."""

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import agrees, refuses, sample

CPU = ferry.Device("cpu")


@pytest.mark.parametrize(
    "call",
    [
        "xp.polyval(p, q), xp.polyval(p, 2), xp.polyval(p[:0], q), xp.polyval([1, 2], q[:, None])",
        "xp.polyadd(p, q), xp.polysub(q, p), xp.polymul(p, q), xp.polymul([0, 0, 2], p)",
        "xp.polydiv(p, q), xp.polydiv(q, p), xp.polydiv(xp.polymul(p, q), q)[0]",
        "xp.polyder(p), xp.polyder(p, 9), xp.polyint(p), xp.polyint(p, 2, [1, 2])",
        "xp.poly(q), xp.poly([1j, 2, -1j]), xp.poly(p[:4].reshape(2, 2))",
        "xp.sort(abs(xp.roots(p))), xp.roots([0, 1, -2, 0]), xp.roots([3, 0]), xp.roots([0])",
        "[r.c for r in (P(p) + P(q), 2 - P(p), P(p) * P(q), 2 * P(p), P(q) ** 2, P(p)(P(q)))]",
        "[r.c for r in (P(p) / 2, *(P(p) / P(q)), P(p).deriv(), P(p).integ(), P(q, True), P(0))]",
        "P(p)(q), P(p)[1], P(p)[9], P(p).order, str(P(q, variable='z'))",
        "bool(P(p) == P(p)), bool(P(p) == P(q)), bool(P(p) != P(-p))",
        "S.polyval(q, p), S.polyval(q, p[:4].reshape(2, 2)), S.polyval(2, p), S.polyvander(q, 3)",
        "S.polycompanion(p), S.polycompanion(q[:2]), S.polyvalfromroots(q, p)",
        "U.trimseq(xp.polymul(p, [1, 0])), U.trimcoef(p, 2), U.as_series([p, q[0], [1, 0]])",
    ],
)
def test_algebra(call):
    for short, name in (
        ("P(", "poly1d("),
        ("S.", "polynomial.polynomial."),
        ("U.", "polynomial.polyutils."),
    ):
        call = call.replace(short, "xp." + name)
    for dtype in "ifD":
        agrees(call, CPU, p=sample(5, dtype), q=sample(3, dtype, 4))


@pytest.mark.parametrize("options", ["", "full=True", "w=w", "cov=True", "w=w, cov='unscaled'"])
def test_fits(options):
    for y in sample(12, "i", 1), sample((12, 2), "d", 1):
        call = f"xp.polyfit(x, y, 3, {options})" + ("[:4]" if "full" in options else "")
        agrees(call, CPU, x=sample(12), y=y, w=abs(sample(12, seed=2)))


def test_runs_on_the_device(device):
    agrees("xp.polyval(xp.polyfit(x, x * x + 1, 2), x)", device, x=sample(9))


def test_a_poor_fit_warns():
    with pytest.warns(np.exceptions.RankWarning):
        fnp.polyfit([1, 2], [3, 4], 3)


@pytest.mark.parametrize(
    "call",
    [
        "polyfit(v, v, -1)",
        "polyfit(v, v[1:], 1)",
        "polyfit(v, v, 1, w=v[1:])",
        "polyfit(v, v, 3, cov=True)",
        "poly(v[None])",
        "roots(v[None])",
        "poly1d(v[None])",
        "poly1d(v) ** -1",
        "polyder(v, -1)",
        "polyint(v, 3, [1, 2])",
        "polynomial.polynomial.polycompanion(v[:1])",
        "polynomial.polynomial.polyvander(v, 1.5)",
    ],
)
def test_bad_input(call):
    refuses("xp." + call, CPU, v=np.arange(4.0))
