"""ferry.numpy.linalg, beside NumPy's."""

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import agrees, check, refuses, same, sample

CPU = ferry.Device("cpu")
ORDERS = [None, "fro", "nuc", 0, 1, -1, 2, -2, 3, np.inf, -np.inf]
SQUARE = [
    "la.inv(a), la.det(a), la.slogdet(a), la.solve(a, a.mT)",
    "la.cholesky(a), la.cholesky(a, upper=True)",
    "la.eigvalsh(a), la.eigvalsh(a, 'U'), abs(la.eigh(a, 'u').eigenvectors)",
    "la.matrix_power(a, 0), la.matrix_power(a, 3), la.matrix_power(a, -2)",
    "la.svd(a, compute_uv=False, hermitian=True), la.pinv(a, hermitian=True)",
]
ANY_SHAPE = [
    "la.svdvals(a), [x.shape for x in la.svd(a)], abs(la.svd(a, False).U)",
    "la.qr(a), la.qr(a, 'complete').R, la.qr(a, 'r'), la.qr(a, 'raw')",
    "la.pinv(a), la.pinv(a, 0.9), la.pinv(a * 1.0, rtol=None)",
]


def in_linalg(call):
    return call.replace("la.", "xp.linalg.")


def dominant(shape, dtype):
    """Matrices with a real diagonal that outweighs the rest."""
    a = sample(shape, dtype)
    diagonal = np.eye(*shape[-2:], dtype=bool)
    # NumPy's pinv of no integers is no integers, and Ferry's has the type that it always has.
    dtype = "d" if dtype == "i" and 0 in shape else dtype
    return np.where(diagonal, 40 + 9 * np.arange(shape[-1]), a).astype(dtype)


@pytest.mark.parametrize("dtype", "ifdD")
def test_types_stacks_and_empty_matrices(dtype):
    for shape in (3, 3), (2, 1, 4, 4), (0, 0), (0, 2, 2):
        for call in SQUARE:
            agrees(in_linalg(call), CPU, a=dominant(shape, dtype))
    for shape in (3, 3), (4, 2), (2, 2, 4), (0, 3), (3, 0):
        for call in ANY_SHAPE:
            agrees(in_linalg(call), CPU, a=dominant(shape, dtype))


def test_each_runs_on_the_device(device):
    call = "la.solve(a, a[0]), la.norm(a), la.eigvalsh(a, 'U'), la.lstsq(a, a), la.cond(a)"
    agrees(in_linalg(call), device, a=dominant((3, 3), "d"))


@pytest.mark.parametrize("order", ORDERS)
def test_norms(order):
    for dtype in "ifD":
        for shape, axes in (
            ((4,), [None, 0]),
            ((3, 4), [None, -1, (1, 0)]),
            ((2, 3, 4), [None, (2, 0)]),
        ):
            for axis in axes:
                call = "la.norm(a, order, axis), la.norm(a, order, axis, True)"
                check(in_linalg(call), CPU, a=sample(shape, dtype), order=order, axis=axis)
    for name in "vector_norm", "matrix_norm":
        if order is not None:
            check(f"xp.linalg.{name}(a, ord=order)", CPU, a=sample((2, 3, 3)), order=order)
    stack = np.stack([dominant((3, 3), "d"), np.zeros((3, 3))])
    # NumPy's own SVD fails on the inverse of the singular one.
    check("xp.linalg.cond(a, order)", CPU, a=stack[0] if order == "nuc" else stack, order=order)


def test_eig_is_real_where_it_can_be():
    for a in np.array([[2.0, 1], [0, 3]]), np.array([[0.0, -1], [1, 0]]), np.eye(2, dtype="F"):
        values, vectors = fnp.linalg.eig(a)
        assert values.dtype == vectors.dtype == fnp.linalg.eigvals(a).dtype
        assert (values.dtype.kind == "c") == (a.dtype.kind == "c" or a[0, 0] == 0)
        same(a @ vectors, ferry.to_numpy(vectors * values), values.device)


@pytest.mark.parametrize("dtype", "ifdD")
def test_least_squares(dtype):
    for m, n in (7, 3), (3, 3), (2, 5), (0, 2), (3, 0):
        for b in (
            sample(m, dtype, 1),
            sample((m, 2), "d", 1),
            sample((m, 40), dtype, 1),
            sample((m, 0)),
        ):
            a = sample((m, n), dtype)
            agrees("xp.linalg.lstsq(a, b), xp.linalg.lstsq(a, b, 0.6)", CPU, a=a, b=b)
    repeated = sample((6, 2), dtype)[:, [0, 1, 0]]
    agrees("xp.linalg.lstsq(a, b)[:3]", CPU, a=repeated, b=sample(6, dtype, 1))


def test_ranks_and_tensor_equations():
    a = sample((2, 4, 2)) @ sample((2, 2, 4), seed=1)
    call = "la.matrix_rank(a), la.matrix_rank(a, 99), la.matrix_rank(a, rtol=[1e-9, 0.99])"
    agrees(in_linalg(call), CPU, a=a)
    agrees("int(xp.linalg.matrix_rank(a[0, 0])), xp.linalg.pinv(a, [1e-9, 0.99])", CPU, a=a)
    agrees("xp.linalg.pinv(a)", CPU, a=np.array([[1, 0, 1], [2, 0, 2]], "f"))
    call = "la.tensorinv(t), la.tensorsolve(t, t[..., 0]), la.tensorsolve(t.mT, t[..., 1], (1,))"
    agrees(in_linalg(call), CPU, t=dominant((6, 6), "d").reshape(2, 3, 6))


@pytest.mark.parametrize(
    "call",
    [
        "la.inv(a * 0)",
        "la.solve(a * 0, a)",
        "la.solve(a, a[:2])",
        "la.inv(a[0])",
        "la.lstsq(a, a[:2])",
        "la.lstsq(a[0], a[0])",
        "la.det(a[:2])",
        "la.inv(xp.asarray(a, 'e'))",
        "la.cholesky(-a)",
        "la.eig(a * np.nan)",
        "la.eigh(a, 'x')",
        "la.qr(a, 'x')",
        "la.matrix_power(a, 1.5)",
        "la.matrix_rank(a, 1, rtol=1)",
        "la.pinv(a, 1, rtol=1)",
        "la.norm(a, axis=(0, 0))",
        "la.norm(a, axis=2)",
        "la.norm(a[0, :0], -np.inf)",
        "la.cond(a[:0])",
        "la.tensorinv(a, 0)",
    ],
)
def test_bad_input(call):
    refuses(in_linalg(call), CPU, a=dominant((3, 3), "d"))
