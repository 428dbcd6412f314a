/* QR against a model of LAPACK's reflections, and matrices made from their spectra. */
#include "model.h"

static bool has_kernels(void) {
    return test_device()->capabilities.gpu_shaped;
}

/* Multiplies the matrix of x by 1 - weight * v @ conj(v)'. */
static void reflect(matrices x, int64_t index, const number *v, number weight) {
    for (int64_t j = 0; j < x.columns; j++) {
        number sum = 0;
        for (int64_t i = 0; i < x.rows; i++)
            sum += conjl(v[i]) * AT(x, index, i, j);
        for (int64_t i = 0; i < x.rows; i++)
            AT(x, index, i, j) -= weight * v[i] * sum;
    }
}

/* Makes x its own r. The diagonal is real, and opposite in sign to what it replaces unless the
 * column needs no change. `turned`, if it has rows, becomes conj(q)' @ turned. */
static void triangulate(matrices x, matrices turned) {
    number *v = test_memory((size_t)x.rows * sizeof *v);
    for (int64_t n = 0; n < x.count; n++) {
        for (int64_t j = 0; j < x.rows && j < x.columns; j++) {
            number head = AT(x, n, j, j);
            long double tail = 0;
            for (int64_t i = j + 1; i < x.rows; i++)
                tail = hypotl(tail, cabsl(AT(x, n, i, j)));
            if (tail == 0 && cimagl(head) == 0)
                continue;
            long double diagonal = -copysignl(hypotl(tail, cabsl(head)), creall(head));
            for (int64_t i = 0; i < x.rows; i++)
                v[i] = i > j ? AT(x, n, i, j) / (head - diagonal) : i == j;
            reflect(x, n, v, conjl(1 - head / diagonal));
            reflect(turned, n, v, conjl(1 - head / diagonal));
        }
    }
}

/* Each column of r is judged at its own scale. */
static void check_factors(fy_dtype dtype, const fy_tensor *x, const fy_tensor *q,
                          const fy_tensor *r) {
    matrices expected = read_matrices(x);
    matrices found = read_matrices(r);
    triangulate(expected, (matrices){0});
    assert_orthonormal(dtype, read_matrices(q));
    FOR_EACH_ELEMENT(found, n, i, j) {
        long double size = 0;
        for (int64_t k = 0; k < found.rows; k++)
            size = hypotl(size, cabsl(AT(expected, n, k, j)));
        assert_at_most(cabsl(AT(found, n, i, j) - AT(expected, n, i, j)) / (size > 0 ? size : 1),
                       32 * type_epsilon(dtype));
    }
}

static void check_qr_of(fy_dtype dtype, matrices a) {
    fy_tensor *q;
    fy_tensor *r;
    fy_tensor *x = upload(dtype, a);
    assert_ok(fy_qr(x, false, &q, &r));
    check_factors(dtype, x, q, r);
    assert_product(dtype, read_matrices(q), read_matrices(r), read_matrices(x));
}

/* A heavy diagonal keeps the signs safe from rounding, and r well determined. */
static matrices signed_matrices(fy_dtype dtype, fy_dims shape) {
    matrices a = random_matrices(dtype, shape);
    FOR_EACH_ELEMENT(a, n, i, j) {
        if (i == j)
            AT(a, n, i, j) += (test_random_int(0, 2) ? 4 : -4) * sqrtl((long double)a.rows);
    }
    return a;
}

static void qr_has_lapacks_signs(void **state) {
    const int64_t shapes[][3] = {{70, 3, 3}, {3, 9, 20}, {1, 33, 33}, {1, 140, 35}, {1, 34, 70}};
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            fy_dims shape = FY_DIMS(shapes[i][0], shapes[i][1], shapes[i][2]);
            test_context("%s, %s", fy_dtype_name(dtype), dims_text(shape));
            check_qr_of(dtype, signed_matrices(dtype, shape));
        }
        check_qr_of(dtype, triangle_of(signed_matrices(dtype, FY_DIMS(2, 6, 5)), true, false));
        check_qr_of(dtype, zero_matrices(FY_DIMS(4, 3)));
    }
}

