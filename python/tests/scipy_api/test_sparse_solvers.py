"""ferry.scipy.sparse.linalg against SciPy."""

import ferry
import ferry.numpy as xp
import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg as reference
from ferry.scipy import sparse
from ferry.scipy.sparse import linalg

both = pytest.mark.parametrize("name", ["cg", "gmres"])


def system(name, dtype="f8", n=40):
    random = np.random.default_rng(n)
    a, b = (random.normal(size=(*shape, 2)) @ [1, 1j] for shape in ((n, n), (n,)))
    a, b = (a, b) if np.dtype(dtype).kind == "c" else (a.real, b.real)
    a *= random.random((n, n)) < 0.2
    a = (a + a.conj().T if name == "cg" else a) + np.diag(np.linspace(10, 40, n))
    return scipy.sparse.csr_array(a.astype(dtype)), b.astype(dtype)


@both
@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
def test_the_same_solution_and_info(name, dtype):
    a, b = system(name, dtype)
    cases = [{}, {"x0": b[::-1]}, {"maxiter": 3}, {"rtol": 0, "atol": 1e-2}]
    if name == "gmres":
        cases += [{"restart": 3, "maxiter": 2}, {"restart": 1000}]
    else:
        cases += [{"M": scipy.sparse.diags_array(1 / a.diagonal()), "x0": "Mb"}]
    for options in cases:
        expected, expected_info = getattr(reference, name)(a, b, **options)
        for form in (sparse.csc_matrix(a), a.toarray(), reference.aslinearoperator(a)):
            x, info = getattr(linalg, name)(form, b[:, None], **options)
            assert (info, x.dtype) == (expected_info, expected.dtype)
            np.testing.assert_allclose(x.get(), expected, atol=20 * np.finfo(dtype).eps)


@both
def test_functions_run_on_the_device(name, device):
    a, b = system(name, "f4")
    ours = sparse.csr_array(ferry.asarray(a.toarray(), device=device))
    diagonal, kept = ours.diagonal(), []

    def matvec(v):
        kept.append((v, v.get(), ours.copy()))  # these must outlive the solver's scopes
        return ours @ v

    inverse = linalg.LinearOperator(a.shape, lambda v: v / diagonal, dtype="f4")
    operator = linalg.LinearOperator(a.shape, matvec, dtype="f4")
    x, info = getattr(linalg, name)(operator, ferry.asarray(b, device=device), M=inverse)
    assert info == 0 and x.device == device
    assert np.linalg.norm(a @ x.get() - b) <= 1.1e-5 * np.linalg.norm(b)
    for vector, then, matrix in kept:
        np.testing.assert_equal(vector.get(), then)
        assert matrix.toarray().shape == a.shape


@pytest.mark.parametrize("kind", [None, "x", "pr_norm", "legacy"])
def test_callbacks(kind):
    name = "gmres" if kind else "cg"
    a, b = system(name)
    options = {"callback_type": kind, "restart": 4, "maxiter": 6} if kind else {}
    ours, theirs = [], []
    _, info = getattr(linalg, name)(a, b, callback=ours.append, **options)
    expected = getattr(reference, name)(a, b, callback=lambda x: theirs.append(x + 0), **options)
    assert info == expected[1]
    np.testing.assert_allclose([np.asarray(each) for each in ours], theirs, atol=1e-12)


@both
def test_edges(name):
    solve = getattr(linalg, name)
    x, info = solve(sparse.eye(3, dtype=int), [0, 0, 0], x0=[1, 2, 3])
    assert (x.tolist(), x.dtype, info) == ([0, 0, 0], np.float64, 0)
    x, info = solve(sparse.diags([1.0, 2, 0]), [1, 1, 1])
    assert info == 30 and np.isfinite(x.get()).all()
    with pytest.raises(ZeroDivisionError):
        solve(linalg.LinearOperator((2, 2), lambda v: 1 / 0, dtype=float), [1, 2])
    for options in ({"atol": -1}, {"maxiter": 0}, {"x0": [1]}, {"M": np.eye(3)}):
        with pytest.raises(ValueError, match=name):
            solve(np.eye(2), [1, 2], **options)


@both
@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_extreme_scales(name, scale):
    a, b = system(name, "f4")
    options = {"callback_type": "pr_norm"} if name == "gmres" else {}
    seen = []
    x, info = getattr(linalg, name)(a, b * scale, x0=b, callback=seen.append, **options)
    assert info == 0
    assert np.linalg.norm(a @ (x.get() / scale) - b) <= 1.1e-5 * np.linalg.norm(b)
    assert name == "cg" or 1e-7 < seen[-1] <= 1e-5


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_what_cg_accepts_does_not_depend_on_the_scale(scale):
    a, b = system("cg", "f4")
    assert linalg.cg(a, b * scale, rtol=1e-10)[1] == 0
    second = scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(60, 60))
    b = np.random.default_rng(1).random(60, "f4")
    assert linalg.cg((second @ second).astype("f4"), b * scale, maxiter=9999)[1] == 9999


def test_a_complex_preconditioner_keeps_its_imaginary_part():
    a, b = system("gmres")
    x, info = linalg.gmres(a, b, M=sparse.eye(len(b)) * 1j)
    assert info == 0 and np.linalg.norm(a @ x.get() - b) <= 1.1e-5 * np.linalg.norm(b)


def test_cg_accepts_what_rounding_leaves_as_scipy_does():
    a = scipy.sparse.diags_array([-1, 2, -1], offsets=[-1, 0, 1], shape=(200, 200), dtype="f4")
    b = np.random.default_rng(1).random(200, "f4")
    (x, info), (expected, expected_info) = linalg.cg(a, b), reference.cg(a, b)
    ours, theirs = (np.linalg.norm(a.astype("f8") @ each - b) for each in (x.get(), expected))
    assert info == expected_info == 0
    assert 1e-5 * np.linalg.norm(b) < ours <= theirs


def test_operators():
    a, b = system("gmres", "c16", 5)

    def results(module, matrix, asarray):
        class Doubling(module.LinearOperator):
            def _matvec(self, x):
                return 2 * x

        p = module.aslinearoperator(matrix)
        q = module.LinearOperator(a.shape, lambda v: matrix @ v, lambda v: matrix.T.conj() @ v)
        v, block = asarray(b), asarray(a.toarray()[:, :2])
        operators = [p, q, p.T, q.H, (2j * p - q @ p / 3).H, Doubling(float, a.shape) + q]
        return [each @ x for each in operators for x in (v, v[:, None], block)] + [v @ q]

    pairs = results(linalg, sparse.csr_array(a), xp.asarray), results(reference, a, np.asarray)
    for ours, theirs in zip(*pairs, strict=True):
        np.testing.assert_allclose(ours.get(), theirs, atol=1e-12, strict=True)
    with pytest.raises(NotImplementedError, match="rmatvec"):
        linalg.LinearOperator((1, 1), lambda v: v).rmatvec([1])
    with pytest.raises(ValueError, match="align"):
        linalg.aslinearoperator(a).matvec([1])
