/* Whole __global__ functions, against values worked out on the host. */
#include "support/support.h"

#define TEXT(...) #__VA_ARGS__

/* clang-format off */
static const char textbook[] = "#include <cuda_runtime.h>\n#define TILE 4\n" TEXT(
    typedef float real;
    extern "C" {
    __global__ void __launch_bounds__(256)
    multiply(const real *__restrict__ a, const real *__restrict__ b, real *c, int side) {
        __shared__ real left[TILE][TILE], right[TILE][TILE + 1];
        const int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
        real sum = 0.0;
        for (int start = 0; start < side; start += TILE) {
            int across = start + threadIdx.x, down = start + threadIdx.y;
            left[threadIdx.y][threadIdx.x] =
                row < side && across < side ? a[row * side + across] : 0;
            right[threadIdx.y][threadIdx.x] =
                down < side && column < side ? b[down * side + column] : 0;
            __syncthreads();
            for (int k = 0; k < TILE; ++k)
                sum += left[threadIdx.y][k] * right[k][threadIdx.x];
            __syncthreads();
        }
        if (row < side && column < side)
            c[row * side + column] = sum;
    }

    __device__ float block_sum(float own) {
        extern __shared__ float parts[];
        parts[threadIdx.x] = own;
        __syncthreads();
        for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
            if (threadIdx.x < half)
                parts[threadIdx.x] += parts[threadIdx.x + half];
            __syncthreads();
        }
        return parts[0];
    }

    __global__ void total(const float x[], size_t count, float *sum) {
        float own = 0;
        const size_t stride = gridDim.x * blockDim.x;
        for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
            own += x[i];
        own = block_sum(own);
        if (threadIdx.x == 0)
            atomicAdd(sum, own);
    }

    __global__ void histogram(const unsigned char *x, int count, unsigned int *bins, int *facts) {
        __shared__ unsigned int local[8];
        if (threadIdx.x < 8)
            local[threadIdx.x] = 0;
        __syncthreads();
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < count) {
            atomicAdd(&local[x[i] % 8], 1);
            atomicMax(facts, x[i]);
            atomicSub(facts + 1, 2);
            atomicInc((unsigned *)&facts[2], 6);
        }
        __syncthreads();
        if (threadIdx.x < 8)
            atomicAdd(bins + threadIdx.x, local[threadIdx.x]);
    }

    __global__ void chain(float2 *first, const float *again, float *other, int pitch, bool flag) {
        first->y = flag ? 50 : 60;
        other[pitch] = again[1] + 1;
    }
    });
/* clang-format on */

/* Frees the kernel. */
static void launch(fy_kernel *kernel, fy_dims grid, fy_dims block, size_t shared_bytes,
                   size_t count, fy_tensor *const *arguments) {
    fy_status status = fy_cuda_launch(kernel, grid, block, shared_bytes, count, arguments);
    fy_kernel_free(kernel);
    if (block.values[0] > 1 && !test_takes_wide_groups()) {
        assert_contains(fy_error_message(), "is too large");
        SKIP("blocks of several threads, which a device with groups of 1 refuses");
    }
    assert_ok(status);
}

static fy_kernel *from_textbook(const char *name) {
    return fy_cuda_kernel(textbook, name, NULL);
}

static void multiplies_in_tiles(void **state) {
    enum {
        SIDE = 7
    };
    double a[SIDE * SIDE], b[SIDE * SIDE], c[SIDE * SIDE] = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        a[i] = (double)test_random_int(-9, 9);
        b[i] = (double)test_random_int(-9, 9);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        for (int k = 0; k < SIDE; k++)
            c[i] += a[i / SIDE * SIDE + k] * b[k * SIDE + i % SIDE];
    const fy_dims shape = FY_DIMS(SIDE, SIDE);
    fy_tensor *out = fy_empty(test_device(), FY_F32, shape);
    launch(from_textbook("multiply"), FY_DIMS(2, 2), FY_DIMS(4, 4, 1), 0,
           FY_LIST(tensor_of(FY_F32, shape, a), tensor_of(FY_F32, shape, b), out, fy_int(SIDE)));
    assert_close(out, COUNT_OF(c), c, 0, 0);
}

static void sums_in_shared_memory_sized_at_the_launch(void **state) {
    fy_tensor *sum = VECTOR(FY_F32, 0.5);
    launch(from_textbook("total"), FY_DIMS(3), FY_DIMS(16), 16 * sizeof(float),
           FY_LIST(tensor_counting(FY_F32, FY_DIMS(200)), fy_int(200), sum));
    assert_values(sum, 19900.5);
    launch(from_textbook("total"), FY_DIMS(1), FY_DIMS(16), 16 * sizeof(float),
           FY_LIST(fy_empty(test_device(), FY_F32, FY_DIMS(0)), fy_int(0), sum));
    assert_values(sum, 19900.5);
}

