"""ferry.scipy.sparse against SciPy."""

import pickle

import ferry
import ferry.numpy as xp
import numpy as np
import pytest
import scipy.sparse as reference
from ferry.scipy import sparse

CLASSES = [f"{form}_{kind}" for form in ("csr", "csc", "coo") for kind in ("array", "matrix")]


def sample(seed, shape, dtype):
    random = np.random.default_rng(seed)
    values = random.integers(-3, 4, (2, *shape)) * (random.random(shape) < 0.4)
    return (values[0] + 1j * values[1] if np.dtype(dtype).kind == "c" else values[0]).astype(dtype)


def assert_same(ours, theirs):
    assert sparse.issparse(ours) == reference.issparse(theirs)
    if sparse.issparse(ours):
        assert sparse.isspmatrix(ours) == reference.isspmatrix(theirs)
        ours, theirs = ours.toarray(), theirs.toarray()
    theirs = np.asarray(theirs)
    assert isinstance(ours, xp.ndarray)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    np.testing.assert_allclose(ours.get(), theirs, rtol=1e-6)


# Of a module, a and b of one shape, and a dense x of that shape.
EXPRESSIONS = """
a.T; a + b; a - b; -a; abs(a); a * 3; 2.5 * a; a / 4; a + x; x - a; a + 0; 0 - a; a @ x.T; x.T @ a
a @ x[0]; x[:, 0] @ a; a.dot(x[0]); a.T @ b; a.multiply(b); a.multiply(x); a.multiply(x[:, :1])
a * b.T if m.isspmatrix(a) else a * b; x.T * a if m.isspmatrix(a) else x * a; (a @ b.T) ** 3
a.diagonal(); a.diagonal(-1); a.diagonal(99); a.trace(1); a.sum(); a.sum(0); a.sum(axis=-1)
a.sum(1, np.complex128); a.mean(0); a.mean(); a.astype(np.complex64); a.copy(); a.conj(); a.real
a.tocsr(); a.tocsc(); a.tocoo(); a.power(2); a.tocsr().nonzero()[1].astype(int)
m.kron(a, b); m.kron(x, b, "csc"); m.kronsum(a @ a.T, b.T @ b); a.todense()
a.count_nonzero(1).astype(int); a.sum((0, 1))
"""


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize(
    ("shape", "types"),
    [
        ((5, 7), ("f8", "f4")),
        ((6, 3), ("i8", "c16")),
        ((2, 4), ("c8", "f4")),
        ((3, 3), ("f4", "i1")),
    ],
)
def test_expressions(name, shape, types):
    dense = [sample(seed, shape, dtype) for seed, dtype in enumerate((*types, types[0]))]
    scopes = [
        {"m": m, "np": np, "x": asarray(dense[2])}
        | {key: getattr(m, name)(each) for key, each in zip("ab", dense, strict=False)}
        for m, asarray in ((sparse, xp.asarray), (reference, np.asarray))
    ]
    for expression in EXPRESSIONS.strip().replace("\n", "; ").split("; "):
        print(expression)
        assert_same(*(eval(expression, scope) for scope in scopes))


PARTS = """
a[1:3]; a[[3, 0, 0, -1]]; a[:, 1:4]; a[::-2, ::3]; a[..., [4, 2, 2]]; a[3:1]; a[:, 9:]; a[[]]
a[0, 2]; a[-1, 1]; a[[0, 0, 3, 1], [2, 0, -1, 1]]; a[np.ix_([3, 0], [2, 2, 1])]; a[-9::-1]
a[np.arange(4) != 1]; a[[[0, 3], [2, 2]], [2, 1]]; a > 0; a < -1; a != 0; a == 2; a >= 5; a != b
a > b; a.maximum(b); a.minimum(b); a.maximum(0); a != a.toarray(); a.max(); a[:1, :1].min()
m.tril(a); m.triu(a, 1); m.hstack([a, b]); m.vstack([a, b], "csc", "f4"); m.block_diag([a, b.T])
m.bmat([[a, None], [b, a]]); m.block_array([[None, a]]); m.find(a)[2]
"""
OF_MATRICES = """
a[2]; a[:, 1]; a[0, [2, 3]]; list(a)[3]; a.max(0); a.max(1); a.min(1); b.getnnz(1).astype(int)
"""


@pytest.mark.parametrize("name", CLASSES[:4])
@pytest.mark.parametrize("is_merged", [False, True])
def test_parts_comparisons_and_blocks(name, is_merged):
    """The entries are unsorted, repeat, and include a zero and a full row."""
    arrays = [1, 0, -3, -5, -2, -7, -1, -1, 2, 4], [2, 0, 2, 1, 3, 0, 4, 2, 4, 1], [0, 3, 3, 8, 10]
    lines = PARTS.strip() + (OF_MATRICES.rstrip() if "matrix" in name else "")
    for expression in lines.replace("\n", "; ").split("; "):
        print(expression)
        results = []
        for m in (sparse, reference):
            a = getattr(m, name)(m.csr_array(arrays))
            if is_merged:
                a.sum_duplicates()
            b = getattr(m, name)(sample(1, a.shape, "i8"))
            results.append(eval(expression, {"m": m, "np": np, "a": a, "b": b}))
        assert_same(*results)


def test_a_part_has_values_of_its_own():
    a = sparse.eye_array(2)
    a[:].data[:] = 5
    a.data[0] = 3
    assert_same(a[[0, 1], [0, 1]], [3.0, 1])


