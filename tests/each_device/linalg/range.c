/* Results that fit their type, from values near the ends of its range. */
#include "model.h"

#include <float.h>

static bool has_denormals(fy_dtype dtype) {
    return type_of_part(dtype) == FY_F64 || !test_flushes_denormals();
}

/* In logarithms, which need no wider range than the type's. */
static double norm_of_row(matrices x, int64_t row, double order) {
    long double top = -INFINITY;
    long double sum = 0;
    for (int64_t j = 0; j < x.columns; j++)
        top = fmaxl(top, order * logl(cabsl(AT(x, 0, row, j))));
    if (isinf(top))
        return 0;
    for (int64_t j = 0; j < x.columns; j++)
        sum += expl(order * logl(cabsl(AT(x, 0, row, j))) - top);
    return (double)expl((top + logl(sum)) / order);
}

/* Rows of each size, from near the greatest value down to zero. */
static void check_norms(fy_dtype dtype, int64_t length, double order) {
    test_context("%s, %d long, order %g", fy_dtype_name(dtype), (int)length, order);
    double huge = type_huge(dtype);
    double tiny = type_tiny(dtype);
    double room = 8 * pow((double)length, fmax(1, 1 / fabs(order)));
    const double sizes[] = {huge / room,     4 * sqrt(huge), 1, sqrt(tiny),
                            sqrt(tiny) / 99, tiny * room,    0};
    matrices x = random_matrices(dtype, FY_DIMS(COUNT_OF(sizes), length));
    FOR_EACH_ELEMENT(x, n, i, j) {
        AT(x, n, i, j) = (AT(x, n, i, j) / 2 + 1) * (j % 2 ? sizes[i] : -sizes[i]);
    }
    double expected[COUNT_OF(sizes)];
    for (int64_t i = 0; i < x.rows; i++)
        expected[i] = norm_of_row(x, i, order);
    fy_tensor *given = upload(dtype, x);
    /* A root multiplies the rounding of its exponent by the logarithm of its result. */
    double limit = (order == 2 ? 8 : log(huge)) * type_epsilon(dtype);
    limit += 8 * log(huge) * (double)LDBL_EPSILON;
    assert_close(fy_vector_norm(given, FY_DIMS(1), order, false), COUNT_OF(sizes), expected, limit,
                 0);
    if (!test_exhaustive())
        return;
    fy_tensor *columns = fy_vector_norm(fy_transpose(given), FY_DIMS(0), order, true);
    assert_shape(columns, FY_DIMS(1, x.rows));
    assert_close(columns, COUNT_OF(sizes), expected, limit, 0);
    for (int64_t i = 0; i < x.rows; i++)
        assert_close(fy_vector_norm(fy_select(given, 0, i), FY_ALL_AXES, order, false), 1,
                     &expected[i], limit, 0);
}

static void norms_of_every_order_span_the_range(void **state) {
    const double orders[] = {2, 3, -2, 1, 1.5, 50, 0.5, -0.5, -1, -50};
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (size_t i = 0; i < (test_exhaustive() ? COUNT_OF(orders) : 2); i++)
            check_norms(dtype, 5, orders[i]);
    }
}

/* Enough elements for a driver to look at the plain sums first. */
static void long_norms_span_the_range(void **state) {
    test_needs_speed();
    check_norms(FY_F32, 300001, 2);
    if (test_exhaustive())
        check_norms(FY_F32, 300001, 3);
}

static fy_tensor *length_of(const fy_tensor *x, double order) {
    return fy_vector_norm(x, FY_ALL_AXES, order, false);
}

