"""ferry.linalg against NumPy and SciPy."""

import os
import subprocess
import sys
from pathlib import Path

import ferry
import numpy as np
import pytest
from ferry import linalg

scipy_linalg = pytest.importorskip("scipy.linalg")
TYPES = ["float32", "float64", "complex64", "complex128"]


@pytest.fixture(params=[*TYPES, "float32 on PoCL"])
def sample(request):
    """Makes random matrices of one type, for NumPy and for Ferry."""
    dtype = np.dtype(request.param.split()[0])
    device = request.getfixturevalue("pocl") if "PoCL" in request.param else "cpu"
    generator = np.random.default_rng(7)

    def make(*shape, change=lambda x: x):
        real, imaginary = generator.standard_normal((2, *shape))
        values = change(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)
        return values, ferry.asarray(values, device=device)

    return make


def adjoint(x):
    return np.swapaxes(x, -1, -2).conj()


def definite(x):
    return x @ adjoint(x) + x.shape[-1] * np.eye(x.shape[-1])


def shuffled(x):
    """Well conditioned, but not without pivoting."""
    return np.roll(x + 3 * x.shape[-1] ** 0.5 * np.eye(x.shape[-1]), 1, axis=-2)


def assert_agrees(got, expected, slack=200):
    got, expected = ferry.to_numpy(got), np.asarray(expected)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    limit = slack * np.finfo(got.dtype).eps * np.abs(expected).max(initial=0)
    np.testing.assert_allclose(got, expected, rtol=0, atol=limit)


@pytest.mark.parametrize("n", [1, 5, 75])
def test_systems(sample, n):
    a, fa = sample(2, 1, n, n, change=shuffled)
    for b, fb in [sample(n), sample(3, n, 4)]:
        assert_agrees(linalg.solve(fa, fb), np.linalg.solve(a, b))
        assert_agrees(linalg.lu_solve(*linalg.lu_factor(fa), fb), np.linalg.solve(a, b))
    assert_agrees(linalg.inv(fa), np.linalg.inv(a))
    for got, expected in zip(linalg.slogdet(fa), np.linalg.slogdet(a), strict=True):
        assert_agrees(got, expected)


@pytest.mark.parametrize("shape", [(6, 6), (70, 41), (41, 70)])
def test_lu_is_scipys(sample, shape):
    a, fa = sample(*shape)
    factors, pivots = scipy_linalg.lu_factor(a)
    result = linalg.lu_factor(fa)
    assert result.pivots.tolist() == pivots.tolist()
    assert_agrees(result.LU, factors, slack=1000)


@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize("n", [4, 70])
def test_cholesky_and_triangles(sample, n, upper):
    a, fa = sample(n, n, change=definite)
    b, fb = sample(n, 3)
    assert_agrees(linalg.cholesky(fa, upper=upper), np.linalg.cholesky(a, upper=upper))
    for matrix, given in [(a, fa), (a.T, fa.T)]:
        expected = scipy_linalg.solve_triangular(matrix, b, lower=not upper)
        assert_agrees(linalg.solve_triangular(given, fb, upper=upper), expected)


@pytest.mark.parametrize("shape", [(2, 5, 3), (3, 5), (0, 3), (2, 3, 0)])
def test_rectangular_decompositions(sample, shape):
    a, fa = sample(*shape)
    for mode in ["reduced", "complete"]:
        for got, expected in zip(linalg.qr(fa, mode=mode), np.linalg.qr(a, mode), strict=True):
            assert_agrees(got, expected)
    for full in [False, True]:
        result, expected = linalg.svd(fa, full_matrices=full), np.linalg.svd(a, full)
        assert [x.shape for x in result] == [x.shape for x in expected]
        assert_agrees(result.S, expected.S)
    u, s, vh = map(ferry.to_numpy, linalg.svd(fa, full_matrices=False))
    assert_agrees(fa, u * s[..., None, :] @ vh)
    assert_agrees(linalg.svdvals(fa), s)
    assert_agrees(linalg.pinv(fa), np.linalg.pinv(a))


def test_eigenproblems(sample):
    a, fa = sample(2, 6, 6)
    assert_agrees(linalg.eigh(fa).eigenvalues, np.linalg.eigvalsh(a))
    assert_agrees(linalg.eigvalsh(fa), np.linalg.eigvalsh(a))
    values, vectors = map(ferry.to_numpy, linalg.eig(fa))
    assert np.abs(a @ vectors - vectors * values[:, None]).max() < 200 * np.finfo(a.dtype).eps
    distances = np.abs(
        ferry.to_numpy(linalg.eigvals(fa))[:, None] - np.linalg.eigvals(a)[..., None]
    )
    assert distances.min(axis=-1).max() < 1000 * np.finfo(a.dtype).eps