@pytest.mark.parametrize("name", CLASSES)
def test_constructors(name):
    coordinates = [1.0, 2, 3, 0], ([2, 0, 2, 1], [1, 3, 1, 0])
    cases = [((3, 4), {}), ((0, 2), {"dtype": "i4"}), ([[0, 1], [2, 0]], {"dtype": "f4"})]
    cases += [(coordinates, {}), (coordinates, {"shape": (5, 6), "dtype": "c8"})]
    cases += [(reference.eye_array(3, 4, k=1), {}), (reference.csc_matrix(np.eye(2)), {})]
    if "coo" not in name:
        cases.append((([1, 2, -3, 4], [2, 0, 2, 1], [0, 3, 3, 4]), {}))
    for first, options in cases:
        ours, theirs = (getattr(m, name)(first, **options) for m in (sparse, reference))
        assert_same(ours, theirs)
        assert_same(pickle.loads(pickle.dumps(ours)), theirs)
        assert type(ours.get()) is type(theirs) and (ours.get() != theirs).nnz == 0
        for _ in range(0 if "coo" in name else 3):
            for array in ("data", "indices", "indptr"):
                np.testing.assert_equal(getattr(ours, array).get(), getattr(theirs, array))
            for matrix in (ours, theirs):
                (matrix.eliminate_zeros if _ else matrix.sum_duplicates)()


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "expression",
    [
        "m.eye(3)",
        "m.eye(0)",
        "m.eye(3, 5, -1, 'i4', 'csc')",
        "m.eye_array(4, 2, k=1, dtype=bool)",
        "m.identity(2, format='coo')",
        "m.diags([1, -2, 1], [1, 0, -1], shape=(5, 4))",
        "m.diags([[1, 2, 3], [4.5, 0]], [0, -1])",
        "m.diags(np.arange(3, dtype='f4'), 2)",
        "m.diags(np.ones((3, 4)), [-1, 0, 1], (4, 4), 'csr')",
        "m.diags_array([[1, 2], [1j]], offsets=[1, 0], shape=(2, 3))",
        "m.diags_array([1, 2], dtype=None)",
        "m.diags_array(np.arange(1.0, 31), offsets=range(-15, 15), shape=(20, 20))",
    ],
)
def test_diagonals(expression):
    assert_same(*(eval(expression, {"m": m, "np": np}) for m in (sparse, reference)))


@pytest.mark.parametrize("dtype", ["f8", "c8"])
def test_norms(dtype):
    dense = sample(3, (4, 6), dtype)
    dense[0] = 2
    cases = [(order, None) for order in (None, "fro", 1, -1, np.inf, -np.inf)] + [(1, (1, 0))]
    cases += [(order, axis) for order in (None, 0, 1, 3, np.inf, -np.inf) for axis in (0, -1)]
    for order, axis in cases:
        ours = sparse.linalg.norm(sparse.csr_array(dense), order, axis)
        np.testing.assert_allclose(ours.get(), np.linalg.norm(dense, order, axis), rtol=1e-6)


def test_writes_to_the_values_reach_the_matrix_and_its_transpose():
    dense = sample(4, (4, 5), "f8")
    a = sparse.csr_array(dense)
    copy, transpose = a.copy(), a.T
    assert_same(transpose @ np.ones(4), dense.sum(0))
    a.data[:] *= 2
    a.data *= 3
    a /= 2
    assert_same(a @ np.ones(5), 3 * dense.sum(1))
    assert_same(transpose @ np.ones(4), 3 * dense.sum(0))
    assert_same(np.ones(4) @ copy, dense.sum(0))
    a.data = np.ones(a.nnz, "i4")
    assert_same(a.toarray(), (dense != 0).astype("i4"))
    with pytest.raises(ValueError, match="writ"):
        a.indices[0] = 1


def test_on_a_device(device):
    dense = sample(5, (6, 6), "f4")
    a = sparse.csr_array(ferry.asarray(dense, device=device))
    result = (a.T.tocsr() + a - sparse.diags_array(a.diagonal())).multiply(dense[0]) @ a
    assert result.device == device
    assert_same(
        result.sum(1), ((dense.T + dense - np.diag(dense.diagonal())) * dense[0] @ dense).sum(1)
    )


@pytest.mark.parametrize(
    ("error", "expression"),
    [
        (ValueError, "m.csr_array(([1], ([3], [0])), shape=(2, 2))"),
        (ValueError, "m.csr_array(np.eye(2), shape=(3, 3))"),
        (ValueError, "m.diags([[1, 2], [3]], [0, 0])"),
        (ValueError, "m.diags([[1, 2]], [0], (3, 3))"),
        (ValueError, "a + m.eye(3)"),
        (ValueError, "a @ np.ones(3)"),
        (ValueError, "a @ 2"),
        (TypeError, "np.asarray(a)"),
        (NotImplementedError, "a + 1"),
        (IndexError, "a[2, 0]"),
        (IndexError, "a[[0, -3]]"),
        (IndexError, "a[[0.5]]"),
        (IndexError, "a[[True]]"),
        (IndexError, "a[:, :, :]"),
        (IndexError, "a[[0, 1], [0, 1, 1]]"),
        (ValueError, "m.hstack([a, m.eye(3)])"),
        (ValueError, "a[:0].max()"),
        (NotImplementedError, "a[0]"),
        (NotImplementedError, "a == a"),
        (NotImplementedError, "a < 1"),
        (NotImplementedError, "m.eye(2, format='lil')"),
        (NotImplementedError, "m.linalg.norm(a, 2)"),
    ],
)
def test_refusals(error, expression):
    with pytest.raises(error):
        eval(expression, {"m": sparse, "np": np, "a": sparse.eye_array(2)})