/* clang-format off */
static const char leavers[] = TEXT(
    __device__ int neighbour(int own, int count) {
        __shared__ int row[8];
        row[threadIdx.x] = own;
        __syncthreads();
        int next = row[(threadIdx.x + 1) % count];
        __syncthreads();
        return next;
    }

    __global__ void scan(int *x, int n) {
        __shared__ int row[8];
        const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
        if (i >= n)
            return;
        int own = x[i];
        for (int step = 1;; step *= 2) {
            if (step == blockDim.x)
                break;
            row[t] = own;
            __syncthreads();
            own += t >= step ? row[t - step] : 0;
            __syncthreads();
        }
        x[i] = own;
    }

    __device__ void reverse_front(int *x, int place, int count) {
        __shared__ int row[8];
        if (place >= count)
            return;
        row[place] = x[place];
        __syncthreads();
        x[place] = row[count - 1 - place];
    }

    __global__ void reverse(int *x) {
        reverse_front(x, threadIdx.x, 3);
    }

    __global__ void turn(int *x, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) {
            int count = min(n - (int)blockIdx.x * 8, 8);
            x[i] = 100 + neighbour(neighbour(x[i], count), count);
        }
    });
/* clang-format on */

static void threads_may_leave_before_a_barrier(void **state) {
    if (strcmp(test_properties(test_device()).backend, "cuda") == 0)
        SKIP("barriers that only some threads reach, which CUDA's stand-in refuses");
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(14));
    launch(fy_cuda_kernel(leavers, "scan", NULL), FY_DIMS(3), FY_DIMS(8), 0,
           FY_LIST(x, fy_int(11)));
    assert_values(x, 0, 1, 3, 6, 10, 15, 21, 28, 8, 17, 27, 11, 12, 13);
    launch(fy_cuda_kernel(leavers, "turn", NULL), FY_DIMS(3), FY_DIMS(8), 0,
           FY_LIST(x, fy_int(11)));
    assert_values(x, 103, 106, 110, 115, 121, 128, 100, 101, 127, 108, 117, 11, 12, 13);
    launch(fy_cuda_kernel(leavers, "reverse", NULL), FY_DIMS(1), FY_DIMS(8), 0, FY_LIST(x));
    assert_values(x, 110, 106, 103, 115, 121, 128, 100, 101, 127, 108, 117, 11, 12, 13);
}

static void counts_with_atomics(void **state) {
    double x[100], counts[8] = {0}, largest = 0;
    for (size_t i = 0; i < COUNT_OF(x); i++) {
        x[i] = (double)test_random_int(0, 256);
        counts[(int)x[i] % 8]++;
        largest = fmax(largest, x[i]);
    }
    fy_tensor *bins = fy_zeros(test_device(), FY_I32, FY_DIMS(8));
    fy_tensor *facts = fy_zeros(test_device(), FY_I32, FY_DIMS(3));
    launch(from_textbook("histogram"), FY_DIMS(7), FY_DIMS(16), 0,
           FY_LIST(tensor_of(FY_U8, FY_DIMS(100), x), fy_int(100), bins, facts));
    assert_close(bins, 8, counts, 0, 0);
    assert_values(facts, largest, -200, 100 % 7);
}

static void adds_doubles_and_wide_integers_atomically(void **state) {
    if (!test_has_type(FY_F64))
        SKIP("atomics of 64 bits, without fp64");
    fy_tensor *sum = VECTOR(FY_F64, 1e10);
    fy_tensor *count = VECTOR(FY_U64, 0);
    launch(fy_cuda_kernel("__global__ void k(double *sum, unsigned long long *count, double step) {"
                          "atomicAdd(sum, step); atomicAdd(count, 1ULL << 33); }",
                          "k", NULL),
           FY_DIMS(8), FY_DIMS(8), 0, FY_LIST(sum, count, fy_float(0.25)));
    assert_values(sum, 1e10 + 16);
    assert_values(count, 0x1p39);
}

static void pointers_alias_and_reach_as_in_cuda(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 4), 0, 1, 2, 3, 4, 5, 6, 7);
    assert_ok(fy_eval(FY_LIST(x)));
    fy_tensor *reader = fy_add(fy_select(x, 0, 1), fy_float(10));
    fy_tensor *corner = fy_slice(fy_select(x, 0, 0), 0, 3, 4, 1);
    launch(from_textbook("chain"), FY_DIMS(1), FY_DIMS(1), 0,
           FY_LIST(fy_transpose(x), x, corner, fy_int(4), fy_bool(true)));
    assert_values(x, 0, 50, 2, 3, 4, 5, 6, 51);
    assert_values(reader, 14, 15, 16, 17);
}

