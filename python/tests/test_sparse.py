"""Binary sparse arrays and CSR matrices against NumPy and SciPy."""

import pickle

import ferry
import numpy as np
import pytest
import scipy.signal
import scipy.sparse
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture
def random():
    return np.random.default_rng(7)


def test_spike_trains_come_back_exactly(device, random):
    potentials = random.random((4, 2, 3, 9, 11), dtype=np.float32)
    ones = (potentials > 0.9).astype(np.uint8)
    spikes = ferry.to_sparse(ferry.asarray(potentials, device=device), threshold=0.9)
    assert_array_equal(spikes.dense().get(), ones, strict=True)
    assert (spikes.shape, spikes.ndim, spikes.size) == (ones.shape, 5, ones.size)
    assert (spikes.nnz, spikes.nbytes, spikes.device) == (ones.sum(), 4 * ones.sum(), device)
    assert (spikes.density, spikes.sparsity) == (ones.mean(), (ones == 0).mean())
    assert_array_equal(spikes.to("cpu").positions().get(), np.flatnonzero(ones), strict=True)


def test_matmul_and_convolution_of_spikes(device, random):
    ones = random.random((3, 2, 4, 10, 13)) < 0.1
    spikes = ferry.to_sparse(ones).to(device)
    weights = random.standard_normal((520, 7), dtype=np.float32)
    product = spikes.reshape(3, 2, -1) @ weights
    assert product.device == device
    assert_allclose(product.get(), ones.reshape(3, 2, -1) @ weights, atol=1e-4)

    filters = random.standard_normal((5, 4, 3, 2), dtype=np.float32)
    bias = np.arange(5, dtype=np.float32)
    planes = [scipy.signal.correlate(1.0 * ones, each[None, None], "valid") for each in filters]
    expected = np.concatenate(planes, axis=2)[..., ::2, :] + bias[:, None, None]
    result = ferry.conv2d(spikes, filters, stride=(2, 1), bias=bias)
    assert_allclose(result.get(), expected, atol=1e-5)


def test_csr_from_each_form_agrees_with_scipy(device, random):
    rows, columns = random.integers(0, (30, 20), (400, 2)).T
    values = random.integers(1, 9, 400).astype(np.float32)
    peer = scipy.sparse.coo_array((values, (rows, columns)), shape=(33, 20)).tocsr()
    x = random.standard_normal((20, 3), dtype=np.float32)
    for matrix in (
        ferry.sparse.csr_from_coo(values, rows, columns, (33, 20), device=device),
        ferry.to_csr(peer, device=device),
        ferry.to_csr(ferry.asarray(peer.toarray(), device=device)),
    ):
        assert (matrix.shape, matrix.nnz, matrix.device) == (peer.shape, peer.nnz, device)
        expected = peer.data, peer.indices, peer.indptr
        for got, wanted in zip(matrix.to("cpu").arrays(), expected, strict=True):
            assert_array_equal(got.get(), wanted)
        assert_array_equal(matrix.dense().get(), peer.toarray(), strict=True)
        assert_allclose((matrix @ x).get(), peer @ x, atol=1e-4)
        assert_allclose((matrix @ x[:, 1]).get(), peer @ x[:, 1], atol=1e-4)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.tuples(*[st.integers(0, 70)] * 3),
    st.sampled_from(["bool", "uint8", "int32", "uint64", "float32", "float64", "complex64"]),
    st.floats(0, 1),
)
def test_products_equal_the_dense_ones(sizes, dtype, density):
    random = np.random.default_rng(sizes)
    ones = random.random(sizes[:2]) < density
    a = (random.integers(0, 50, sizes[:2]) * ones).astype(dtype)
    b = random.integers(0, 50, sizes[:0:-1]).astype(dtype).T
    assert_array_equal((ferry.to_csr(a) @ b).get(), a @ b, strict=True)
    assert_array_equal((ferry.to_sparse(ones) @ b).get(), ones @ b, strict=True)


def test_shared_memory_cannot_change_a_matrix():
    columns, starts = ferry.asarray([1, 0], dtype=ferry.int32), ferry.asarray([0, 1, 2])
    values = np.array([2.0, 3.0])
    matrix = ferry.sparse.csr_from_arrays(
        ferry.asarray(values, copy=False), columns, starts, (2, 2)
    )
    for array in (values, columns, starts, *matrix.arrays()):
        np.asarray(array)[:] = 1 << 30
    assert (matrix @ [0.1, 10]).tolist() == [20, 3 * 0.1]


def test_pickles_and_reprs():
    spikes = pickle.loads(pickle.dumps(ferry.sparse.from_positions([5, 1, 5], (2, 3))))
    assert spikes.dense().tolist() == [[0, 1, 0], [0, 0, 1]]
    assert repr(spikes) == "BinaryArray(shape=(2, 3), nnz=2, device='cpu')"
    matrix = pickle.loads(pickle.dumps(ferry.to_csr([[0, 2.5], [0, 0]])))
    assert matrix.dense().tolist() == [[0, 2.5], [0, 0]]
    assert repr(matrix) == "CSRMatrix(shape=(2, 2), nnz=1, dtype=float32, device='cpu')"
    assert ferry.sparse.csr_from_coo([], [], [], (2, 1)).dense().tolist() == [[0], [0]]


def test_bad_input_raises(pocl):
    spikes = ferry.to_sparse([[1, 0]])
    with pytest.raises(IndexError, match=r"columns\[1\] is 2"):
        ferry.sparse.csr_from_coo([1, 1], [0, 0], [0, 2], (1, 2))
    with pytest.raises(ValueError, match="do not align"):
        spikes @ ferry.ones(3)
    with pytest.raises(ferry.DeviceError):
        spikes @ ferry.ones(2, device=pocl)
    with pytest.raises(TypeError, match="dense"):
        np.asarray(spikes)
    with pytest.raises(TypeError):
        np.ones(1) @ spikes


@pytest.mark.parametrize("axes", [1, 2])
def test_layers_chain(axes):
    random = np.random.default_rng(axes)
    ones = (random.random((2, 4, *(19,) * axes)) < 0.2).astype(np.float32)
    w = random.integers(-2, 3, (6, 2, *(3,) * axes)).astype(np.float32)
    options = {"padding": "same", "groups": 2, "bias": np.arange(6, dtype=np.float32)}
    conv, pool = (getattr(ferry, f"{name}{axes}d") for name in ("conv", "max_pool"))
    above = getattr(ferry.sparse, f"conv{axes}d_above")
    spikes = pool(above(ferry.to_sparse(ones), w, 4.5, **options), 3, 2, 1)
    dense = (conv(ferry.asarray(ones), w, **options) > 4.5).astype("float32")
    np.testing.assert_equal(np.asarray(spikes.dense()), np.asarray(pool(dense, 3, 2, 1)))
    assert 0 < spikes.density < 1