static void check_scaled_columns(fy_dtype dtype, int64_t rows) {
    test_context("%s, %d rows", fy_dtype_name(dtype), (int)rows);
    double tiny = type_tiny(dtype);
    const double scales[] = {type_huge(dtype) / 4096, tiny * 0x1p50, 1, 0, sqrt(tiny) / 64};
    matrices a = signed_matrices(dtype, FY_DIMS(2, rows, COUNT_OF(scales)));
    FOR_EACH_ELEMENT(a, n, i, j) {
        AT(a, n, i, j) *= scales[j] / (i > rows / 2 ? 64 : 1);
    }
    check_qr_of(dtype, a);
}

static void qr_takes_columns_of_any_scale(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_scaled_columns(dtype, 12);
    }
}

static void qr_shares_a_tall_matrix_among_groups(void **state) {
    bool is_tight = test_device()->tuning.item_turns <= 256;
    if (!is_tight) {
        test_needs_speed();
        needs_more_kernels();
    }
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_scaled_columns(dtype, is_tight ? 3100 : 17000);
        check_qr_of(dtype, signed_matrices(dtype, FY_DIMS(is_tight ? 300 : 4200, 19)));
    }
}

/* The elements have one sign, so the sums of their products grow with the rows. */
static void check_level_columns(fy_dtype dtype, int64_t rows, double scale) {
    test_context("%s, %d rows of %g", fy_dtype_name(dtype), (int)rows, scale);
    matrices a = random_matrices(dtype, FY_DIMS(rows, 2));
    FOR_EACH_ELEMENT(a, n, i, j) {
        AT(a, n, i, j) = (long double)scale * (AT(a, n, i, j) / 8 + (i % 2 == j ? 1.5L : 0.5L));
    }
    fy_tensor *q;
    fy_tensor *r;
    fy_tensor *x = upload(dtype, a);
    assert_ok(fy_qr(x, false, &q, &r));
    check_factors(dtype, x, q, r);
    assert_product(dtype, adjoint(read_matrices(q)), read_matrices(x), read_matrices(r));
}

static void qr_takes_long_columns_near_the_ends_of_the_range(void **state) {
    test_needs_speed();
    if (!has_kernels())
        SKIP("the sums of the kernel for QR, which only the GPU shape has");
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_level_columns(dtype, 20000, type_huge(dtype) * 0x1p-21);
        check_level_columns(dtype, 20000, type_huge(dtype) * 0x1p-27);
        check_level_columns(dtype, 50, type_tiny(dtype) * 0x1p8);
    }
}

static matrices random_basis(fy_dtype dtype, int64_t side) {
    matrices basis = identity(side);
    triangulate(random_matrices(dtype, FY_DIMS(side, side)), basis);
    return basis;
}

enum {
    SPREAD,
    ALL_EQUAL,
    TWO_CLUSTERS,
    RANK_ONE,
    HALF_RANK,
    GRADED,
    ZEROS,
    HUGE_VALUES,
    TINY_VALUES,
    KINDS
};

/* These do not rise with i. */
static long double value_of(fy_dtype dtype, int kind, int64_t i, int64_t count) {
    long double spread = (long double)(count - i) / (long double)count;
    const long double values[KINDS] = {spread,
                                       1,
                                       2 * i < count ? 2 : 1,
                                       i == 0,
                                       2 * i < count ? spread : 0,
                                       powl(0.3L, (long double)i),
                                       0,
                                       spread * (type_huge(dtype) / 2),
                                       spread * type_tiny(dtype) * 0x1p30};
    return values[kind];
}

/* A matrix of each kind, with the values less `shift` times the greatest. */
static matrices spectra(fy_dtype dtype, int64_t m, int64_t n, long double shift) {
    matrices x = zero_matrices(FY_DIMS(KINDS, m, n));
    int64_t count = m < n ? m : n;
    for (int kind = 0; kind < KINDS; kind++)
        for (int64_t i = 0; i < count; i++)
            AT(x, kind, i, i) =
                value_of(dtype, kind, i, count) - shift * value_of(dtype, kind, 0, count);
    return x;
}

