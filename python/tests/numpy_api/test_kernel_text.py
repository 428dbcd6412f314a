"""Kernel text as people write it, and as the release's manual allowed, beside NumPy."""

import ferry
import ferry.cupy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

CPU = ferry.Device("cpu")


def put(values):
    return cp.asarray(values, device=CPU)


def launch(code, grid, block, *arguments, **options):
    given = [put(x) if isinstance(x, np.ndarray) else x for x in arguments]
    cp.RawKernel(code, "k")(grid, block, given, **options)
    return given[-1].get()


HELPERS = r"""
#define GLUE(a, b) a##b
#define LENGTH(words) (sizeof(#words) - 1)
#define CALL(f, first, ...) f(first, ##__VA_ARGS__)
typedef struct { float v[3]; short tag; } item;
typedef unsigned long long u64;
struct mixed { char c; __align__(8) int aligned; union { float f; unsigned u; }; };
__device__ unsigned word(float M_PI_F) { mixed m; m.f = M_PI_F; return m.u; }
__device__ int shifted(int x, int n) { x >>= n; return x; }
enum shade { DARK = -1, GREY, LIGHT = 5 };
__constant__ int primes[] = {2, 3, 5, 7};
__device__ float dot(const float a[3], const float *b) { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2]; }
__device__ void swap(int &a, int &b) { int kernel = a; a = b; b = kernel; }
__device__ int trace(int m[][2]) { return m[0][0] + m[1][1]; }
__device__ unsigned area(dim3 blockDim) { return blockDim.x * blockDim.y; }
__device__ int pick(int local) {
    int global = 0;
    switch (local) { case 0: global++; case 1: global += 2; break; default: global = -1; }
    return global;
}
__device__ int steps(int half) {
    int constant = 0;
    do { if (half == 1) goto local; half = half & 1 ? 3 * half + 1 : half >> 1; }
    while (++constant, true);
local:
    return constant;
}
__device__ int labelled(int n) { int r = 0; if (n) again: r++; return r; }
__device__ int bits(float x) { int r; memcpy(&r, &x, sizeof r); return r; }
__device__ float cleared() { float v[2] = {1, 2}; memset(v, 0, 4); return v[0] + v[1]; }
__device__ int swapped(int a, int b) { swap(a, b); return 10 * a + b; }
__device__ int unrolled() {
    int sum = 0;
#pragma unroll
    for (int k = 0; k < 4; k++) sum += primes[k];
    return sum;
}
"""
EXPRESSIONS = {
    "GLUE(1, 7) + LENGTH(a  b)": 20,
    "CALL(abs, -three) + CALL(max, three, 9)": 12,
    "dot(it.v, it.v) + sizeof(item)": 30,
    "swapped(1, three) + trace(m)": 36,
    "area(blockDim)": 1,
    "100 * pick(0) + 10 * pick(1) + pick(three)": 319,
    "steps(three) + labelled(0)": 7,
    "bits(1.0f) + cleared()": np.float32(0x3F800000) + np.float32(2),
    "*(unsigned *)&it.v[1] == __float_as_int(2.f)": 1,
    "unrolled() + DARK + GREY + LIGHT": 21,
    "(unsigned char)200 + (unsigned char)(97 + three)": 300,
    "~(unsigned short)three": -4,
    "(char)(three + 127) << 9": -126 * 512,
    "(u64)three << 40 >> 39": 6,
    "-three >> 1": -2,
    "abs(three - 5) - 4": -2,
    "abs(-2.5f) + pow(2, three) + pow(1.5f, 2) + pow(4.0f, 0.5)": 14.75,
    "min(three, 2.5f) + max(-1, 1u)": np.float32(2.5) + np.float32(2**32 - 1),
    "1.0 / three + 1 / three": 1 / 3,
    "0x1.8p1f + 0x10 + 010 + 0b11": 30,
    "-INFINITY": -np.inf,
    "CUDART_PI_F - M_PI": float(np.float32(np.pi)) - np.pi,
    "sizeof(three < 1) + sizeof 'a' + sizeof(float3) + sizeof m / sizeof m[0]": 16,
    "(three, 0.5f) ? -7 % three : 9": -1,
    "(z * conj(z) / 2.0f + 1.0f).real() + abs(z)": 18.5,
    "θ + 1'000": 1002,
    "word(1) + sizeof(mixed)": 0x3F800000 + 16,
    "(1u << (three + 29)) - 1": 2**32 - 1,
    "(1ull << (three + 29)) + ((char)64 << three) + shifted(-256, 32 + three)": 2**32 + 511,
    "(int)(three * 1e10f)": 2**31 - 1,
    "(int)(three * -1e10) + (long long)(three * -2.5f)": -(2**31) - 7,
    "(unsigned)(three * -1.f) + (int)sqrtf(-three)": 0,
    "(three * 100000000)" + " / (three - 2)" * 40: 300000000,
    "1000" + " / (2 - 1)" * 40: 1000,
}


