"""Creation, elementwise functions, reductions and scans."""

import inspect
import math

import ferry
import numpy as np
import pytest
from agreement import A, B, N, agree, check_call, each_call

CALLS = """
xp.arange(2, 11, 3); xp.arange(0.5, 3, 0.5, dtype=xp.float64); xp.eye(2, 3, k=1, dtype=xp.int8)
xp.linspace(1, 2 + 1j, 5, endpoint=False, dtype=xp.complex128); xp.full_like(n, 7)
xp.full((2,), 2**70, dtype=xp.float64); xp.ones_like(a); xp.zeros_like(a, dtype=xp.int8)
a.clip(0.3, 0.6); xp.clip(n, max=2); a.sum(0); a.prod(1); a.min(0); a.max(1); a.argmin(0)
a.argmax(1); n.any(0); n.all(1); xp.count_nonzero(n); n.sum(dtype=xp.int8); xp.cumulative_prod(a[0])
xp.cumulative_sum(a, axis=1, include_initial=True); a**b; 2**a; 1 / a; b // a; b % a; n & 1; n | 4
n ^ 1; n << 2; n >> 1; ~n; abs(-a); +a; n < 1; n <= 1; n > 1; n >= 1; n == 1; n != 1; a * 10**30
(a * 1j).imag; (a + 1j).real; a.astype(int)
"""


@each_call(CALLS)
def test_calls_agree_with_numpy(call):
    check_call(call)


ELEMENTWISE = [
    name for name, value in vars(ferry).items() if inspect.isbuiltin(value) and hasattr(np, name)
]


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_elementwise_functions_agree_with_numpy(name):
    function = getattr(ferry, name)
    operands = (N, N[::-1]) if name.startswith(("bitwise", "logical")) else (A, B)
    operands = (B,) if name == "acosh" else operands[: len(inspect.signature(function).parameters)]
    agree(function(*map(ferry.asarray, operands)), getattr(np, name)(*operands))


def test_functions_that_numpy_lacks():
    a = ferry.asarray(A)
    agree(ferry.sigmoid(a), 1 / (1 + np.exp(-A)))
    agree(ferry.erf(a), np.vectorize(math.erf)(A))
    agree(ferry.make_complex(a, 2), A + 2j)


@pytest.mark.parametrize(
    "name", ["sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all"]
)
def test_numpy_reductions_take_ferry_arrays(name):
    values = np.random.default_rng(1).random((3, 4))
    for options in ({}, {"axis": 1, "keepdims": True}):
        result = getattr(np, name)(ferry.asarray(values), **options)
        np.testing.assert_allclose(result.get(), getattr(np, name)(values, **options), rtol=1e-13)


def test_reduction_methods_take_ddof_and_out():
    x, out = ferry.asarray([[1.0, 3.0], [2.0, 6.0]]), ferry.zeros(2)
    assert x.var(axis=1, ddof=1, out=out) is out
    assert out.tolist() == [2, 8]