@pytest.mark.parametrize("dtype", TYPES)
def test_norms_powers_and_products(dtype):
    parts = np.random.default_rng(8).standard_normal((2, 2, 3, 3))
    a = (parts[0] + 1j * parts[1] if "complex" in dtype else parts[0]).astype(dtype)
    calls = [("matrix_norm", {"ord": order}) for order in ["fro", "nuc", 1, -1, 2, -2]]
    calls += [("matrix_norm", {"ord": order, "keepdims": True}) for order in [np.inf, -np.inf]]
    calls += [("vector_norm", {"ord": p, "axis": (0, 2)}) for p in [0, 1, 2, 2.5, -1, -np.inf]]
    calls += [("vector_norm", {"ord": np.inf, "keepdims": True}), ("det", {})]
    calls += [(name, {"offset": k}) for name in ["diagonal", "trace"] for k in [-1, 0, 2, 9]]
    x = ferry.asarray(a)
    for name, options in calls:
        assert_agrees(getattr(linalg, name)(x, **options), getattr(np.linalg, name)(a, **options))
    for n in [-3, 0, 1, 6]:
        assert_agrees(linalg.matrix_power(x, n), np.linalg.matrix_power(a, n), slack=2000)
    assert_agrees(linalg.cross(x, x[1], axis=-2), np.linalg.cross(a, a[1], axis=-2))
    assert_agrees(linalg.outer(x[0, 0], x[1, 1, :2]), np.linalg.outer(a[0, 0], a[1, 1, :2]))


def test_tolerances_decide_the_rank():
    x = ferry.asarray(np.diag([4.0, 1.0, 1e-20]))
    assert linalg.matrix_rank(x).item() == 2
    assert linalg.matrix_rank(x, rtol=ferry.asarray([0.0, 0.1, 0.25])).tolist() == [3, 2, 1]
    assert linalg.pinv(x, rtol=0.5).tolist() == np.diag([0.25, 0, 0]).tolist()
    assert linalg.trace(ferry.eye(200, dtype="int8"), dtype="float32").item() == 200


def test_errors(device):
    singular = ferry.asarray([[1.0, 2.0], [2.0, 4.0]], device=device)
    with pytest.raises(linalg.LinAlgError, match="inv: the matrix is singular: pivot 1 is zero"):
        linalg.inv(singular)
    with pytest.raises(linalg.LinAlgError, match="not positive definite: pivot 1"):
        linalg.cholesky(singular)
    with pytest.raises(linalg.LinAlgError, match="infinity or a NaN"):
        linalg.svd(ferry.asarray([[ferry.nan]], device=device))
    with pytest.raises(ValueError, match="mode is one of"):
        linalg.qr(singular, mode="raw")
    with pytest.raises(ValueError, match="ord is one of"):
        linalg.matrix_norm(singular, ord=3)
    assert linalg.det(singular).item() == 0


def test_the_library_can_be_chosen():
    code = """import ferry
ferry.configure(device="cpu", libraries={"lapack": "nowhere.so"})
ferry.linalg.qr(ferry.eye(2))"""
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "nowhere.so" in errors and "install OpenBLAS" in errors


def test_providers_are_named():
    code = """import ferry
ferry.configure(libraries={"lapack": "nowhere.so", "cusolver": "a.so", "cudnn": "b.so"})
print(ferry.linalg.provider("cpu"), ferry.conv_provider("cpu"))"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert output.split() == ["built-in", "built-in"]


def test_numpys_own_openblas_gives_an_svd_where_the_system_has_no_lapack(tmp_path):
    if sys.platform != "linux" or not list(Path(np.__file__).parents[1].glob("numpy.libs/*blas*")):
        pytest.skip("this NumPy is not from a Linux wheel")
    names = "openblasp.so.0 openblas.so.0 openblas.so openblaso.so.0 lapack.so.3 lapack.so"
    for name in [*names.split(), "mkl_rt.so.2", "mkl_rt.so.3"]:
        (tmp_path / f"lib{name}").write_text("not a library")
    program = """
import ferry
values = ferry.linalg.svdvals(ferry.asarray([[0.0, 3], [4, 0]], device="cpu"))
assert values.tolist() == [4, 3]
assert "numpy.libs" in open("/proc/self/maps").read()
"""
    settings = {**os.environ, "LD_LIBRARY_PATH": str(tmp_path), "CONDA_PREFIX": ""}
    subprocess.run([sys.executable, "-c", program], env=settings, check=True)


def test_results_that_fit_survive_the_way_there(device):
    length = linalg.vector_norm(ferry.asarray([3e20, 4e20], device=device))
    assert length.item() == pytest.approx(5e20, rel=2e-7)
    a = np.eye(33)
    a[0, 0] = 1e-310
    x = linalg.solve(ferry.asarray(a, device=device), ferry.asarray(a.sum(1), device=device))
    assert x.tolist() == [1] * 33


def test_the_determinant_of_timestamps_is_exact(device):
    stamps = ferry.asarray([[0, 1], [1, 2]], device=device) + 1_700_000_000
    assert linalg.det(stamps).item() == -1
