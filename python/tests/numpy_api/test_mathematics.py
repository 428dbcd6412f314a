"""The mathematical, logic and bit functions that are no ufuncs, against NumPy's."""

import math

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, agrees, check, refuses, sample

CPU = ferry.Device("cpu")
VALUES = {
    "x": sample((4, 11)),
    "t": np.cumsum(np.abs(sample(11, seed=1)) + 0.1),
    "i": sample((4, 11), "i4"),
    "u": sample((3, 5), "u1") * 25,
    "s": np.array([np.nan, np.inf, -np.inf, 1, 0]),
}


@pytest.mark.parametrize(
    "call",
    [
        *("xp.round(a)", "a.round(1)", "xp.around(a, -1)", "xp.fix(a)", "xp.angle(a, True)"),
        *("xp.clip(a, 1, 2)", "a.clip(max=1.5)", "xp.clip(a, a[0], 300)", "a.clip(a[::-1])"),
        *("xp.real(a)", "xp.imag(a)", "a.conj()", "xp.real_if_close(a)", "xp.nan_to_num(a)"),
        *("xp.sinc(a)", "xp.i0(a)", "xp.isreal(a)", "xp.iscomplex(a)", "xp.isposinf(a)"),
        *("a.cumsum()", "xp.cumprod(a, 0)", "xp.cumsum(a, -1, a.dtype)", "xp.cumsum(a[0, 0], 0)"),
        "xp.cumulative_sum(a, axis=1, include_initial=True)",
        "xp.cumulative_prod(a[0, :0], include_initial=True)",
        *("xp.diff(a, 2)", "xp.diff(a, axis=0, prepend=0, append=a)", "xp.ediff1d(a, a[0], a)"),
        *("xp.gradient(a)", "xp.trapezoid(a)", "xp.unwrap(a)", "xp.unwrap(a, period=4)"),
        *("xp.isclose(a, a[0], 0.3)", "xp.allclose(a, a)", "xp.array_equal(a, a, True)"),
        *("xp.packbits(a)", "xp.unpackbits(a)", "xp.emath.sqrt(a)", "xp.emath.arccos(a)"),
    ],
)
def test_every_type(call):
    answers = [check(call, CPU, a=sample((3, 4), dtype)) for dtype in TYPES]
    assert any(answers)


@pytest.mark.parametrize(
    "call",
    [
        "xp.round(x, 2, out=x), xp.round(2.5), xp.fix(x, x), xp.real(1j), xp.angle(-1)",
        "xp.clip(x, min=0), xp.clip(u, -1, 300), xp.clip(x, 1, -1), xp.clip(s, -1, 1, out=s)",
        "xp.clip(i, 0, 1, dtype='f4'), xp.clip(x, 0, 1, out=x, where=i > 0), xp.clip(5, 0, t)",
        "xp.nan_to_num(s), xp.nan_to_num(s, True, s[3], 5, [1, 2, 3, 4, 5])",
        "xp.nan_to_num(s, False) is s, xp.real_if_close(x + 1e-15j)",
        "xp.cumsum(i, 1, out=x), xp.cumulative_prod(t[1:], out=t, include_initial=True)",
        "xp.gradient(x, 2), xp.gradient(x, 0.5, t), xp.gradient(x, t, axis=1, edge_order=2)",
        "xp.gradient(i, 3, edge_order=2), xp.gradient(t[:2], t[2:4])",
        "xp.trapezoid(x, t), xp.trapezoid(x.T, t, axis=0), xp.trapezoid(x, i)",
        "xp.trapezoid(t, dx=3)",
        "xp.unwrap(x * 3, 4, 0), xp.unwrap(i, period=5), xp.unwrap(t[:1])",
        "xp.isclose(s[:, None], s), xp.isclose(s, s, equal_nan=True), xp.isclose(1, 2, atol=t)",
        "xp.array_equal(s, s), xp.array_equal(x, t), xp.array_equiv(x, t), xp.array_equiv(u, t)",
        "xp.array_equiv(x * 0, 0), xp.isneginf(s), xp.isposinf(s, s)",
        "xp.packbits(i > 0, 0), xp.packbits(i, 1, 'little'), xp.packbits(i[:0])",
        "xp.unpackbits(u, 0, 7), xp.unpackbits(u, 1, -3, 'little'), xp.unpackbits(u, count=130)",
        "xp.emath.log(t), xp.emath.logn(2, x), xp.emath.power(t, -2), xp.emath.power(i, 2)",
        "xp.piecewise(x, [x < -1, x > 1], [lambda v, k: v * k, 7, lambda v, k: k - v], 3)",
        "xp.piecewise(t, t > 5, [xp.sqrt])",
        "xp.vectorize(lambda a, b: a - b if a > b else max(a * b, 0.5))(x, b=t)",
        "xp.vectorize(lambda a, b: (xp.sin(a), b**a if a > 0 else 0), 'fi', excluded={1})(i, 2)",
    ],
)
def test_options(call):
    agrees(call, CPU, **VALUES)


def test_on_a_device(device):
    agrees("xp.gradient(x, t, axis=1), xp.unpackbits(xp.packbits(i))", device, **VALUES)
    agrees("xp.nan_to_num(s, posinf=1) * xp.isclose(s, s), xp.i0(t)", device, **VALUES)


@pytest.mark.parametrize(
    "call",
    [
        *("xp.clip(x, 0)", "xp.clip(x, 0, 1, max=2)", "xp.round(x, 1.5)", "xp.round(x, out=i)"),
        *("xp.cumsum(x, 2)", "xp.cumulative_sum(x)", "xp.diff(x, -1)", "xp.diff(t[0])"),
        *("xp.ediff1d(i, 0.5)", "xp.gradient(x, t)", "xp.gradient(x, t, t)", "xp.gradient(t[:1])"),
        *("xp.gradient(t, edge_order=3)", "xp.packbits(i, bitorder='x')", "xp.isclose(x, u)"),
        *("xp.unpackbits(u, count=-999)", "xp.piecewise(t, [t > 0], [1, 2, 3])"),
    ],
)
def test_refusals(call):
    refuses(call, CPU, **VALUES)


def test_vectorize_follows_each_elements_own_loop():
    def steps(n):
        count = 0
        while n > 1:
            n = 3 * n + 1 if n % 2 else n // 2
            count += 1
        return count

    agrees("xp.vectorize(f)(n)", CPU, f=steps, n=np.arange(1, 13))


def test_what_needs_the_host_is_refused():
    with pytest.raises(NotImplementedError, match="vectorize"):
        fnp.vectorize(math.gamma)(fnp.ones(3))
    with pytest.raises(NotImplementedError, match="floating-point"):
        fnp.errstate(divide="raise")
    with fnp.errstate(divide="ignore"):
        assert fnp.geterr()["divide"] == "ignore"