static void indices_that_it_writes_are_checked_again(void **state) {
    fy_tensor *at = fy_zeros(test_device(), FY_I64, FY_DIMS(2));
    fy_tensor *table = VECTOR(FY_F32, 4, 5);
    assert_values(fy_take(table, at, 0, FY_INDEX_CHECK), 4, 4);
    launch(fy_cuda_kernel(
               "__global__ void k(const long long *at) { const_cast<long long *>(at)[1] = 9; }",
               "k", NULL),
           FY_DIMS(1), FY_DIMS(1), 0, FY_LIST(at));
    assert_fails(fy_take(table, at, 0, FY_INDEX_CHECK), FY_ERR_INDEX, "9");
}

static void templates_run_only_on_cuda(void **state) {
    fy_kernel *kernel =
        fy_cuda_kernel("\ntemplate <int N, class V> __device__ V part(V v) { return v / N; }\n"
                       "__global__ void k(int *x) { x[0] = part<2>(x[0]) / part<1>(x[1]); }",
                       "k", NULL);
    fy_tensor *x = VECTOR(FY_I32, 60, 5);
    bool is_cuda = strcmp(test_properties(test_device()).backend, "cuda") == 0;
    if (is_cuda)
        assert_ok(fy_cuda_launch(kernel, FY_DIMS(1), FY_DIMS(1), 0, FY_LIST(x)));
    else
        assert_refused(fy_cuda_launch(kernel, FY_DIMS(1), FY_DIMS(1), 0, FY_LIST(x)),
                       FY_ERR_COMPILE, "k:2:", "template");
    fy_kernel_free(kernel);
    assert_values(x, is_cuda ? 6 : 60, 5);
}

static void refuses_bad_text_and_arguments(void **state) {
    static const char *const cases[][2] = {
        {"__global__ void other(int *x) {}", "it has other"},
        {"__device__ void k(int *x) {}", "no __global__ function"},
        {"template <class V>\n__global__ void k(V *x) {}", "k:1: the kernel is a template"},
        {"struct s { int a; };\n__global__ void k(s given, int *x) {}", "k:2: given is a \"s\""},
        {"__global__ void k(float **rows) {}", "pointer to pointers"},
        {"__global__ void k() {}", "no parameters"},
        {"#include <thrust/sort.h>", "thrust/sort.h"},
        {"#if 1 +\n#endif", "condition"},
        {"#ifndef SIZE\n#error give a SIZE\n#endif", "k:2: #error give a SIZE"},
        {"#if 1", "#endif"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(fy_cuda_kernel(cases[i][0], "k", NULL), FY_ERR_COMPILE, cases[i][1]);
    assert_fails(fy_cuda_kernel(NULL, "k", NULL), FY_ERR_ARGUMENT, "NULL");

    fy_kernel *kernel = from_textbook("total");
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    const fy_dims one = FY_DIMS(1);
    assert_refused(fy_cuda_launch(kernel, one, one, 4, FY_LIST(x, x)), FY_ERR_ARGUMENT,
                   "3 arguments");
    assert_refused(fy_cuda_launch(kernel, one, one, 4, FY_LIST(VECTOR(FY_I32, 1), fy_int(1), x)),
                   FY_ERR_TYPE, "x takes f32, not i32");
    assert_refused(fy_cuda_launch(kernel, one, one, 4, FY_LIST(x, fy_float(1), x)), FY_ERR_TYPE,
                   "count takes u64");
    assert_refused(fy_cuda_launch(kernel, one, one, SIZE_MAX, FY_LIST(x, fy_int(1), x)),
                   FY_ERR_ARGUMENT, "shared memory");
    assert_refused(fy_cuda_launch(kernel, FY_NO_DIMS, one, 4, FY_LIST(x, fy_int(1), x)),
                   FY_ERR_ARGUMENT, "not a grid");
    fy_kernel_free(kernel);
    assert_values(x, 1, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(multiplies_in_tiles),
        TEST(sums_in_shared_memory_sized_at_the_launch),
        TEST(threads_may_leave_before_a_barrier),
        TEST(counts_with_atomics),
        TEST(adds_doubles_and_wide_integers_atomically),
        TEST(pointers_alias_and_reach_as_in_cuda),
        TEST(indices_that_it_writes_are_checked_again),
        TEST(templates_run_only_on_cuda),
        TEST(refuses_bad_text_and_arguments),
    };
    return RUN_TESTS(tests);
}