/* `found` are diagonal matrices, in the order of `expected` or the opposite one. */
static void assert_spectra(fy_dtype dtype, matrices found, matrices expected, bool ascends) {
    for (int kind = 0; kind < KINDS; kind++) {
        long double limit = (long double)(16 + expected.rows + expected.columns) *
                            type_epsilon(dtype) * value_of(dtype, kind, 0, found.rows);
        for (int64_t i = 0; i < found.rows; i++) {
            int64_t at = ascends ? found.rows - 1 - i : i;
            if (!(cabsl(AT(found, kind, at, at) - AT(expected, kind, i, i)) <= limit))
                FAIL("value %d of kind %d is %g", (int)i, kind,
                     (double)creall(AT(found, kind, at, at)));
        }
    }
}

static void check_eigh(fy_dtype dtype, int64_t side) {
    test_context("%s, eigh of %d", fy_dtype_name(dtype), (int)side);
    matrices middle = spectra(dtype, side, side, 0.25);
    matrices basis = random_basis(dtype, side);
    matrices a = product(product(basis, middle), adjoint(basis));
    fy_tensor *x = upload(dtype, triangle_of(a, false, true));
    fy_tensor *values;
    fy_tensor *vectors;
    assert_ok(fy_eigh(x, &values, &vectors));
    matrices v = read_matrices(vectors);
    assert_spectra(dtype, read_vectors(values), middle, true);
    assert_spectra(dtype, read_vectors(fy_eigvalsh(x)), middle, true);
    assert_orthonormal(dtype, v);
    assert_product(dtype, product(v, read_vectors(values)), adjoint(v), a);
}

static void check_svd(fy_dtype dtype, int64_t m, int64_t n) {
    test_context("%s, SVD of %d by %d", fy_dtype_name(dtype), (int)m, (int)n);
    matrices middle = spectra(dtype, m, n, 0);
    matrices a = product(product(random_basis(dtype, m), middle), random_basis(dtype, n));
    fy_tensor *x = upload(dtype, a);
    fy_tensor *u;
    fy_tensor *values;
    fy_tensor *vh;
    assert_ok(fy_svd(x, true, &u, &values, &vh));
    assert_spectra(dtype, read_vectors(values), middle, false);
    assert_spectra(dtype, read_vectors(fy_svdvals(x)), middle, false);
    assert_orthonormal(dtype, read_matrices(u));
    assert_orthonormal(dtype, read_matrices(vh));
    assert_product(dtype, product(read_matrices(u), middle), read_matrices(vh), a);
}

static void finds_values_that_repeat_vanish_or_span_the_range(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (int64_t side = 2; side <= 9; side += 1 + side / 2) {
            check_eigh(dtype, side);
            check_svd(dtype, side, side);
        }
        check_svd(dtype, 11, 4);
        check_svd(dtype, 3, 8);
    }
}

/* For a simulator. Tight bounds cut the second into chunks. */
static void small_cases_of_decompositions(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_qr_of(dtype, signed_matrices(dtype, FY_DIMS(3, 5, 7)));
        check_qr_of(dtype, signed_matrices(dtype, FY_DIMS(1700, 5)));
        check_eigh(dtype, 5);
        check_svd(dtype, 4, 4);
    }
}

static void finds_them_up_to_the_limit_of_local_memory(void **state) {
    test_needs_speed();
    if (!test_full() || !has_kernels())
        SKIP("the largest matrices of the GPU shape's Jacobi, which FERRY_TEST_FULL=1 runs");
    FOR_EACH_COMPUTED_TYPE(dtype) {
        const int64_t sides[] = {16, 29, 32, 43, 60, 64, 65};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            check_eigh(dtype, sides[i]);
            check_svd(dtype, sides[i], sides[i]);
        }
        check_svd(dtype, 70, 40);
    }
}

/* Matrices that share a group need different numbers of sweeps. */
static void a_matrix_does_not_feel_its_neighbours(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        matrices a = random_matrices(dtype, FY_DIMS(70, 5, 5));
        FOR_EACH_ELEMENT(a, n, i, j) {
            if (n == 66 && i != j && i + j != 1)
                AT(a, n, i, j) = -0.0;
        }
        fy_tensor *x = upload(dtype, a);
        fy_tensor *all[2];
        fy_tensor *one[2];
        assert_ok(fy_svd(x, false, &all[0], NULL, &all[1]));
        assert_ok(fy_svd(fy_select(x, 0, 66), false, &one[0], NULL, &one[1]));
        assert_same_bits(fy_select(all[0], 0, 66), one[0]);
        assert_same_bits(fy_select(all[1], 0, 66), one[1]);
    }
}

