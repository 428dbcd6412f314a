"""CuPy's kinds of kernel, beside NumPy and the math module. Both devices run them through PoCL."""

import math
import pickle
import statistics

import ferry
import ferry.cupy as cp
import numpy as np
import pytest
from conformance import sample
from numpy.testing import assert_allclose, assert_array_equal


def put(values, device="cpu"):
    return cp.asarray(values, device=ferry.Device(device))


SQUARED = cp.ElementwiseKernel("T x, T y", "T z", "T d = x - y; z = d * d", "squared")


def test_elementwise_broadcasts_and_makes_or_fills_outputs(device):
    x, y = sample((2, 5), "f4"), sample(5, "f4", seed=1)
    z = SQUARED(put(x, device), put(y, device))
    assert type(z) is cp.ndarray
    assert z.dtype == x.dtype
    assert_array_equal(z.get(), (x - y) ** 2)
    pending = z + 1
    assert SQUARED(put(x, device), 5, z) is z
    assert_array_equal(z.get(), (x - 5) ** 2)
    assert_array_equal(pending.get(), (x - y) ** 2 + 1)
    assert SQUARED(put(x[:0], device), 5).shape == (0, 5)


@pytest.mark.parametrize("dtype", ["i1", "u8", "f2", "c16"])
def test_placeholders_take_any_type(dtype):
    x = sample(7, dtype)
    three = x.dtype.type(3)
    assert_allclose(
        pickle.loads(pickle.dumps(SQUARED))(put(x), three).get(), (x - three) ** 2, 2e-3
    )


def test_raw_arguments_and_size():
    x = sample((2, 3), "f4")
    reverse = cp.ElementwiseKernel(
        "T x, raw T y", "T z", "z = x + y[_ind.size() - i - 1] * y.size()"
    )
    assert_allclose(reverse(put(x), put(x).T).get(), x + 6 * x.T.ravel()[::-1].reshape(2, 3), 1e-6)
    count = cp.ElementwiseKernel("int64 step", "raw int32 y", "atomicAdd(&y[i % 2], i * step)")
    y = put(np.zeros(2, "i4"))
    count(10, y, size=5)
    assert y.tolist() == [60, 40]
    assert count(0, size=3).shape == (3,)


def test_halves_and_raw_bools_convert_as_in_cuda():
    flags = put(np.zeros(3, bool))
    kernel = cp.ElementwiseKernel("float16 x", "raw bool y", "float16 own = x; y[i] = own")
    assert kernel(put(np.array([256, 0, 0.5], "f2")), flags).tolist() == [True, False, True]


def test_several_outputs_and_the_parts_around_the_operation():
    kernel = cp.ElementwiseKernel(
        "t x",
        "t low, int32 high",
        "if (x < 0) continue;\nfor (int i = 0; i < STEPS; ++i) total += twice(x);\nlow = x",
        preamble="__device__ t twice(t v) { return 2 * v; }",
        options=("-DSTEPS=3", "--std=c++17"),
        loop_prep="t total = 1; low = -1",
        after_loop="high = total",
    )
    low, high = kernel(put(np.array([2.0, -4.0])))
    assert (low.tolist(), high.tolist()) == ([2, -1], [13, 1])
    one = put(np.ones(1))
    assert isinstance(cp.ElementwiseKernel("T x", "T z", "z = x", return_tuple=True)(one), tuple)
    assert cp.ElementwiseKernel("T x", "T z", "z = x", no_return=True)(one) is None


@pytest.mark.parametrize(("dtype", "tolerance"), [("f4", 1e-5), ("f8", 1e-13)])
def test_the_inverses_of_the_error_function(dtype, tolerance):
    p = np.array([1e-30, 1e-9, 0.01, 0.3, 0.4999, 0.75, 0.999], dtype)
    kernel = cp.ElementwiseKernel("T p", "T x, T y", "x = normcdfinv(p); y = erfinv(p)")
    x, y = kernel(put(p))
    assert_allclose(x.get(), [statistics.NormalDist().inv_cdf(v) for v in p.tolist()], tolerance)
    assert_allclose([math.erf(v) for v in y.tolist()], p, tolerance)


def test_reductions(device):
    x = sample((3, 4, 5), "f4")
    norm = cp.ReductionKernel("T x", "T y", "x * x", "a + b", "y = sqrt(a)", "0", "norm")
    assert_allclose(norm(put(x, device), axis=1).get(), np.linalg.norm(x, axis=1), 1e-6)
    out = put(np.zeros((1, 4, 1), "f4"), device)
    assert norm(put(x, device), axis=(0, -1), keepdims=True, out=out) is out
    assert_allclose(out.get(), np.sqrt((x * x).sum((0, 2), keepdims=True)), 1e-6)
    assert norm(put(x[:0], device)).item() == 0