def test_expressions_have_cudas_values_in_a_file_from_windows():
    lines = "".join(f"out[{k}] = {text};\n" for k, text in enumerate(EXPRESSIONS))
    code = f"""\ufeff#include <cupy/complex.cuh>
    {HELPERS} // größer
    extern "C" __global__ void k(int three, double *out) {{
        item it = {{{{1, 2, 3}}, 4}};
        int m[2][2] = {{{{1, 2}}, {{3, 4}}}}, θ\u00a0= 2;
        complex<float> z(three, 4);
        {lines}
    }}""".replace("\n", "\r\n")
    got = launch(code, (1,), (1,), 3, np.zeros(len(EXPRESSIONS)))
    assert dict(zip(EXPRESSIONS, got, strict=True)) == pytest.approx(EXPRESSIONS, rel=1e-12)


def test_atomics_in_a_grid_of_three_axes():
    code = """
    __device__ void raise(float *p, float x) {
        int *word = (int *)p, old = *word, assumed;
        do {
            assumed = old;
            old = atomicCAS(word, assumed, __float_as_int(fmaxf(x, __int_as_float(assumed))));
        } while (assumed != old);
    }
    extern "C" __global__ void k(const float *__restrict__ x, float *out) {
        __shared__ float most;
        const int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        const int b = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        if (!t) most = -INFINITY;
        __syncthreads();
        raise(&most, x[24 * b + t]);
        atomicAdd(out + 1, x[24 * b + t]);
        __syncthreads();
        if (!t) raise(out, most), atomicAdd(&out[2], most);
    }"""
    x = np.random.default_rng(0).integers(-99, 99, (12, 24)).astype("f4")
    got = launch(code, (2, 3, 2), (4, 3, 2), x, np.zeros(3, "f4"))
    assert_array_equal(got, [x.max(), x.sum(), x.max(1).sum()])


SCAN = """
__device__ void find(int *where) { *where = threadIdx.x; }
__device__ void locate(int &where) { where = threadIdx.x; }
extern "C" __global__ void k(const int *x, int n, int *out) {
    extern __shared__ int s[];
    %s
    s[threadIdx.x] = x[threadIdx.x];
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        int left = threadIdx.x >= step ? s[threadIdx.x - step] : 0;
        __syncthreads();
        s[threadIdx.x] += left;
    }
    out[threadIdx.x] = s[threadIdx.x];
done:
    out[threadIdx.x] += 0;
}"""


@pytest.mark.parametrize(
    "leaving",
    [
        "int j = threadIdx.x; if (n < 0) j = 0; if (j >= n) return;",
        "int j; find(&j); if (j >= n) return;",
        "int j[1]; locate(j[0]); if (j[0] >= n) return;",
        "int j = 0; for (int c = 0; c < threadIdx.x; c++) j++; if (j >= n) return;",
        "int a = 0, b = 0; for (int c = 0; c < 2; c++) { a = b; b = threadIdx.x; }"
        "if (a >= n) return;",
        "if (threadIdx.x >= n) goto done;",
        "if (threadIdx.x >= n) return;"
        "int2 far[] = {((const int2 *)x)[(long long)(threadIdx.x >= n) << 40]}; n = far[0].x;"
        "if (n != 1) return;",
    ],
)
def test_threads_leave_before_a_barrier_however_they_decide(leaving):
    x = np.arange(1, 17, dtype="i4")
    got = launch(SCAN % leaving, (1,), (16,), x, 11, np.zeros(16, "i4"), shared_mem=64)
    assert got.tolist() == [*x[:11].cumsum(), 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("leaving", "named"),
    [
        ("back: if (threadIdx.x >= n) return; if (n-- > 20) goto back;", "goto backwards"),
        ("if (threadIdx.x >= n) return; if (n > 1 && (__syncthreads(), 1)) n = 0;", "expression"),
    ],
)
def test_what_cannot_be_masked_is_refused(leaving, named):
    with pytest.raises(RuntimeError, match=named):
        launch(SCAN % leaving, (1,), (16,), np.zeros(16, "i4"), 11, np.zeros(16, "i4"))


