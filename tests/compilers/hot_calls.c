/* Typical large calls, whose kernels are the hot ones. It runs under a recorder, so nothing is
 * computed and the operands need no values. A title's kernels are those that its call launches. */
#include "support/support.h"

#include "recorder/journal.h"

#include <fnmatch.h>

static fy_tensor *stored(fy_dtype dtype, fy_dims shape) {
    fy_tensor *x = fy_empty(test_device(), dtype, shape);
    assert_ok(fy_eval(1, &x));
    return x;
}

#define F32(...) stored(FY_F32, FY_DIMS(__VA_ARGS__))
#define F16(...) stored(FY_F16, FY_DIMS(__VA_ARGS__))
#define U8(...) stored(FY_U8, FY_DIMS(__VA_ARGS__))
#define I32(...) stored(FY_I32, FY_DIMS(__VA_ARGS__))
#define I64(...) stored(FY_I64, FY_DIMS(__VA_ARGS__))
#define C64(...) stored(FY_C64, FY_DIMS(__VA_ARGS__))
#define MILLIONS (1 << 22)

/* Whether the case is wanted: FERRY_TEST_CALLS is a pattern for titles. */
static bool begin(const char *title) {
    const char *pattern = getenv("FERRY_TEST_CALLS");
    if (pattern && fnmatch(pattern, title, 0) != 0)
        return false;
    test_context("%s", title);
    journal_case(title);
    return true;
}

/* A solver reads zeros for its pivots, and calls the matrix singular once its kernels are queued.
 */
static void finish(fy_tensor *result) {
    if (!result && fy_error_code() == FY_ERR_NUMERIC)
        return;
    assert_made(result);
    assert_ok(fy_eval(1, &result));
    assert_ok(fy_synchronize(test_device()));
    fy_free(result);
}

#define CALL(title, result) (begin(title) ? finish(result) : (void)0)

static void fused_work(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    fy_tensor *x = F32(2048, 2048);
    fy_tensor *y = F32(2048, 2048);
    CALL("a * b + row", fy_add(fy_mul(x, y), F32(2048)));
    CALL("exp, log and tanh", fy_mul(fy_tanh(fy_exp(x)), fy_log(y)));
    CALL("transposed sum", fy_add(fy_permute_dims(x, FY_DIMS(1, 0)), y));
    CALL("sum", fy_sum(x, FY_ALL_AXES, false));
    CALL("sum of rows", fy_sum(x, FY_DIMS(1), false));
    CALL("sum of columns", fy_sum(x, FY_DIMS(0), false));
    CALL("argmax", fy_argmax(x, FY_DIMS(1), false));
    CALL("softmax", fy_softmax(x, 1));
    CALL("softmax of short rows", fy_softmax(F16(32768, 128), 1));
    CALL("softmax f16", fy_softmax(F16(2048, 2048), 1));
    CALL("cumulative sum", fy_cumulative_sum(F32(MILLIONS), 0, false));
    CALL("normal draws",
         fy_random_normal(fy_generator_global(), test_device(), FY_F32, FY_DIMS(MILLIONS)));
}

static void small_calls(void **state) {
    test_set_compile_mode(FY_COMPILE_NEVER);
    CALL("interpreted f32", fy_exp(fy_add(F32(100, 100), F32(100))));
}

static void products(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    fy_tensor *x = F32(4096, 4096);
    CALL("matmul", fy_matmul(x, x));
    CALL("matmul transposed", fy_matmul(x, fy_permute_dims(x, FY_DIMS(1, 0))));
    CALL("matmul f16", fy_matmul(F16(4096, 4096), F16(4096, 4096)));
    CALL("matmul unaligned", fy_matmul(F32(4095, 4095), F32(4095, 4095)));
    CALL("matmul of 16 rows", fy_matmul(F32(16, 4096), x));
    CALL("matmul of 4 rows", fy_matmul(F32(4, 4096), x));
    CALL("matmul of side 300", fy_matmul(F32(300, 300), F32(300, 300)));
    CALL("matmul batched", fy_matmul(F32(256, 64, 64), F32(256, 64, 64)));
    CALL("matrix times vector", fy_matmul(x, F32(4096)));
    CALL("matrix times vector f16", fy_matmul(F16(4096, 4096), F16(4096)));
    CALL("vector times matrix", fy_matmul(F32(4096), x));
    CALL("vector times f16 weights", fy_linear(F32(4096), F16(4096, 4096), NULL));
    CALL("vector times 8-bit blocks", fy_linear(F32(4096), U8(4096, 128, 34), NULL));
    CALL("vector times 4-bit blocks", fy_linear(F32(4096), U8(4096, 128, 18), NULL));
    CALL("matmul by f16 weights", fy_linear(x, F16(4096, 4096), NULL));
    CALL("matmul by 4-bit blocks", fy_linear(x, U8(4096, 128, 18), NULL));
    const fy_conv_options same = {.size = sizeof same, .same_padding = true};
    fy_tensor *images = F32(16, 64, 56, 56);
    CALL("conv 3x3", fy_conv2d(images, F32(64, 64, 3, 3), &same));
    CALL("conv 3x3 of 128 filters", fy_conv2d(images, F32(128, 64, 3, 3), &same));
    CALL("conv of one channel", fy_conv2d(F32(1, 1, 2048, 2048), F32(1, 1, 5, 5), &same));
    CALL("max pool", fy_max_pool2d(images, FY_DIMS(2, 2), NULL));
}