static void norms_keep_exact_and_special_values(void **state) {
    assert_values(length_of(VECTOR(FY_F32, 0x3p100, 0x4p100), 2), 0x5p100);
    assert_values(length_of(VECTOR(FY_F32, 0x3p-100, 0x4p-100), 2), 0x5p-100);
    assert_values(length_of(VECTOR(FY_F32, 3e38, 3e38), 2), INFINITY);
    assert_values(length_of(VECTOR(FY_F32, -INFINITY, 1), 2), INFINITY);
    assert_values(length_of(VECTOR(FY_F32, INFINITY, NAN), 2), NAN);
    if (has_denormals(FY_F32))
        assert_values(length_of(VECTOR(FY_F32, 0x3p-149, 0x4p-149), 2), 0x5p-149);
    if (!test_exhaustive())
        return;
    assert_values(length_of(VECTOR(FY_F32, -INFINITY, 1), 3), INFINITY);
    assert_values(length_of(VECTOR(FY_F32, 1e30, NAN), 3), NAN);
    assert_values(length_of(VECTOR(FY_F32, 0, 1e30), -3), 0);
    assert_values(length_of(VECTOR(FY_F32, INFINITY, 0x1p100), -3), 0x1p100);
    assert_values(length_of(VECTOR(FY_F32, 7, -9), 1e300), 9);
    assert_values(length_of(VECTOR(FY_BF16, 0x3p100, 0x4p100), 2), 0x5p100);
    assert_values(length_of(fy_full(test_device(), FY_I64, FY_DIMS(64), fy_int(INT64_MIN)), 2),
                  0x1p66);
    assert_values(fy_matrix_norm(TENSOR(FY_C64, FY_DIMS(1, 2), 0x3p99, 0, 0, 0x4p99),
                                 FY_NORM_FROBENIUS, false),
                  0x5p99);
}

static void a_short_norm_waits_for_no_driver(void **state) {
    if (test_on_cpu())
        SKIP("a norm's waits, which cost nothing on cpu");
    fy_tensor *x = VECTOR(FY_F32, 3, 4);
    fy_counters before = test_counters(test_device());
    fy_tensor *length = length_of(x, 2);
    assert_ok(fy_eval(1, &length));
    fy_counters cost = test_counters_since(test_device(), before);
    assert_int_equal(cost.downloads + cost.uploads, 0);
    assert_at_most(cost.launches, 2);
    assert_values(length, 5);
}

static void assert_every_element(const fy_tensor *x, number value) {
    matrices got = read_matrices(x);
    FOR_EACH_ELEMENT(got, n, i, j) {
        if (AT(got, n, i, j) != value)
            FAIL("element (%d, %d, %d) is %g", (int)n, (int)i, (int)j,
                 (double)creall(AT(got, n, i, j)));
    }
}

/* The second of two identities gets the pivot, with half of it below. Every step is exact. */
static void check_pivot(fy_dtype dtype, int64_t side, int64_t at, double pivot) {
    test_context("%s, %d rows, %g at %d", fy_dtype_name(dtype), (int)side, pivot, (int)at);
    matrices a = zero_matrices(FY_DIMS(2, side, side));
    matrices b = zero_matrices(FY_DIMS(2, side, 3));
    FOR_EACH_ELEMENT(a, n, i, j) {
        AT(a, n, i, j) = i == j;
    }
    AT(a, 1, at, at) = AT(a, 1, at + 1, at + 1) = pivot;
    AT(a, 1, at + 1, at) = -pivot / 2;
    FOR_EACH_ELEMENT(b, n, i, j) {
        AT(b, n, i, j) = AT(a, n, i, i) + (i > 0 ? AT(a, n, i, i - 1) : 0);
    }
    fy_tensor *x = upload(dtype, a);
    fy_tensor *sides = upload(dtype, b);
    fy_tensor *factors;
    fy_tensor *pivots;
    fy_tensor *logarithms;
    assert_every_element(fy_solve(x, sides), 1);
    assert_every_element(fy_solve_triangular(x, sides, NULL), 1);
    assert_ok(fy_lu_factor(x, &factors, &pivots));
    assert_true(AT(read_matrices(factors), 1, at + 1, at) == -0.5);
    assert_every_element(fy_lu_solve(factors, pivots, fy_slice(sides, -1, 0, 1, 1)), 1);
    assert_ok(fy_slogdet(x, NULL, &logarithms));
    assert_close(logarithms, 2, ((double[]){0, 2 * log(pivot)}), 4 * type_epsilon(dtype), 0);
}

