"""Each function reaches the right operation with its options in the right places."""

import ast
import inspect
import math
import pathlib

import ferry
import numpy as np
import pytest

A = np.random.default_rng(1).uniform(0.1, 0.9, (3, 4))
B = np.random.default_rng(2).uniform(1.1, 2.9, (3, 4))
N = np.array([[3, 1, 3, 0], [2, 2, 0, 1], [0, 3, 1, 1]])
ELEMENTWISE = [
    name for name, value in vars(ferry).items() if inspect.isbuiltin(value) and hasattr(np, name)
]
CALLS = """
xp.arange(2, 11, 3); xp.arange(0.5, 3, 0.5, dtype=xp.float64); xp.eye(2, 3, k=1, dtype=xp.int8)
xp.linspace(1, 2 + 1j, 5, endpoint=False, dtype=xp.complex128); xp.full_like(n, 7)
xp.full((2,), 2**70, dtype=xp.float64); xp.ones_like(a); xp.zeros_like(a, dtype=xp.int8)
xp.meshgrid(a[0], b[:, 0]); xp.meshgrid(a[0], b[:, 0], indexing="ij"); xp.tril(a, k=1)
xp.triu(a, k=-1); xp.permute_dims(a, (1, 0)); xp.moveaxis(a[None], 0, -1); a.transpose(1, 0)
xp.expand_dims(a, axis=(0, 2)); a[:1].squeeze(0); xp.broadcast_to(a, (2, 3, 4)); a.reshape(2, -1)
xp.broadcast_arrays(a, b[0]); xp.concat([a, b], axis=None); xp.stack([a, b], axis=1); a.T.flatten()
xp.unstack(a, axis=1); xp.tile(a, (2, 1)); xp.repeat(a, n[0], axis=1); xp.repeat(a, 2)
xp.roll(a, 5); xp.pad(a, 1); xp.pad(a, (1, 2), constant_values=5); a.clip(0.3, 0.6)
xp.pad(a, ((1, 0), (2, 3)), "reflect"); xp.pad(a, 2, "wrap"); xp.pad(a, 2, "symmetric")
xp.pad(a, 2, "edge"); xp.take(a, n[0] + 3, axis=1, mode="wrap"); xp.clip(n, max=2)
xp.take(a, n[0] + 2, axis=1, mode="clip"); xp.take_along_axis(a, n, axis=1); a.sum(0); a.prod(1)
a.mean(); a.min(0); a.max(1); a.argmin(0); a.argmax(1); n.any(0); n.all(1); xp.count_nonzero(n)
xp.var(a, axis=0, correction=1); a.std(1); n.sum(dtype=xp.int8); xp.cumulative_prod(a[0])
xp.cumulative_sum(a, axis=1, include_initial=True); xp.diff(a, n=2, prepend=b, append=1.0)
a @ b.T; xp.matmul(a.mT, b); xp.tensordot(a, b.T, axes=1); xp.tensordot(a, b, axes=([0], [0]))
xp.vecdot(a, b, axis=-2); xp.argsort(n, axis=0, stable=True); xp.nonzero(n); xp.flatnonzero(n)
xp.searchsorted(n[0], n, side="right", sorter=xp.argsort(n[0])); xp.isin(n, n[1, :2], invert=True)
xp.unique_all(n); xp.unique_counts(n); xp.unique_inverse(n); xp.histogram(a, 4, (0, 1))
xp.histogram(a, [0, 0.25, 1]); a**b; 2**a; 1 / a; b // a; b % a; n & 1; n | 4; n ^ 1; n << 2
n >> 1; ~n; abs(-a); +a; n < 1; n <= 1; n > 1; n >= 1; n == 1; n != 1; a * 10**30; a[::-10**30]
a[-10**30:10**30]; a[:-10**30]; a[[]]; (a * 1j).imag; (a + 1j).real; a.astype(int)
"""


def agree(result, expected):
    if isinstance(expected, tuple | list):
        for part, expected_part in zip(result, expected, strict=True):
            agree(part, expected_part)
    else:
        result, expected = ferry.to_numpy(result), np.asarray(expected)
        np.testing.assert_allclose(result, expected, rtol=1e-12, strict=True)