def test_a_reduction_has_its_own_type_scalars_and_sizes():
    x, mask = np.full((300, 2), 100, "i1"), np.array([True, False])
    mean = cp.ReductionKernel(
        "T a, S mask, float32 shift",
        "float32 mean, int64 total",
        "mask ? a : 1",
        "a + b",
        "total = a; mean = a / (_in_ind.size() / _out_ind.size()) + shift",
        0,
        reduce_type="long long",
    )
    means, totals = mean(put(x), put(mask), 0.5, axis=0)
    assert (means.tolist(), totals.tolist()) == ([100.5, 1.5], [30000, 300])
    largest = cp.ReductionKernel("T x", "T out", "x", "max(a, b)", "out = a", None)
    assert largest(put(np.array([-3, -2, -5]))).item() == -2
    with pytest.raises(ValueError, match="no identity"):
        largest(put(np.zeros(0)))


MODULE = r"""
#include <cupy/complex.cuh>
#include <cuda_fp16.h>
extern "C" {
__global__ void axpy(const complex<float> *x, complex<float> *y, float a, int n) {
    int k = blockDim.x * blockIdx.x + threadIdx.x;
    if (k < n) y[k] += a * x[k] OP 2;
}
__global__ void mirror(half *x, bool flag) {
    extern __shared__ float row[];
    row[threadIdx.x] = __half2float(x[threadIdx.x] * x[threadIdx.x]);
    __syncthreads();
    x[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x] + flag;
}
}"""


def test_raw_kernels_see_memory_as_it_lies(device):
    module = cp.RawModule(code=MODULE, options=("-D OP=/",))
    x = sample((3, 4), "c8")
    y = put(np.zeros((3, 4), "c8"), device)
    module.get_function("axpy")((3,), (5, 1), (put(x, device).T, y, np.float32(3), 12))
    assert_allclose(y.get(), 1.5 * x, 1e-6)
    halves = put(np.array([1, 2, 3], "f2"), device)
    cp.RawKernel(MODULE, "mirror")((1,), (3,), args=(halves, np.True_), shared_mem=12)
    assert halves.tolist() == [10, 5, 2]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("SQUARED(x)", TypeError, "Wrong number"),
        ("SQUARED(x, x.astype('f4'))", TypeError, "y takes float64, not float32"),
        ("SQUARED(x, np.ones(3))", TypeError, "ndarray"),
        ("SQUARED(x, x, 1)", TypeError, "outputs must be arrays"),
        ("SQUARED(x, x[:2])", ValueError, "broadcast"),
        ("SQUARED(x, x, x[:1])", ValueError, "Out shape"),
        ("SQUARED(x, x, size=3)", ValueError, "size"),
        ("SQUARED(1, 2)", ValueError, "undecided"),
        ("SQUARED(x, x, stream=1)", TypeError, "Stream"),
        ("cp.ElementwiseKernel('X x', 'Z z', 'z = x')(x)", TypeError, "type Z"),
        ("cp.ElementwiseKernel('T i', 'T z', 'z = i')", ValueError, "position"),
        ("cp.ElementwiseKernel('x', 'T z', 'z = x')", ValueError, "parameter"),
        ("cp.ElementwiseKernel('T x', 'T z', 'z = x', '1')", ValueError, "Invalid kernel name"),
        (
            "cp.ElementwiseKernel('T x', 'T z', '\\nz = __shfl(x, 1)')(x)",
            Exception,
            "kernel:2: a warp",
        ),
        (
            "cp.ElementwiseKernel('T x', 'T z', '', preamble='\\nclass a;')(x)",
            Exception,
            "preamble:2",
        ),
        ("cp.RawKernel(MODULE, 'axpy', ('-I/usr/include',))", NotImplementedError, "-I"),
        ("cp.RawKernel(MODULE, 'axpy')((1,), (1,), (x, x, 1, 1))", TypeError, "x takes c64"),
        ("cp.RawModule(code=MODULE).get_function('absent')", Exception, "axpy, mirror"),
        ("cp.RawModule(path='a.cubin')", NotImplementedError, "path"),
    ],
)
def test_bad_calls(call, error, words):
    with pytest.raises(error, match=words):
        eval(call, globals(), {"x": put(np.ones(3))})
