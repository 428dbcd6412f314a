"""ferry.scipy.linalg, against SciPy."""

import functools
import inspect

import ferry.numpy as xp
import numpy as np
import pytest
import scipy.linalg
from ferry.scipy import linalg

pytestmark = pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")

STRUCTURES = ["gen", "sym", "her", "pos", "diagonal", "upper triangular", "lower triangular"]
CALLS = [
    *(
        "solve(a, v)",
        "solve(stack, tall)",
        "solve(a.real, v.real, transposed=True)",
        "solve(2.0, 4.0)",
    ),
    *(f"solve(skewed, tall, {low}, assume_a={s!r})" for s in STRUCTURES for low in (False, True)),
    *(f"inv(skewed, assume_a={s!r}, lower=True)" for s in STRUCTURES if s != "diagonal"),
    "solve(skewed, v, assume_a='tridiagonal')",
    *(f"solve_triangular(skewed, tall, {t!r}, {t == 1}, {t == 0})" for t in (0, 1, "C")),
    *("inv(stack)", "det(stack)", "det(low)", "norm(tall)", "norm(stack, 1, (1, 2), True)"),
    *("cholesky(skewed)", "cholesky(skewed, True)", "cho_solve(cho_factor(skewed), v)"),
    *("cho_solve(cho_factor(skewed, True), tall)", "lu_factor(a)"),
    *(f"lu_solve(lu_factor(a), {b}, {t})" for b in ("v", "tall") for t in (0, 1, 2)),
    *("lu(singular)", "lu_factor(singular[:, :2])", "lu(stack * 0)", "solve(a[:1, :1], v)"),
    *("lu(tall)", "lu(tall.T)", "lu(stack, True)", "lu(stack, p_indices=True)"),
    *(f"qr({x}, mode={m!r})" for x in ("tall", "tall.T") for m in ("full", "economic", "r", "raw")),
    *("svd(tall, compute_uv=False)", "svdvals(stack)", "[abs(x) for x in svd(tall, False)]"),
    *("eigvalsh(skewed)", "eigvalsh(skewed, lower=False, subset_by_index=[1, 3])"),
    *("eigvalsh(skewed, subset_by_value=[-9, 12])", "[abs(x) for x in eigh(stack)]"),
    *(f"[abs(x) for x in eigh(a, skewed, type={t}, lower={t != 2})]" for t in (1, 2, 3)),
    *("np.sort(abs(eigvals(a)))", "np.sort(abs(eig(a)[1]), None)", "eig(a.T * a)[1].dtype"),
    *("lstsq(tall, v)", "lstsq(tall, a)", "lstsq(tall.T, v[:3])", "lstsq(low, v, 1e-4)"),
    *("lstsq(tall, v, lapack_driver='gelsy')", "pinv(tall)", "pinv(stack)", "pinvh(skewed)"),
    *("pinv(low, atol=1e-3, return_rank=True)", "pinvh(a, rtol=0.3, lower=False)"),
    *("abs(orth(low, 1e-4))", "abs(null_space(a[:4]))", "expm(a)", "expm(stack * scales)"),
    *("expm(a[:1, :1])", "expm(a[:0, :0])", "expm(a * 0)", "block_diag(a, v, 3, tall[:0])"),
    *("block_diag(stack, tall)", "block_diag()", "toeplitz(v)", "toeplitz(tall, a[0])"),
    *("circulant(tall)", "hankel(v)", "hankel(v[:2], a[1])", "toeplitz([1, 2], [7, 8, 9])"),
    *("hilbert(4)", "hadamard(8)", "hadamard(2, 'f4')", "inv([[1, 2], [3, 4]])"),
]


@functools.cache
def operands(dtype):
    generator = np.random.default_rng(3)
    stack = generator.normal(size=(3, 5, 5))
    if dtype == "c16":
        stack = stack + 1j * generator.normal(size=stack.shape)
    a, tall = stack[0], stack[1, :, :3]
    # Each triangle stands for a positive definite matrix, but not for the same one.
    skewed = a @ a.conj().T + 5 * np.eye(5) + np.triu(stack[2], 1) / 4
    np.fill_diagonal(skewed, skewed.diagonal().real)
    named = {"stack": stack, "a": a, "tall": tall, "v": stack[2, 0], "skewed": skewed}
    named |= {"low": tall[:, :2] @ a[:2], "singular": np.array([[1, 2, 3], [2, 4, 6], [4, 8, 1]])}
    named["scales"] = np.array([0.01, 1, 6])[:, None, None]
    return {name: x.astype(dtype) for name, x in named.items()}


