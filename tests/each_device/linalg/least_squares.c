/* fy_lstsq, on problems that are built around a known answer. */
#include "model.h"

typedef struct fit {
    fy_tensor *solution;
    fy_tensor *residuals;
    fy_tensor *rank;
    fy_tensor *values;
} fit;

static fit fitted(const fy_tensor *a, const fy_tensor *b, const fy_rank_options *options) {
    fit f;
    assert_ok(fy_lstsq(a, b, &f.solution, &f.residuals, &f.rank, &f.values, options));
    return f;
}

/* The rows of `a` come in equal pairs, so a miss that alternates in sign is beyond its reach. An
 * x = a' @ y has no part that `a` ignores, and so is the shortest. */
static void check_problem(fy_dtype dtype, int64_t pairs, int64_t n, int64_t k) {
    test_context("%s, %d by %d, %d sides", fy_dtype_name(dtype), 2 * (int)pairs, (int)n, (int)k);
    matrices half = random_matrices(dtype, FY_DIMS(pairs, n));
    matrices x = random_matrices(dtype, FY_DIMS(pairs < n ? pairs : n, k));
    if (pairs < n)
        x = product(adjoint(half), x);
    matrices reached = product(half, x);
    matrices a = zero_matrices(FY_DIMS(2 * pairs, n));
    matrices b = zero_matrices(FY_DIMS(2 * pairs, k));
    FOR_EACH_ELEMENT(a, index, row, column)
    AT(a, 0, row, column) = AT(half, 0, row / 2, column);
    FOR_EACH_ELEMENT(b, index, row, column)
    AT(b, 0, row, column) = AT(reached, 0, row / 2, column) + (row % 2 ? 0.5 : -0.5);
    fit f = fitted(upload(dtype, a), upload(dtype, b), NULL);
    double error = 200 * type_epsilon(dtype);
    assert_type(f.solution, dtype);
    assert_shape(f.solution, FY_DIMS(n, k));
    assert_close(f.solution, (size_t)(n * k) * type_parts(dtype), values_of(upload(dtype, x)),
                 error, error);
    assert_values(f.rank, (double)(pairs < n ? pairs : n));
    double *misses = test_random_reals((size_t)k, (double)pairs / 2, (double)pairs / 2);
    assert_close(f.residuals, (size_t)k, misses, error, 0);
    const double *values = values_of(fy_svdvals(upload(dtype, a)));
    assert_close(f.values, (size_t)fy_size(f.values), values, 0, error * values[0]);
}

static void tall_wide_and_deficient(void **state) {
    needs_lapack();
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_problem(dtype, 10, 3, 2);
        check_problem(dtype, 3, 5, 1);
        if (!test_exhaustive())
            continue;
        check_problem(dtype, 2, 9, 2);
        check_problem(dtype, 10, 3, 40);
    }
}

static void tall_enough_for_blocks(void **state) {
    needs_lapack();
    needs_no_kernel_of_its_own();
    test_needs_speed();
    int64_t row_bytes = 8 * (int64_t)sizeof(float);
    check_problem(FY_F32, test_device()->tuning.second_cache_bytes / row_bytes * 2 / 3 + 99, 7, 1);
}

static void vectors_tolerances_and_what_is_not_finite(void **state) {
    needs_lapack();
    needs_no_kernel_of_its_own();
    fy_tensor *a = TENSOR(FY_I32, FY_DIMS(3, 2), 8, 0, 0, 1, 0, 0);
    fy_rank_options coarse = {sizeof coarse, fy_given(fy_float(0.5))};
    fit f = fitted(a, VECTOR(FY_I32, 4, 1, 2), &coarse);
    assert_type(f.solution, FY_F32);
    assert_shape(f.solution, FY_DIMS(2));
    assert_values(f.solution, 0.5, 0);
    assert_values(f.residuals, 5);
    f = fitted(a, TENSOR(FY_F32, FY_DIMS(3, 2), NAN, 4, 1, 1, 2, 2), NULL);
    assert_values(f.solution, NAN, 0.5, NAN, 1);
    assert_values(f.residuals, NAN, 4);
    f = fitted(fy_view(a, ":0"), fy_view(a, ":0, 0"), NULL);
    assert_values(f.solution, 0, 0);
    assert_values(f.rank, 0);
    fy_tensor *x;
    assert_refused(fy_lstsq(fy_mul(a, fy_float(NAN)), a, &x, NULL, NULL, NULL, NULL),
                   FY_ERR_NUMERIC, "lstsq", "NaN");
    assert_null(x);
    assert_refused(fy_lstsq(a, fy_transpose(a), &x, NULL, NULL, NULL, NULL), FY_ERR_SHAPE,
                   "(2, 3)");
    coarse.relative_tolerance = fy_given(VECTOR(FY_F32, 0.5));
    assert_refused(fy_lstsq(a, a, &x, NULL, NULL, NULL, &coarse), FY_ERR_SHAPE, "tolerance");
}

int run_least_squares_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(tall_wide_and_deficient),
        TEST(tall_enough_for_blocks),
        TEST(vectors_tolerances_and_what_is_not_finite),
    };
    return RUN_TESTS(tests);
}
