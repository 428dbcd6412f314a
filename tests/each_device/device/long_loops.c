/* Jobs with few results and much work for each. A GPU must cut them up, and the CUDA stand-in's
 * watchdog ends any that it does not. */
#include "support/support.h"

static void needs_a_gpu_or_time(void) {
    test_needs_speed();
    if (!test_exhaustive() && !test_properties(test_device()).is_gpu)
        SKIP("long loops on a CPU's driver, which run under FERRY_TEST_FULL=1");
}

static double *small_integers(int64_t count) {
    double *values = test_memory((size_t)count * sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = (double)test_random_int(0, 3);
    return values;
}

static void check_window(int64_t channels, int64_t rows, int64_t columns, int64_t filters) {
    int64_t depth = channels * rows * columns;
    fy_dims image = FY_DIMS(1, channels, rows, columns + 1);
    test_context("%s", dims_text(image));
    const double *x = small_integers(dims_product(image));
    const double *w = small_integers(filters * depth);
    double *sums = test_memory(2 * (size_t)filters * sizeof *sums);
    for (int64_t i = 0; i < 2 * filters; i++)
        for (int64_t tap = 0; tap < depth; tap++)
            sums[i] += w[i / 2 * depth + tap] * x[tap + tap / columns + i % 2];
    fy_tensor *weights = tensor_of(FY_F32, FY_DIMS(filters, channels, rows, columns), w);
    assert_close(fy_conv2d(tensor_of(FY_F32, image, x), weights, NULL), 2 * (size_t)filters, sums,
                 0, 0);
}

static void a_convolution_takes_a_huge_window(void **state) {
    needs_a_gpu_or_time();
    check_window(1, 600, 500, 1);
    check_window(1, 1, 300000, 1);
    check_window(40000, 2, 2, 5);
    check_window(1, 400, 400, 16);
}

static void a_pooling_takes_a_huge_window(void **state) {
    needs_a_gpu_or_time();
    fy_tensor *x = fy_ones(test_device(), FY_F16, FY_DIMS(1, 600, 513));
    assert_ok(fy_assign(fy_view(x, "0, 300, 0"), fy_float(601)));
    assert_values(fy_max_pool2d(x, FY_DIMS(600, 512),
                                &(fy_pool_options){sizeof(fy_pool_options), .stride = FY_DIMS(1)}),
                  601, 1);
    assert_values(fy_avg_pool2d(x, FY_DIMS(600, 512),
                                &(fy_pool_options){sizeof(fy_pool_options), .stride = FY_DIMS(1)}),
                  1 + 1.0 / 512, 1);
}

static void a_sparse_convolution_takes_a_huge_window(void **state) {
    needs_a_gpu_or_time();
    const int64_t count = 400 * 401;
    fy_tensor *positions =
        fy_cumulative_sum(fy_ones(test_device(), FY_I64, FY_DIMS(count - 2)), 0, true);
    fy_sparse *x = fy_sparse_from_positions(positions, FY_DIMS(1, 400, 401));
    fy_tensor *weights = fy_ones(test_device(), FY_F32, FY_DIMS(1, 1, 400, 400));
    fy_conv_options options = {sizeof options, .bias = fy_given(VECTOR(FY_F32, 0.5))};
    assert_values(fy_sparse_conv2d(x, weights, &options), 160000.5, 159999.5);
}

static void check_product(int64_t batch, int64_t m, int64_t n, int64_t k, fy_dtype dtype) {
    test_context("%s", dims_text(FY_DIMS(batch, m, n, k)));
    const double *a = small_integers(batch * m * k);
    const double *b = small_integers(batch * k * n);
    double *c = test_memory((size_t)(batch * m * n) * sizeof *c);
    for (int64_t row = 0; row < batch * m; row++)
        for (int64_t i = 0; i < k; i++)
            for (int64_t j = 0; j < n; j++)
                c[row * n + j] += a[row * k + i] * b[(row / m * k + i) * n + j];
    fy_tensor *product = fy_matmul(tensor_of(dtype, FY_DIMS(batch, m, k), a),
                                   tensor_of(dtype, FY_DIMS(batch, k, n), b));
    assert_close(product, (size_t)(batch * m * n), c, 0, 0);
}

/* Under FERRY_TEST_TIGHT_BOUNDS these are cut along every axis, for a library and for the kernels.
 */
static void products_keep_their_values_in_pieces(void **state) {
    needs_a_gpu_or_time();
    check_product(3, 259, 300, 601, FY_F32);
    check_product(1, 70, 67, 1100, FY_I32);
    check_product(2, 1, 4000, 700, FY_F32);
}

/* The factors give back the swapped rows, and no multiplier is above 1. */
static void check_tall_lu(int64_t batch, int64_t rows, int64_t columns) {
    double *a = test_memory((size_t)(batch * rows * columns) * sizeof *a);
    for (int64_t i = 0; i < batch * rows * columns; i++)
        a[i] = test_random_real(-1, 1);
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(batch, rows, columns), a);
    fy_tensor *factors;
    fy_tensor *pivots;
    assert_ok(fy_lu_factor(x, &factors, &pivots));
    const double *lu = values_of(factors);
    const double *swaps = values_of(pivots);
    for (int64_t matrix = 0; matrix < batch; matrix++) {
        for (int64_t i = 0; i < columns * columns; i++) {
            double *other = &a[(int64_t)swaps[i / columns] * columns + i % columns];
            double kept = a[i];
            a[i] = *other;
            *other = kept;
        }
        for (int64_t i = 0; i < rows * columns; i++) {
            int64_t row = i / columns;
            int64_t column = i % columns;
            double product = row <= column ? lu[i] : 0;
            for (int64_t k = 0; k <= column && k < row; k++)
                product += lu[row * columns + k] * lu[k * columns + column];
            if (!(fabs(product - a[i]) < 1e-4) || (row > column && !(fabs(lu[i]) <= 1)))
                FAIL("element %d of matrix %d: %g for %g, with %g in the factors", (int)i,
                     (int)matrix, product, a[i], lu[i]);
        }
        a += rows * columns;
        lu += rows * columns;
        swaps += columns;
    }
}

static void lu_takes_very_tall_matrices(void **state) {
    needs_a_gpu_or_time();
    check_tall_lu(1, 110000, 32);
    check_tall_lu(2, 40000, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_convolution_takes_a_huge_window),
        TEST(a_pooling_takes_a_huge_window),
        TEST(a_sparse_convolution_takes_a_huge_window),
        TEST(products_keep_their_values_in_pieces),
        TEST(lu_takes_very_tall_matrices),
    };
    return RUN_TESTS(tests);
}