def assert_same(ours, theirs, error):
    if isinstance(theirs, tuple | list):
        for own, their in zip(ours, theirs, strict=True):
            assert_same(own, their, error)
    elif isinstance(theirs, np.ndarray | np.inexact | float):
        assert isinstance(ours, xp.ndarray)
        scale = np.abs(theirs).max(initial=1)
        np.testing.assert_allclose(np.asarray(ours), theirs, 0, error * scale)
        assert ours.shape == np.shape(theirs)
        assert isinstance(theirs, float) or theirs.size == 0 or ours.dtype == theirs.dtype
    else:
        assert ours == theirs


def evaluate(module, call, named):
    return eval(call, vars(module) | named | {"np": np})


@pytest.mark.parametrize("call", CALLS)
def test_results_are_those_of_scipy(call):
    for dtype in "f4", "f8", "c16":
        ours, theirs = (evaluate(each, call, operands(dtype)) for each in (linalg, scipy.linalg))
        assert_same(ours, theirs, 1e-4 if dtype == "f4" else 1e-12)


def test_the_inverse_of_a_diagonal_has_nothing_of_the_other_elements():
    assert_same(linalg.inv([[2, 7], [7, 4]], assume_a="diagonal"), np.diag([0.5, 0.25]), 0)


def test_the_factors_of_a_singular_matrix_solve_nothing():
    factors = linalg.lu_factor(operands("f8")["singular"])
    with pytest.raises(linalg.LinAlgError, match="singular"):
        linalg.lu_solve(factors, [1, 2, 3])


def test_the_exponential_of_a_triangle_keeps_its_digits_beside_a_large_element():
    e = np.e
    stack = [[[1, 1e12], [0, -1]], [[-1e12, 0], [1e12, 1]], [[0, 9], [9, 0]]]
    expected = [[[e, 1e12 * np.sinh(1)], [0, 1 / e]], [[0, 0], [e / (1 + 1e-12), e]]]
    expected.append([[np.cosh(9), np.sinh(9)], [np.sinh(9), np.cosh(9)]])
    np.testing.assert_allclose(np.asarray(linalg.expm(stack)), expected, 1e-13)


def test_signatures_are_those_of_scipy():
    for name, function in inspect.getmembers(linalg, inspect.isfunction):
        ours, theirs = (
            [(x.name, x.kind, x.default) for x in inspect.signature(each).parameters.values()]
            for each in (function, getattr(scipy.linalg, name))
        )
        assert ours == theirs, name


def test_results_stay_on_the_device(device):
    host = operands("f4")["a"]
    ours = linalg.lu(xp.asarray(host, device=device))
    assert all(x.device == device for x in ours)
    assert_same(ours, scipy.linalg.lu(host), 1e-5)


@pytest.mark.parametrize(
    ("error", "calls"),
    [
        (ValueError, ["solve(a * np.nan, v)", "det(tall)", "qr(a, mode='thin')", "hadamard(6)"]),
        (ValueError, ["eigh(a, subset_by_index=[2, 5])", "pinv(a, rtol=-1)", "norm(v / 0)"]),
        (np.linalg.LinAlgError, ["inv(singular)", "cholesky(-skewed)", "solve(a * 0, v)"]),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_bad_arguments_are_refused(error, calls):
    for call in calls:
        for module in linalg, scipy.linalg:
            with pytest.raises(error):
                evaluate(module, call, operands("f8"))


@pytest.mark.parametrize("call", ["qr(a, pivoting=True)", "eig(a, a)", "lstsq(stack, v)"])
def test_what_is_missing_says_so(call):
    with pytest.raises(NotImplementedError, match="does not support"):
        evaluate(linalg, call, operands("f8"))
