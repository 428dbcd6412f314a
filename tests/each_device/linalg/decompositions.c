/* QR, the SVD, eigenproblems and what rests on them. */
#include "model.h"

static void check_qr(fy_dtype dtype, int64_t m, int64_t n, bool complete) {
    matrices a = random_matrices(dtype, FY_DIMS(2, m, n));
    int64_t k = complete || m < n ? m : n;
    fy_tensor *q;
    fy_tensor *r;
    fy_tensor *r_alone;
    assert_ok(fy_qr(upload(dtype, a), complete, &q, &r));
    assert_true(fy_device_of(q) == test_device() && fy_device_of(r) == test_device());
    assert_shape(q, FY_DIMS(2, m, k));
    assert_orthonormal(dtype, read_matrices(q));
    assert_product(dtype, read_matrices(q), read_matrices(r), a);
    assert_same_bits(r, upload(dtype, triangle_of(read_matrices(r), true, false)));
    assert_ok(fy_qr(upload(dtype, a), complete, NULL, &r_alone));
    assert_product(dtype, read_matrices(q), read_matrices(r_alone), a);
}

static void check_svd(fy_dtype dtype, int64_t m, int64_t n, bool full) {
    matrices a = random_matrices(dtype, FY_DIMS(2, m, n));
    int64_t k = m < n ? m : n;
    fy_tensor *u;
    fy_tensor *values;
    fy_tensor *vh;
    assert_ok(fy_svd(upload(dtype, a), full, &u, &values, &vh));
    assert_shape(u, FY_DIMS(2, m, full ? m : k));
    assert_shape(vh, FY_DIMS(2, full ? n : k, n));
    assert_type(values, type_of_part(dtype));
    assert_orthonormal(dtype, read_matrices(u));
    assert_orthonormal(dtype, adjoint(read_matrices(vh)));
    matrices found = read_vectors(values);
    matrices middle = zero_matrices(FY_DIMS(2, full ? m : k, full ? n : k));
    FOR_EACH_ELEMENT(found, index, i, j) {
        AT(middle, index, i, j) = AT(found, index, i, j);
        assert_true(i > j || creall(AT(found, index, i, i)) >= creall(AT(found, index, j, j)));
    }
    assert_product(dtype, read_matrices(u), product(middle, read_matrices(vh)), a);
    assert_product(dtype, identity(k), read_vectors(fy_svdvals(upload(dtype, a))), found);
}

static void decomposes_rectangles(void **state) {
    const int64_t shapes[][2] = {{1, 1}, {7, 7}, {40, 5}, {5, 40}, {35, 30}, {0, 3}, {3, 0}};
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
            const int64_t *shape = shapes[i / 2];
            test_context("%s, %d by %d", fy_dtype_name(dtype), (int)shape[0], (int)shape[1]);
            check_qr(dtype, shape[0], shape[1], i % 2);
            check_svd(dtype, shape[0], shape[1], i % 2);
        }
    }
}

static void finds_hermitian_eigenvectors_from_the_lower_triangle(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (int64_t side = 0; side < 40; side = 5 * side + 1) {
            matrices a = definite_matrices(dtype, FY_DIMS(3, side, side));
            fy_tensor *given = upload(dtype, triangle_of(a, false, true));
            fy_tensor *values;
            fy_tensor *vectors;
            assert_ok(fy_eigh(given, &values, &vectors));
            assert_type(values, type_of_part(dtype));
            matrices v = read_matrices(vectors);
            matrices w = read_vectors(values);
            assert_orthonormal(dtype, v);
            assert_product(dtype, a, v, product(v, w));
            assert_product(dtype, identity(side), read_vectors(fy_eigvalsh(given)), w);
            for (int64_t i = 1; i < side; i++)
                assert_true(creall(AT(w, 2, i - 1, i - 1)) <= creall(AT(w, 2, i, i)));
        }
    }
}

static void finds_complex_eigenvectors(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (int64_t side = 0; side < 40; side = 5 * side + 1) {
            matrices a = random_matrices(dtype, FY_DIMS(3, side, side));
            fy_tensor *values;
            fy_tensor *vectors;
            assert_ok(fy_eig(upload(dtype, a), &values, &vectors));
            assert_type(vectors, type_of_part(dtype) == FY_F32 ? FY_C64 : FY_C128);
            matrices v = read_matrices(vectors);
            assert_product(dtype, a, v, product(v, read_vectors(values)));
            matrices lengths = product(adjoint(v), v);
            for (int64_t i = 0; i < side; i++)
                assert_at_most(cabsl(AT(lengths, 1, i, i) - 1), 16 * type_epsilon(dtype));
        }
    }
    assert_close(fy_eigvals(TENSOR(FY_F32, FY_DIMS(2, 2), 3, -2, 2, 3)), 4,
                 ((double[]){3, 2, 3, -2}), 1e-6, 0);
}

static void a_stack_crosses_once_each_way(void **state) {
    fy_tensor *x = upload(FY_F32, random_matrices(FY_F32, FY_DIMS(500, 3, 3)));
    fy_counters before = test_counters(test_device());
    assert_shape(fy_eigvals(x), FY_DIMS(500, 3));
    fy_counters cost = test_counters_since(test_device(), before);
    assert_int_equal(cost.downloads, !test_on_cpu());
    assert_int_equal(cost.uploads, !test_on_cpu());
}