static fy_tensor *added_at(fy_tensor *x, const fy_tensor *values) {
    fy_tensor *indices = stored(FY_I64, fy_shape(values));
    assert_ok(fy_scatter_add(x, FY_DIMS(0), 1, &indices, values, FY_INDEX_CLIP));
    return x;
}

static fy_tensor *histogram(const fy_tensor *x) {
    fy_tensor *counts = NULL;
    assert_ok(fy_histogram(x, 256, (const double[]){0, 1}, &counts, NULL));
    return counts;
}

static fy_tensor *largest(const fy_tensor *x) {
    fy_tensor *values = NULL;
    assert_ok(fy_top_k(x, 10, 1, true, &values, NULL));
    return values;
}

static void sorts_and_indices(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    fy_tensor *x = F32(MILLIONS);
    CALL("sort", fy_sort(x, 0, false));
    CALL("argsort", fy_argsort(x, 0, false));
    CALL("argsort i64", fy_argsort(I64(MILLIONS), 0, false));
    CALL("sort of rows", fy_sort(F32(4096, 1000), 1, false));
    CALL("top k", largest(F32(256, 50000)));
    CALL("take", fy_take(F32(50000, 256), I64(16384), 0, FY_INDEX_CLIP));
    CALL("scatter-add i32", added_at(I32(100000), I32(MILLIONS)));
    CALL("scatter-add i64", added_at(I64(100000), I64(MILLIONS)));
    CALL("scatter-add", added_at(F32(100000), x));
    CALL("histogram", histogram(x));
}

static void transforms(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    CALL("fft of rows", fy_fft(C64(4096, 1024), 1024, 1, FY_FFT_BACKWARD));
    CALL("fft", fy_fft(C64(MILLIONS), MILLIONS, 0, FY_FFT_BACKWARD));
    CALL("fft with a large radix", fy_fft(C64(4096, 992), 992, 1, FY_FFT_BACKWARD));
    CALL("rfft of rows", fy_rfft(F32(4096, 1024), 1024, 1, FY_FFT_BACKWARD));
}

static fy_tensor *triangle(const fy_tensor *x) {
    fy_tensor *q = NULL;
    fy_tensor *r = NULL;
    assert_ok(fy_qr(x, false, &q, &r));
    return q;
}

static void linear_algebra(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    CALL("solve", fy_solve(F32(768, 768), F32(768, 16)));
    CALL("cholesky", fy_cholesky(F32(768, 768), false));
    CALL("qr", triangle(F32(1024, 256)));
    CALL("eigvalsh batched", fy_eigvalsh(F32(1024, 16, 16)));
    CALL("svdvals batched", fy_svdvals(F32(1024, 16, 16)));
}

/* The images have no ones, which changes no kernel. */
static void sparse_images(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    fy_tensor *x = F32(16, 32, 64, 64);
    CALL("sparse conv",
         fy_sparse_conv2d(fy_sparse_from_dense(x, fy_float(0.5)), F32(64, 32, 3, 3), NULL));
}

static void images(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    fy_tensor *x = U8(4096, 4096);
    const double turn[] = {0.8, -0.6, 9, 0.6, 0.8, 9};
    CALL("Gaussian u8", fy_gaussian_filter(x, 2, (const double[]){2, 2}, NULL));
    CALL("erosion u8", fy_grey_erosion(x, (fy_footprint){FY_DIMS(15, 15)}, NULL));
    CALL("median of 5 by 5", fy_median_filter(x, (fy_footprint){FY_DIMS(5, 5)}, NULL));
    CALL("resize u8", fy_resize(x, FY_DIMS(3000, 3000), NULL));
    CALL("linear warp u8", fy_warp_affine(x, turn, FY_DIMS(4096, 4096), 1, NULL));
}

static void layers(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    const fy_attention_options causal = {sizeof causal, .causal = true};
    fy_tensor *cache = F16(8, 4096, 128);
    CALL("attention to a prompt", fy_attention(F32(32, 4096, 128), cache, cache, &causal));
    fy_tensor *narrow = F16(3, 2048, 64);
    CALL("attention of width 64", fy_attention(F32(9, 2048, 64), narrow, narrow, &causal));
    CALL("attention to a cache", fy_attention(F32(32, 1, 128), cache, cache, &causal));
    CALL("rotary embedding", fy_rotary(cache, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(fused_work),        TEST(small_calls), TEST(products),
        TEST(sorts_and_indices), TEST(transforms),  TEST(linear_algebra),
        TEST(sparse_images),     TEST(images),      TEST(layers),
    };
    return RUN_TESTS(tests);
}