@pytest.mark.parametrize("call", CALLS.strip().replace("\n", "; ").split("; "))
def test_calls_agree_with_numpy(call):
    values = {"a": A, "b": B, "n": N}
    mine = {name: ferry.asarray(value) for name, value in values.items()}
    agree(eval(call, {"xp": ferry, **mine}), eval(call, {"xp": np, **values}))


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_elementwise_functions_agree_with_numpy(name):
    function = getattr(ferry, name)
    operands = (N, N[::-1]) if name.startswith(("bitwise", "logical")) else (A, B)
    operands = (B,) if name == "acosh" else operands[: len(inspect.signature(function).parameters)]
    agree(function(*map(ferry.asarray, operands)), getattr(np, name)(*operands))


def test_functions_that_numpy_lacks():
    a = ferry.asarray(A)
    softmax = np.exp(A) / np.exp(A).sum(0)
    agree(ferry.softmax(a, axis=0), softmax)
    agree(ferry.log_softmax(a, axis=0), np.log(softmax))
    agree(ferry.logsumexp(a, axis=1), np.log(np.exp(A).sum(1)))
    agree(ferry.sigmoid(a), 1 / (1 + np.exp(-A)))
    agree(ferry.erf(a), np.vectorize(math.erf)(A))
    agree(ferry.make_complex(a, 2), A + 2j)
    agree(ferry.top_k(a, 2), (np.sort(A)[:, :1:-1], np.argsort(A)[:, :1:-1]))


def test_writes_by_position():
    x = ferry.zeros((2, 3), dtype=int)
    ferry.put(x, [2], 5, axis=1)
    ferry.put_along_axis(x, [[0], [1]], 7)
    ferry.add_at(x, ([0, 0, 1], [1, 1, 0]), [1, 2, 4])
    assert x.tolist() == [[7, 3, 5], [4, 7, 5]]


def test_questions_about_types():
    assert ferry.result_type(ferry.int8, ferry.uint8, 1) is ferry.int16
    assert ferry.can_cast(ferry.int8, ferry.int16) and not ferry.can_cast(ferry.int16, ferry.int8)
    assert ferry.isdtype(ferry.uint8, ("bool", "integral"))
    assert not ferry.isdtype(ferry.bool, "numeric")
    assert ferry.finfo(ferry.complex64)[:2] == (32, 2**-23)
    assert ferry.iinfo(ferry.uint64)[:3] == (64, 2**64 - 1, 0)
    assert ferry.broadcast_shapes((3, 1), (4,), ()) == (3, 4)
    info = ferry.__array_namespace_info__()
    assert list(info.dtypes(kind="real floating")) == ["float32", "float64"]
    assert ferry.zeros(1).__array_namespace__() is ferry


def test_a_diagonal_may_lie_anywhere():
    for k in (2**70, -(2**70)):
        assert not ferry.eye(2, k=k).any()
        assert ferry.tril(ferry.ones((2, 2)), k=k).sum() == (4 if k > 0 else 0)
        assert ferry.triu(ferry.ones((2, 2)), k=k).sum() == (0 if k > 0 else 4)


def test_the_stub_names_what_the_extension_has():
    def declared(body):
        return {
            node.target.id if isinstance(node, ast.AnnAssign) else getattr(node, "name", "_")
            for node in body
        }

    def public(names):
        return {name for name in names if not name.startswith("_")}

    stub = ast.parse(pathlib.Path(ferry.__file__).with_name("_core.pyi").read_text()).body
    array = next(node for node in stub if getattr(node, "name", "") == "Array")
    assert public(declared(stub)) == public(vars(ferry._core))
    assert public(declared(array.body)) == public(vars(ferry.Array))


def test_everything_public_has_a_docstring():
    for module in (ferry, ferry.random, ferry.cuda, ferry.native):
        for name in getattr(module, "__all__", vars(module)):
            value = getattr(module, name)
            assert name.startswith("_") or not callable(value) or value.__doc__, name
