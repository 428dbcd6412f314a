/* Binary sparse tensors: their forms, properties, lifetime and matmul. */
#include "suite.h"

static void dense_comes_back_exactly_at_any_rank_and_density(void **state) {
    needs_many_kernels();
    const fy_dims shapes[] = {FY_NO_DIMS, FY_DIMS(70001), FY_DIMS(4, 2, 3, 9, 11),
                              FY_DIMS(3, 0, 2)};
    const double chances[] = {0, 0.03, 1};
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(chances); i++) {
        fy_dims shape = shapes[i / COUNT_OF(chances)];
        int64_t size = dims_product(shape);
        const double *ones = spikes(size, chances[i % COUNT_OF(chances)]);
        int64_t count = 0;
        for (int64_t at = 0; at < size; at++)
            count += ones[at] != 0;
        test_context("%s with %d ones", dims_text(shape), (int)count);
        fy_sparse *x = sparse_of(shape, ones);
        assert_same_bits(fy_sparse_dense(x), tensor_of(FY_U8, shape, ones));
        assert_dims(fy_sparse_shape(x), shape);
        assert_int_equal(fy_sparse_count(x), count);
        assert_int_equal(fy_sparse_nbytes(x), 4 * count);
        assert_true(fy_sparse_density(x) == (size ? (double)count / (double)size : 0));
        assert_true(fy_sparse_sparsity(x) == (size ? (double)(size - count) / (double)size : 1));
    }
}

static void ones_lie_strictly_above_the_threshold(void **state) {
    fy_tensor *x =
        tensor_on(test_cpu(), FY_F32, FY_DIMS(2, 3), (double[]){0.5, 0.6, NAN, -1, 2, 0});
    assert_values(fy_sparse_positions(fy_sparse_from_dense(x, fy_float(0.5))), 1, 4);
    assert_values(fy_sparse_positions(fy_sparse_from_dense(fy_transpose(x), fy_int(0))), 0, 2, 3);
    fy_tensor *each_row = tensor_on(test_cpu(), FY_F32, FY_DIMS(2, 1), (double[]){1, -0.5});
    assert_values(fy_sparse_dense(fy_sparse_from_dense(x, each_row)), 0, 0, 0, 0, 1, 1);
    assert_fails(fy_sparse_from_dense(each_row, x), FY_ERR_SHAPE, "(2, 3)", "(2, 1)");
}

static void positions_may_be_unsorted_repeated_and_beyond_32_bits(void **state) {
    fy_tensor *given = tensor_on(test_cpu(), FY_I64, FY_DIMS(4), (double[]){0x1p40 - 1, 7, 0, 7});
    fy_sparse *x = fy_sparse_from_positions(given, FY_DIMS(1 << 20, 1 << 20));
    assert_ok(fy_assign(given, fy_int(-1)));
    assert_ok(fy_assign(fy_sparse_positions(x), fy_int(-1)));
    x = fy_sparse_reshape(fy_sparse_to(x, test_device()), FY_DIMS(-1, 2));
    assert_dims(fy_sparse_shape(x), FY_DIMS(INT64_C(1) << 39, 2));
    assert_values(fy_sparse_positions(fy_sparse_to(x, test_cpu())), 0, 7, 0x1p40 - 1);
    assert_int_equal(fy_sparse_nbytes(x), 24);
    assert_fails(fy_sparse_reshape(x, FY_DIMS(3)), FY_ERR_SHAPE, "reshape", "(3,)");
}

static void bad_positions_are_refused(void **state) {
    fy_tensor *given = tensor_on(test_cpu(), FY_I8, FY_DIMS(3), (double[]){1, 6, -1});
    assert_fails(fy_sparse_from_positions(given, FY_DIMS(2, 3)), FY_ERR_INDEX, "positions[1] is 6");
    assert_fails(fy_sparse_from_positions(given, FY_DIMS(999)), FY_ERR_INDEX, "[2] is -1", "999");
    assert_fails(fy_sparse_from_positions(fy_astype(given, FY_U64), FY_DIMS(9)), FY_ERR_INDEX,
                 "18446744073709551615");
    assert_fails(fy_sparse_from_positions(fy_astype(given, FY_F32), FY_DIMS(9)), FY_ERR_TYPE,
                 "f32");
    assert_fails(fy_sparse_from_positions(fy_int(1), FY_DIMS(9)), FY_ERR_SHAPE, "one axis");
    assert_fails(fy_sparse_from_positions(given, FY_DIMS(-9)), FY_ERR_SHAPE, "negative");
}

static void a_move_carries_only_the_positions(void **state) {
    const double *ones = spikes(50000, 0.01);
    fy_tensor *dense = tensor_on(test_cpu(), FY_U8, FY_DIMS(50, 1000), ones);
    fy_sparse *x = fy_sparse_from_dense(dense, fy_int(0));
    fy_counters before = test_counters(test_device());
    fy_sparse *moved = fy_sparse_to(x, test_device());
    assert_at_most(test_counters_since(test_device(), before).uploaded_bytes, fy_sparse_nbytes(x));
    assert_ptr_equal(fy_sparse_device(moved), test_device());
    moved = fy_sparse_to(moved, test_second_device());
    assert_same_bits(fy_sparse_dense(fy_sparse_to(moved, test_cpu())), dense);
}