/* Sides beyond 32 go to LAPACK on "cpu". */
static void divides_by_pivots_without_reciprocals(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (int64_t side = 4; side <= 70; side += 33) {
            for (int64_t at = 0; at < side; at += side - 2) {
                check_pivot(dtype, side, at, 3 / type_tiny(dtype));
                if (has_denormals(dtype))
                    check_pivot(dtype, side, at, 3 * type_tiny(dtype) / 1024);
            }
        }
    }
}

static void factors_and_inverts_around_a_subnormal_pivot(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        if (!has_denormals(dtype))
            continue;
        test_context("%s", fy_dtype_name(dtype));
        double tiny = type_tiny(dtype);
        matrices a = identity(40);
        AT(a, 0, 3, 3) = tiny / 1024;
        AT(a, 0, 35, 35) = 0x1p100;
        assert_true(values_of(fy_det(upload(dtype, a)))[0] == tiny * 0x1p90);
        AT(a, 0, 36, 3) = sqrt(tiny) / 64;
        matrices lower = read_matrices(fy_cholesky(upload(dtype, a), false));
        assert_true(AT(lower, 0, 3, 3) == sqrt(tiny) / 32 && AT(lower, 0, 36, 3) == 0.5);
        a = identity(40);
        AT(a, 0, 3, 3) = tiny / 2;
        matrices inverse = read_matrices(fy_inv(upload(dtype, a)));
        FOR_EACH_ELEMENT(inverse, n, i, j) {
            assert_true(AT(inverse, n, i, j) == (i == 3 && j == 3 ? 2 / tiny : i == j));
        }
    }
}

static void decomposes_at_the_ends_of_the_range(void **state) {
    needs_no_kernel_of_its_own();
    needs_lapack();
    fy_tensor *large = fy_full(test_device(), FY_F32, FY_DIMS(2, 2), fy_float(0x1p127));
    assert_values(fy_matrix_rank(large, NULL), 1);
    check_close(HERE, fy_pinv(large, NULL), DOUBLES(0x1p-129, 0x1p-129, 0x1p-129, 0x1p-129), 1e-5,
                0);
    fy_tensor *small = fy_full(test_device(), FY_F32, FY_DIMS(4, 4), fy_float(0x1p-131));
    check_close(HERE, fy_view(fy_pinv(small, NULL), "0, :2"), DOUBLES(0x1p127, 0x1p127), 1e-5, 0);
    fy_tensor *q;
    fy_tensor *r;
    assert_ok(fy_qr(TENSOR(FY_F32, FY_DIMS(2, 1), 0x1.8p127, 0x1.2p127), false, &q, &r));
    check_close(HERE, fy_abs(q), DOUBLES(0.8, 0.6), 1e-6, 0);
    check_close(HERE, fy_abs(r), DOUBLES(0x1.ep127), 1e-6, 0);
}

static void crosses_halves_whose_products_overflow(void **state) {
    needs_no_kernel_of_its_own();
    fy_tensor *normal = fy_cross(VECTOR(FY_F16, 300, 300, 0), VECTOR(FY_F16, 300, 301, 0), 0);
    assert_type(normal, FY_F16);
    assert_values(normal, 0, 0, 300);
}

int run_range_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(norms_of_every_order_span_the_range),
        TEST(long_norms_span_the_range),
        TEST(norms_keep_exact_and_special_values),
        TEST(a_short_norm_waits_for_no_driver),
        TEST(divides_by_pivots_without_reciprocals),
        TEST(factors_and_inverts_around_a_subnormal_pivot),
        TEST(decomposes_at_the_ends_of_the_range),
        TEST(crosses_halves_whose_products_overflow),
    };
    return RUN_TESTS(tests);
}
