/* Matrices of integers, whose digits f32 would lose on the way. */
#include "model.h"

#define STAMP 1700000000.0
#define PAIRS FY_DIMS(2, 2)

/* Rows of a triangle with this first pivot and then ones, added to each other at random until the
 * elements near the limit. */
static matrices of_determinant(double first, int64_t side, double limit) {
    matrices a = identity(side);
    AT(a, 0, 0, 0) = first;
    for (int step = 0; step < 400; step++) {
        int64_t from = test_random_int(0, side);
        int64_t to = (from + test_random_int(1, side)) % side;
        bool fits = true;
        for (int64_t j = 0; j < side; j++)
            fits &= cabsl(AT(a, 0, to, j) - AT(a, 0, from, j)) <= limit;
        for (int64_t j = 0; j < side && fits; j++)
            AT(a, 0, to, j) -= AT(a, 0, from, j);
    }
    return a;
}

static void check_determinant(const fy_tensor *x, double expected) {
    fy_tensor *value = fy_det(x);
    fy_tensor *sign;
    fy_tensor *logarithm;
    assert_type(value, FY_F32);
    assert_ptr_equal(fy_device_of(value), test_device());
    assert_values(value, round_to_type(FY_F32, expected));
    assert_ok(fy_slogdet(x, &sign, &logarithm));
    assert_values(sign, (expected > 0) - (expected < 0));
    assert_close(logarithm, 1, &(double){log(fabs(expected))}, 1e-7, 0);
}

static fy_tensor *integers(matrices a) {
    double *values = test_memory((size_t)(a.rows * a.columns) * sizeof *values);
    for (int64_t i = 0; i < a.rows * a.columns; i++)
        values[i] = (double)creall(a.values[i]);
    return tensor_of(FY_I32, FY_DIMS(a.rows, a.columns), values);
}

static void determinants_are_whole(void **state) {
    check_determinant(TENSOR(FY_I32, PAIRS, STAMP, STAMP + 1, STAMP + 1, STAMP + 2), -1);
    if (!test_exhaustive())
        return;
    check_determinant(TENSOR(FY_I32, FY_DIMS(3, 3), 1, 2, 3, 4, 5, 6, 7, 8, 9), 0);
    check_determinant(TENSOR(FY_BOOL, PAIRS, 0, 1, 1, 1), -1);
    check_determinant(TENSOR(FY_I8, PAIRS, -128, 127, 127, -128), 255);
    check_determinant(TENSOR(FY_U64, PAIRS, 0x1p63, 0, 5, 0x1p62), 0x1p125);
    check_determinant(fy_add(TENSOR(FY_I64, PAIRS, 1, 0, 0, -1), fy_int(INT64_C(1) << 55)), -1);
    check_determinant(fy_zeros(test_device(), FY_I32, FY_DIMS(0, 0)), 1);
    const double shapes[][2] = {{3, 2e9}, {5, 1e6}, {12, 200}, {32, 4}, {40, 3}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (int first = -3; first <= 2; first++) {
            test_context("%g rows, determinant %d", shapes[i][0], first);
            check_determinant(integers(of_determinant(first, (int64_t)shapes[i][0], shapes[i][1])),
                              first);
        }
    }
}

static void a_logarithm_outlasts_the_determinant(void **state) {
    needs_more_kernels();
    fy_tensor *x = fy_mul(fy_eye(test_device(), FY_I64, 21, 21, 0), fy_int(-(INT64_C(1) << 60)));
    fy_tensor *sign;
    fy_tensor *logarithm;
    assert_values(fy_det(x), -INFINITY);
    assert_ok(fy_slogdet(x, &sign, &logarithm));
    assert_values(sign, -1);
    check_close(HERE, logarithm, DOUBLES(21 * 60 * log(2)), 1e-7, 0);
}

/* Its determinant is 1, and in f32 its rows are the same but for a factor. */
#define NEARLY_SINGULAR TENSOR(FY_I32, PAIRS, 0x1p24 + 1, 0x1p24, 1, 1)

static void systems_keep_their_digits(void **state) {
    needs_more_kernels();
    fy_tensor *a = NEARLY_SINGULAR;
    fy_tensor *x = fy_solve(a, VECTOR(FY_I32, 0x1p24 + 2, 1));
    assert_type(x, FY_F32);
    assert_ptr_equal(fy_device_of(x), test_device());
    check_close(HERE, x, DOUBLES(2, -1), 1e-7, 0);
    check_close(HERE, fy_solve(a, VECTOR(FY_C64, 1, 2, 0, 0)), DOUBLES(1, 2, -1, -2), 1e-7, 0);
    check_close(HERE, fy_inv(a), DOUBLES(1, -0x1p24, -1, 0x1p24 + 1), 2e-7, 0);
    check_close(HERE, fy_matrix_power(a, -1), DOUBLES(1, -0x1p24, -1, 0x1p24 + 1), 2e-7, 0);
    fy_tensor *lower = TENSOR(FY_I32, PAIRS, 1, 0, 1, 1);
    fy_tensor *stamps = VECTOR(FY_I32, STAMP, STAMP + 1);
    assert_values(fy_solve_triangular(lower, stamps, NULL), STAMP, 1);
    assert_values(fy_lu_solve(lower, VECTOR(FY_I32, 0, 1), stamps), STAMP, 1);
    fy_tensor *factors;
    fy_tensor *pivots;
    assert_ok(fy_lu_factor(a, &factors, &pivots));
    assert_ptr_equal(fy_device_of(pivots), test_device());
    check_close(HERE, fy_view(factors, "1, 1"), DOUBLES(0x1p-24), 2e-7, 0);
    fy_tensor *definite = TENSOR(FY_I32, PAIRS, 0x1p30, 0x1p30, 0x1p30, 0x1p30 + 9);
    assert_values(fy_cholesky(definite, false), 0x1p15, 0, 0x1p15, 3);
}

static void decompositions_keep_their_digits(void **state) {
    needs_more_kernels();
    needs_lapack();
    fy_tensor *a = TENSOR(FY_I32, PAIRS, STAMP + 2, STAMP, STAMP, STAMP + 2);
    fy_tensor *values = fy_eigvalsh(a);
    assert_type(values, FY_F32);
    check_close(HERE, values, DOUBLES(2, 2 * STAMP), 1e-5, 0);
    check_close(HERE, fy_svdvals(a), DOUBLES(2 * STAMP, 2), 1e-5, 0);
    assert_type(fy_eigvals(a), FY_C64);
    check_close(HERE, fy_matrix_norm(a, FY_NORM_MIN_SINGULAR, false), DOUBLES(2), 1e-5, 0);
    fy_tensor *rank = fy_matrix_rank(a, NULL);
    assert_ptr_equal(fy_device_of(rank), test_device());
    assert_values(rank, 2);
    check_close(HERE, fy_pinv(a, NULL), DOUBLES(0.25, -0.25, -0.25, 0.25), 1e-5, 0);
}

int run_integer_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(determinants_are_whole),
        TEST(a_logarithm_outlasts_the_determinant),
        TEST(systems_keep_their_digits),
        TEST(decompositions_keep_their_digits),
    };
    return RUN_TESTS(tests);
}