@pytest.mark.parametrize(
    ("body", "named"),
    [("if (n) {", "never closed"), ("if (n);" + "else if (n);" * 20000, "branches")],
    ids=["unclosed", "endless"],
)
def test_text_that_a_compiler_would_choke_on_is_refused(body, named):
    with pytest.raises(RuntimeError, match=named):
        launch(f"__global__ void k(int n, int *x) {{ {body} }}", (1,), (1,), 1, np.zeros(1, "i4"))


def test_a_cast_in_a_macro_counts_as_a_write():
    code = "#define WRITABLE float *\n__global__ void k(const float *x) { *(WRITABLE)x = 5; }"
    x = put(np.zeros(1000, "f4"))
    pending = x + 1
    cp.RawKernel(code, "k")((1,), (1,), (x,))
    assert (x.get()[0], pending.get()[0]) == (5, 1)


def test_a_chain_of_typedefs_takes_no_long_time():
    chain = "".join(f"typedef t{k} t{k} t{k + 1};" for k in range(60))
    with pytest.raises(RuntimeError, match="a kernel takes numbers"):
        cp.RawKernel(f"typedef const t0; {chain} __global__ void k(t60 x) {{}}", "k").compile()


def test_a_return_within_a_macro_keeps_what_was_written():
    kernel = cp.ElementwiseKernel(
        "int32 x", "int32 y", "y = 1; NEED(x); y = 2", preamble="#define NEED(c) if (!(c)) return"
    )
    assert kernel(put(np.array([0, 1], "i4")), put(np.zeros(2, "i4"))).tolist() == [1, 2]


def test_an_elements_address_still_broadcasts():
    rows, row = np.arange(12, dtype="f4").reshape(4, 3), np.array([1, 10, 100], "f4")
    preamble = "FY_FUNCTION float at(const float *p) { return *p; }"
    out = put(np.zeros((4, 3), "f4"))
    ferry.ElementwiseKernel("const float *x, float *y", "y[i] = at(&x[i]);", preamble=preamble)(
        put(row), out
    )
    assert_array_equal(out.get(), np.broadcast_to(row, (4, 3)))
    dot = ferry.ReductionKernel(
        "float *x, float *y", "float", "at(&x[i]) * y[i]", "a + b", "0", preamble=preamble
    )
    assert_array_equal(dot(put(rows), put(row), axis=1).get(), rows @ row)


def test_an_elements_address_may_be_cast_or_bracketed():
    kernel = ferry.ElementwiseKernel(
        "int *x, int *y", "atomicAdd((unsigned *)&x[i], 1u); atomicAdd(&(y[i]), 2);"
    )
    x, y = put(np.arange(3, dtype="i4")), put(np.arange(3, dtype="i4"))
    kernel(x, y)
    assert (x.tolist(), y.tolist()) == ([1, 2, 3], [2, 3, 4])


def test_text_for_opencl_alone_and_the_drivers_macros():
    preamble = """
    #ifdef FY_OPENCL
    #pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
    constant float weights[2] = {2, 3};
    float first(global const float *p, local volatile float *q) { return *p + *q; }
    #endif
    #if defined(cl_khr_byte_addressable_store) && __OPENCL_C_VERSION__ >= CL_VERSION_1_1
    #define SEEN 1
    #else
    #define SEEN 0
    #endif
    #ifdef cl_nobody_has_this
    #error not for this device
    #endif"""
    body = """
    local volatile float s[2];
    private float c;
    int blockDim = fy_local_size(0);
    s[fy_local_id(0)] = x[fy_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 v = (float4)(first(x, s + 1), weights[1], blockDim, SEEN);
    if (fy_local_id(0) == 0) {
        vstore4(v.wzyx * 2, 0, out);
        out[4] = sincos(x[0], &c);
        out[5] = c;
    }"""
    out = put(np.zeros(6, "f4"))
    kernel = ferry.RawKernel("const float *x, float *out", body, preamble=preamble)
    kernel(1, 2, put(np.array([1, 4], "f4")), out)
    assert_allclose(out.get(), [2, 4, 6, 10, np.sin(1), np.cos(1)], 1e-6)


def test_an_error_under_a_drivers_macro_keeps_its_message():
    kernel = ferry.ElementwiseKernel(
        "float *x", "x[i] = 1;", preamble="#ifdef __OPENCL_VERSION__\nclass a {};\n#endif"
    )
    with pytest.raises(RuntimeError, match=r"preamble:2: a class"):
        kernel(put(np.zeros(1, "f4")))
