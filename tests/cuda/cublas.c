/* The cuBLAS hook on the stand-in: layouts, types and precision. */
#include "backends.h"
#include "support/support.h"

#include "device/device.h"
#include "stand_in/stand_in.h"

static const fyi_backend *const cuda = &fyi_cuda_backend;

/* Matrices on the device, with their host copy. */
typedef struct operand {
    fyi_matrices layout;
    void *host;
    size_t bytes;
} operand;

/* Filled with `value`, or with small random integers if that is 0. They begin one element in. */
static operand make(fy_dtype dtype, int64_t batch, int64_t rows, int64_t columns, bool transposed,
                    double value) {
    int64_t leading = (transposed ? rows : columns) + test_random_int(0, 3);
    int64_t stride = leading * (transposed ? columns : rows) + test_random_int(0, 3);
    size_t count = (size_t)(batch * stride + 1);
    operand made = {
        {{NULL, 0}, batch > 1 ? stride : 0, transposed ? 1 : leading, transposed ? leading : 1}};
    made.bytes = count * fy_dtype_size(dtype);
    made.host = test_memory(made.bytes);
    for (size_t i = 0; i < count * type_parts(dtype); i++)
        store_part(dtype, made.host, i, value != 0 ? value : (double)test_random_int(-3, 4));
    assert_ok(cuda->allocate(test_device(), made.bytes, &made.layout.address.memory));
    assert_ok(cuda->write(test_device(), made.layout.address, made.host, made.bytes));
    made.layout.address.offset = fy_dtype_size(dtype);
    return made;
}

static size_t part_index(fy_dtype dtype, const operand *x, int64_t batch, int64_t row,
                         int64_t column) {
    const fyi_matrices *at = &x->layout;
    return type_parts(dtype) * (size_t)(1 + batch * at->batch_stride + row * at->row_stride +
                                        column * at->column_stride);
}

static double part(fy_dtype dtype, const operand *x, size_t index, size_t which) {
    return which < type_parts(dtype) ? load_part(dtype, x->host, index + which) : 0;
}

/* Updates the host copy of c. */
static void multiply_on_host(const fyi_gemm *gemm, const operand *a, const operand *b, operand *c) {
    fy_dtype dtype = gemm->dtype;
    for (int64_t flat = 0; flat < gemm->batch * gemm->m * gemm->n; flat++) {
        int64_t batch = flat / gemm->n / gemm->m;
        int64_t row = flat / gemm->n % gemm->m;
        int64_t column = flat % gemm->n;
        double sum[2] = {0, 0};
        for (int64_t k = 0; k < gemm->k; k++) {
            size_t i = part_index(dtype, a, batch, row, k);
            size_t j = part_index(dtype, b, batch, k, column);
            for (size_t which = 0; which < 2; which++)
                sum[which] += part(dtype, a, i, 0) * part(dtype, b, j, which) +
                              (which ? 1 : -1) * part(dtype, a, i, 1) * part(dtype, b, j, !which);
        }
        size_t out = part_index(dtype, c, batch, row, column);
        for (size_t which = 0; which < type_parts(dtype); which++)
            store_part(dtype, c->host, out + which,
                       gemm->alpha * sum[which] +
                           (gemm->beta != 0 ? gemm->beta * part(dtype, c, out, which) : 0));
    }
}

static void *run(fyi_gemm gemm, const operand *a, const operand *b, const operand *c) {
    bool done = false;
    gemm.a = a->layout;
    gemm.b = b->layout;
    gemm.c = c->layout;
    assert_ok(cuda->gemm(test_device(), &gemm, &done));
    assert_true(done);
    void *result = test_memory(c->bytes);
    assert_ok(cuda->read(test_device(), (fyi_address){gemm.c.address.memory, 0}, result, c->bytes));
    return result;
}