static void scopes_own_them_and_retain_outlives_a_scope(void **state) {
    uint64_t before = test_memory_stats(test_device()).used;
    fy_scope scope = fy_scope_begin();
    fy_sparse_free(sparse_of(FY_DIMS(2), (double[]){1, 1}));
    fy_sparse *kept = fy_sparse_retain(sparse_of(FY_DIMS(3), (double[]){0, 1, 1}));
    fy_scope_end(scope, NULL);
    assert_true(test_memory_stats(test_device()).used > before);
    scope = fy_scope_begin();
    assert_values(fy_sparse_dense(fy_sparse_to(kept, test_cpu())), 0, 1, 1);
    fy_scope_end(scope, NULL);
    fy_sparse_free(kept);
    fy_sparse_free(NULL);
    assert_int_equal(test_memory_stats(test_device()).used, before);
}

static void a_chain_keeps_its_first_error(void **state) {
    fy_tensor *w = VECTOR(FY_F32, 1, 2);
    fy_sparse *x = fy_sparse_from_dense(fy_reshape(w, FY_DIMS(7)), fy_int(0));
    x = fy_sparse_retain(fy_sparse_reshape(fy_sparse_to(x, test_cpu()), FY_DIMS(2)));
    assert_true(!fy_sparse_matmul(x, w) && !fy_sparse_conv2d(x, w, NULL) && !fy_sparse_dense(x));
    assert_true(!fy_sparse_positions(x) && !fy_sparse_device(x));
    assert_true(fy_sparse_count(x) == -1 && fy_sparse_nbytes(x) == -1);
    assert_true(fy_sparse_density(x) == -1 && fy_sparse_sparsity(x) == -1);
    assert_null(fy_zeros(test_device(), FY_U8, fy_sparse_shape(x)));
    assert_int_equal(fy_error_code(), FY_ERR_SHAPE);
    assert_contains(fy_error_message(), "reshape", "(7,)");
}

static void check_matmul(int64_t batch, int64_t m, int64_t k, int64_t n, double chance) {
    test_context("(%d, %d, %d) by %d columns", (int)batch, (int)m, (int)k, (int)n);
    const double *ones = spikes(batch * m * k, chance);
    const double *weights = whole_numbers(k * n, 1, 9);
    fy_tensor *y = fy_sparse_matmul(sparse_of(FY_DIMS(batch, m, k), ones),
                                    tensor_of(FY_F32, FY_DIMS(k, n), weights));
    assert_shape(y, FY_DIMS(batch, m, n));
    check_product(y, ones, weights, batch * m, k, n, 1);
}

static void matmul_agrees_at_random_sizes(void **state) {
    for (int round = 0; round < 30; round++)
        check_matmul(test_random_int(1, 4), test_random_int(2, 30), test_random_int(40, 300),
                     test_random_int(1, round % 2 ? 4 : 150), test_random_real(0.05, 0.5));
    check_matmul(1, 3, 20000, 3, 0.9);
}

static void matmul_takes_vectors_and_empty_operands(void **state) {
    needs_many_kernels();
    fy_sparse *x = sparse_of(FY_DIMS(3), (double[]){1, 0, 1});
    fy_tensor *y = fy_sparse_matmul(x, VECTOR(FY_F32, 2, NAN, 5));
    assert_shape(y, FY_NO_DIMS);
    assert_values(y, 7);
    check_matmul(2, 3, 0, 4, 1);
    check_matmul(2, 0, 3, 4, 1);
    check_matmul(2, 3, 4, 0, 1);
    check_matmul(2, 3, 4, 5, 0);
}

static void matmul_refuses_what_does_not_align(void **state) {
    fy_sparse *x = sparse_of(FY_DIMS(1, 2), (double[]){1, 0});
    assert_fails(fy_sparse_matmul(x, VECTOR(FY_F32, 1, 2, 3)), FY_ERR_SHAPE, "(1, 2)", "(3,)");
    assert_fails(fy_sparse_matmul(x, TENSOR(FY_F32, FY_DIMS(2, 1, 1), 1, 2)), FY_ERR_SHAPE,
                 "(2, 1, 1)");
    assert_fails(fy_sparse_matmul(x, fy_float(2)), FY_ERR_SHAPE, "vector");
    if (!test_on_cpu())
        assert_fails(fy_sparse_matmul(x, fy_ones(test_cpu(), FY_F32, FY_DIMS(2))), FY_ERR_DEVICE,
                     "cpu");
}

int run_binary_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(dense_comes_back_exactly_at_any_rank_and_density),
        TEST(ones_lie_strictly_above_the_threshold),
        TEST(positions_may_be_unsorted_repeated_and_beyond_32_bits),
        TEST(bad_positions_are_refused),
        TEST(a_move_carries_only_the_positions),
        TEST(scopes_own_them_and_retain_outlives_a_scope),
        TEST(a_chain_keeps_its_first_error),
        TEST(matmul_agrees_at_random_sizes),
        TEST(matmul_takes_vectors_and_empty_operands),
        TEST(matmul_refuses_what_does_not_align),
    };
    return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL);
}