/* LAPACK complains on standard output or standard error. */
static void extreme_values_draw_no_complaint(void **state) {
    if (!test_is_child()) {
        test_process child = test_rerun(__func__, NULL);
        assert_null(strstr(test_text("%s%s", child.output, child.errors), "On entry"));
        return;
    }
    FOR_EACH_COMPUTED_TYPE(dtype) {
        double huge = type_huge(dtype);
        const number extremes[] = {NAN, INFINITY, huge + I * huge, type_tiny(dtype) / 8};
        for (size_t i = 0; i < COUNT_OF(extremes); i++) {
            matrices a = random_matrices(dtype, FY_DIMS(2, 34, 34));
            for (int64_t row = 1; row < 34; row += 3)
                AT(a, 1, row, row / 2) = AT(a, 1, row, 0) = extremes[i];
            fy_tensor *x = upload(dtype, a);
            fy_tensor *first;
            fy_tensor *second;
            assert_ok(fy_qr(x, false, &first, &second));
            if (i < 2) {
                assert_fails(fy_svdvals(x), FY_ERR_NUMERIC, "svdvals: matrix (1", "or a NaN");
                assert_fails(fy_eigvals(x), FY_ERR_NUMERIC, "eigvals", "or a NaN");
                assert_fails(fy_eigvalsh(x), FY_ERR_NUMERIC, "eigvalsh", "or a NaN");
                continue;
            }
            assert_ok(fy_svd(x, true, &first, NULL, &second));
            assert_orthonormal(dtype, read_matrices(first));
            assert_ok(fy_eigh(x, NULL, &second));
            assert_orthonormal(dtype, read_matrices(second));
            assert_ok(fy_eig(x, &first, &second));
            assert_made(fy_det(x));
        }
    }
    fy_tensor *large = TENSOR(FY_F32, FY_DIMS(2, 2), 0x1.8p127, 0, 0, 0x1p126);
    assert_close(fy_svdvals(large), 2, ((double[]){0x1.8p127, 0x1p126}), 1e-6, 0);
}

static void weighs_singular_values(void **state) {
    needs_no_kernel_of_its_own();
    FOR_EACH_COMPUTED_TYPE(dtype) {
        matrices a = random_matrices(dtype, FY_DIMS(2, 9, 5));
        for (int64_t i = 0; i < 9; i++)
            AT(a, 1, i, 4) = 2 * AT(a, 1, i, 0);
        assert_values(fy_matrix_rank(upload(dtype, a), NULL), 5, 4);
        matrices inverse = read_matrices(fy_pinv(upload(dtype, a), NULL));
        assert_product(dtype, a, product(inverse, a), a);
        assert_product(dtype, inverse, product(a, inverse), inverse);
        assert_product(dtype, a, inverse, adjoint(product(a, inverse)));
        assert_product(dtype, inverse, a, adjoint(product(inverse, a)));
    }
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 2), 4, 0, 0, 1);
    fy_rank_options options = {sizeof options, fy_given(VECTOR(FY_F32, 0.125, 0.25, 1))};
    assert_values(fy_matrix_rank(x, &options), 2, 1, 0);
    options.relative_tolerance = fy_given(fy_float(0.5));
    assert_values(fy_pinv(x, &options), 0.25, 0, 0, 0);
    assert_values(fy_pinv(fy_zeros_like(x), NULL), 0, 0, 0, 0);
    assert_values(fy_matrix_rank(fy_view(x, ":0"), NULL), 0);
    assert_shape(fy_pinv(fy_view(x, ":0"), NULL), FY_DIMS(2, 0));
    options.relative_tolerance = fy_given(fy_complex(1, 1));
    assert_fails(fy_pinv(x, &options), FY_ERR_TYPE, "pinv", "not real");
}

static void keeps_half_types_and_refuses_bad_shapes(void **state) {
    fy_tensor *half = TENSOR(FY_BF16, FY_DIMS(2, 2), 0, 3, 5, 0);
    assert_type(fy_svdvals(half), FY_BF16);
    assert_values(fy_svdvals(half), 5, 3);
    assert_type(fy_eigvals(half), FY_C64);
    fy_tensor *values = half;
    assert_refused(fy_eigh(tensor_counting(FY_F32, FY_DIMS(2, 3)), &values, NULL), FY_ERR_SHAPE,
                   "eigh", "(2, 3)");
    assert_null(values);
    assert_refused(fy_qr(VECTOR(FY_F32, 1), false, NULL, NULL), FY_ERR_SHAPE, "qr", "two axes");
    assert_fails(fy_svdvals(fy_inv(VECTOR(FY_F32, 1))), FY_ERR_SHAPE, "inv");
}

int run_decomposition_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(decomposes_rectangles),
        TEST(finds_hermitian_eigenvectors_from_the_lower_triangle),
        TEST(finds_complex_eigenvectors),
        TEST(a_stack_crosses_once_each_way),
        TEST(extreme_values_draw_no_complaint),
        TEST(weighs_singular_values),
        TEST(keeps_half_types_and_refuses_bad_shapes),
    };
    return RUN_TESTS(tests);
}