static void errors_name_the_first_matrix_that_is_not_finite(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        matrices a = random_matrices(dtype, FY_DIMS(2, 3, 7, 4));
        AT(a, 4, 3, 1) = NAN;
        AT(a, 5, 0, 0) = INFINITY;
        AT(a, 2, 6, 3) = -INFINITY;
        AT(a, 3, 0, 2) = NAN;
        fy_tensor *x = upload(dtype, a);
        fy_tensor *squares = fy_view(x, ":, :, :4");
        assert_fails(fy_svdvals(x), FY_ERR_NUMERIC, "svdvals: matrix (0, 2)", "or a NaN");
        assert_fails(fy_svdvals(fy_transpose(x)), FY_ERR_NUMERIC, "matrix (0, 2)", "or a NaN");
        assert_fails(fy_svdvals(squares), FY_ERR_NUMERIC, "matrix (1, 0)", "or a NaN");
        assert_fails(fy_eigvalsh(squares), FY_ERR_NUMERIC, "eigvalsh: matrix (1, 1)", "or a NaN");
    }
}

static fy_counters cost_of(int method, fy_dims shape) {
    fy_tensor *x = upload(FY_F32, random_matrices(FY_F32, shape));
    fy_tensor *results[3] = {x, x, x};
    fy_counters before = test_counters(test_device());
    assert_ok(method == 0   ? fy_qr(x, false, &results[0], &results[1])
              : method == 1 ? fy_eigh(x, &results[0], &results[1])
                            : fy_svd(x, false, &results[0], &results[1], &results[2]));
    assert_ok(fy_eval(3, results));
    fy_counters cost = test_counters_since(test_device(), before);
    assert_int_equal(cost.uploads, 0);
    assert_int_equal(cost.downloaded_bytes, method == 0 ? 0 : 4 * shape.values[0]);
    return cost;
}

static void no_matrix_leaves_a_gpu(void **state) {
    if (!has_kernels())
        SKIP("the counts of decompositions in the GPU shape");
    test_needs_speed();
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    assert_int_equal(cost_of(1, FY_DIMS(500, 3, 3)).launches, 1);
    assert_int_equal(cost_of(2, FY_DIMS(40, 12, 12)).launches, 1);
    if (!test_full())
        return;
    assert_at_most(cost_of(0, FY_DIMS(500, 6, 4)).launches, 10);
    assert_at_most(cost_of(2, FY_DIMS(500, 6, 4)).launches, 14);
    assert_at_most(cost_of(0, FY_DIMS(1, 120, 120)).launches, 36);
}

static void a_gpu_replays_qr(void **state) {
    if (!has_kernels())
        SKIP("recording QR, which goes through the host in the CPU shape");
    needs_more_kernels();
    fy_tensor *x = upload(FY_F32, random_matrices(FY_F32, FY_DIMS(2, 40, 35)));
    fy_tensor *replayed[2];
    fy_tensor *direct[2];
    fy_recording *step = fy_scope_adopt(fy_record_begin(test_device()));
    assert_ok(fy_qr(x, true, &replayed[0], &replayed[1]));
    assert_ok(fy_record_end(step));
    assert_ok(fy_assign(x, upload(FY_F32, random_matrices(FY_F32, FY_DIMS(2, 40, 35)))));
    assert_ok(fy_replay(step, 2));
    assert_ok(fy_qr(x, true, &direct[0], &direct[1]));
    assert_same_bits(replayed[0], direct[0]);
    assert_same_bits(replayed[1], direct[1]);
}

int run_spectrum_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(qr_has_lapacks_signs),
        TEST(qr_takes_columns_of_any_scale),
        TEST(qr_shares_a_tall_matrix_among_groups),
        TEST(qr_takes_long_columns_near_the_ends_of_the_range),
        TEST(finds_values_that_repeat_vanish_or_span_the_range),
        TEST(small_cases_of_decompositions),
        TEST(finds_them_up_to_the_limit_of_local_memory),
        TEST(a_matrix_does_not_feel_its_neighbours),
        TEST(errors_name_the_first_matrix_that_is_not_finite),
        TEST(no_matrix_leaves_a_gpu),
        TEST(a_gpu_replays_qr),
    };
    return RUN_TESTS(tests);
}