static void matches_the_host_in_every_layout_and_type(void **state) {
    for (int round = 0; round < 300; round++) {
        fy_dtype dtype = (fy_dtype)test_random_int(FY_F16, FY_C128 + 1);
        fyi_gemm gemm = {dtype,
                         test_random_int(1, 4),
                         test_random_int(1, 5),
                         test_random_int(1, 5),
                         test_random_int(1, 5),
                         round % 3 ? 1 : -2,
                         round % 5 < 2 ? 0.5 : 0};
        test_context("round %d in %s", round, fy_dtype_name(dtype));
        operand a = make(dtype, round % 7 ? gemm.batch : 1, gemm.m, gemm.k, round & 1, 0);
        operand b = make(dtype, round % 11 ? gemm.batch : 1, gemm.k, gemm.n, round & 2, 0);
        operand c = make(dtype, gemm.batch, gemm.m, gemm.n, false, gemm.beta != 0 ? 0 : NAN);
        /* The contract lets both strides be 1 only for one column. */
        if ((a.layout.row_stride == a.layout.column_stride && gemm.k > 1) ||
            (b.layout.row_stride == b.layout.column_stride && gemm.n > 1))
            continue;
        void *result = run(gemm, &a, &b, &c);
        multiply_on_host(&gemm, &a, &b, &c);
        for (size_t i = 0; i < c.bytes / fy_dtype_size(dtype) * type_parts(dtype); i++) {
            double got = load_part(dtype, result, i);
            double expected = load_part(dtype, c.host, i);
            if (got != expected && !(isnan(got) && isnan(expected)))
                FAIL("part %zu is %g, not %g", i, got, expected);
        }
    }
}

/* The sum of `k` products of `value` and 1. */
static double dot(fy_dtype dtype, int64_t k, double value, bool allow_tf32) {
    operand a = make(dtype, 1, 1, k, false, value);
    operand b = make(dtype, 1, k, 1, false, 1);
    operand c = make(dtype, 1, 1, 1, false, NAN);
    fyi_gemm gemm = {dtype, 1, 1, 1, k, 1, 0, .allow_tf32 = allow_tf32};
    return load_part(dtype, run(gemm, &a, &b, &c), 1);
}

static void sums_sixteen_bit_types_in_f32(void **state) {
    assert_true(dot(FY_F16, 4096, 1, false) == 4096);
    assert_true(dot(FY_BF16, 4096, 1, false) == 4096);
}

static void uses_tf32_only_on_request(void **state) {
    assert_true(dot(FY_F32, 1, 1 + 0x1p-20, false) == 1 + 0x1p-20);
    assert_true(dot(FY_F32, 1, 1 + 0x1p-20, true) == 1);
    assert_true(dot(FY_F64, 1, 1 + 0x1p-40, true) == 1 + 0x1p-40);
}

static void assert_declines(fy_device *device, fy_dtype dtype, int64_t k) {
    fyi_matrices x = {.row_stride = k, .column_stride = 1};
    bool done = true;
    assert_ok(cuda->allocate(device, 16, &x.address.memory));
    assert_ok(cuda->gemm(device, &(fyi_gemm){dtype, 1, 1, 1, k, 1, 0, x, x, x}, &done));
    assert_false(done);
}

static void leaves_to_the_built_in_kernel_what_it_cannot_take(void **state) {
    assert_declines(test_device(), FY_I32, 1);
    assert_declines(test_device(), FY_F32, INT64_C(1) << 31);
    assert_declines(test_second_device(), FY_BF16, 1); /* an sm_75 card */
}

static void does_without_the_library(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_CUBLAS_LIBRARY=/no/such/cublas"));
        return;
    }
    assert_null(cuda->gemm_provider(test_device()));
    assert_declines(test_device(), FY_F32, 1);
}

static void releasing_the_caches_destroys_the_handle(void **state) {
    assert_true(dot(FY_F32, 2, 1, false) == 2);
    long handles = stand_in_count.blas_handles;
    cuda->release_caches(test_device());
    assert_int_equal(stand_in_count.blas_handles, handles - 1);
    assert_true(dot(FY_F32, 3, 1, false) == 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(matches_the_host_in_every_layout_and_type),
        TEST(sums_sixteen_bit_types_in_f32),
        TEST(uses_tf32_only_on_request),
        TEST(leaves_to_the_built_in_kernel_what_it_cannot_take),
        TEST(does_without_the_library),
        TEST(releasing_the_caches_destroys_the_handle),
    };
    return RUN_TESTS(tests);
}
