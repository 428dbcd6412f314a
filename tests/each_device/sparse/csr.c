/* CSR matrices: their forms, their checks and their products. */
#include "suite.h"

#define ON_CPU(dtype, ...) fy_to(VECTOR(dtype, __VA_ARGS__), test_cpu())

static fy_csr *csr_on(fy_device *device, fy_dtype dtype, fy_dims shape, const double *values) {
    return fy_csr_to(fy_csr_from_dense(tensor_on(test_cpu(), dtype, shape, values)), device);
}

static void a_dense_matrix_gives_its_arrays_and_comes_back(void **state) {
    needs_many_kernels();
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(4, 3), 0, 5, NAN, 0, 0, 0, -2, 0, 0, 0, 0, 0);
    fy_csr *a = fy_csr_from_dense(x);
    assert_values(fy_csr_values(a), 5, NAN, -2);
    assert_values(fy_csr_columns(a), 1, 2, 0);
    assert_values(fy_csr_starts(a), 0, 2, 2, 3, 3);
    assert_same_bits(fy_csr_dense(a), x);
    assert_dims(fy_csr_shape(a), FY_DIMS(4, 3));
    assert_true(fy_csr_device(a) == test_device() && fy_csr_dtype(a) == FY_F32);
    assert_int_equal(fy_csr_count(a), 3);
    assert_int_equal(fy_csr_nbytes(a), 3 * (4 + 4) + 5 * 8);
}

static void coordinates_come_in_any_order_and_repeats_add(void **state) {
    for (int round = 0; round < 20; round++) {
        fy_dims shape = FY_DIMS(test_random_int(1, 40), test_random_int(1, 40));
        fy_dims list = FY_DIMS(round ? test_random_int(1, 900) : 0);
        const double *values = whole_numbers(list.values[0], 0.9, 9);
        double *rows = whole_numbers(list.values[0], 0, 1);
        double *columns = whole_numbers(list.values[0], 0, 1);
        double *dense = whole_numbers(dims_product(shape), 0, 1);
        bool *is_entry = test_memory((size_t)dims_product(shape));
        int64_t count = 0;
        for (int64_t i = 0; i < list.values[0]; i++) {
            int64_t at = test_random_int(0, dims_product(shape));
            int64_t row = at / shape.values[1];
            rows[i] = (double)row;
            columns[i] = (double)(at % shape.values[1]);
            dense[at] += values[i];
            count += !is_entry[at];
            is_entry[at] = true;
        }
        fy_csr *a = fy_csr_from_coo(tensor_on(test_cpu(), FY_F32, list, values),
                                    tensor_on(test_cpu(), FY_U8, list, rows),
                                    tensor_on(test_cpu(), FY_I16, list, columns), shape);
        assert_int_equal(fy_csr_count(a), count);
        assert_same_bits(fy_csr_dense(a), tensor_on(test_cpu(), FY_F32, shape, dense));
    }
}

static void arrays_may_be_unsorted_and_no_write_reaches_them(void **state) {
    int32_t shared[] = {2, 0, 2, 1};
    fy_tensor *values = ON_CPU(FY_F32, 1, 2, 4, 8);
    fy_tensor *starts = ON_CPU(FY_I64, 0, 3, 4);
    fy_csr *a = fy_csr_from_arrays(values, fy_wrap_host(FY_I32, FY_DIMS(4), shared, NULL), starts,
                                   FY_DIMS(2, 3));
    memset(shared, 0x7f, sizeof shared);
    fy_tensor *written[] = {values, starts, fy_csr_values(a), fy_csr_columns(a), fy_csr_starts(a)};
    for (size_t i = 0; i < COUNT_OF(written); i++)
        assert_ok(fy_assign(written[i], fy_int(1 << 30)));
    assert_values(fy_csr_dense(a), 2, 0, 5, 0, 8, 0);
    assert_values(fy_csr_matmul(fy_csr_to(a, test_device()), VECTOR(FY_F32, 1, 10, 100)), 502, 80);
}

static void bad_arrays_are_refused(void **state) {
    fy_tensor *values = ON_CPU(FY_F32, 1, 2, 3);
    fy_tensor *columns = ON_CPU(FY_I32, 0, 3, 1);
    fy_dims shape = FY_DIMS(3, 4);
    assert_fails(fy_csr_from_arrays(values, columns, ON_CPU(FY_I32, 0, 2, 1, 3), shape),
                 FY_ERR_ARGUMENT, "fall from 2 to 1 at row 1");
    assert_fails(fy_csr_from_arrays(values, columns, ON_CPU(FY_I32, 1, 1, 2, 3), shape),
                 FY_ERR_ARGUMENT, "from 1 to 3");
    assert_fails(fy_csr_from_arrays(values, columns, ON_CPU(FY_I32, 0, 1, 2, 2), shape),
                 FY_ERR_ARGUMENT, "3 entries", "from 0 to 2");
    assert_fails(fy_csr_from_arrays(values, columns, ON_CPU(FY_I64, 0, 0x1p32, 2, 3), shape),
                 FY_ERR_INDEX, "starts[1] is 4294967296");
    assert_fails(fy_csr_from_arrays(values, columns, ON_CPU(FY_I32, 0, 1, 3), shape), FY_ERR_SHAPE,
                 "3 rows", "(3,)");
    assert_fails(fy_csr_from_arrays(values, columns, ON_CPU(FY_I32, 0, 1, 2, 3), FY_DIMS(3, 3)),
                 FY_ERR_INDEX, "columns[1] is 3");
    assert_fails(fy_csr_from_coo(values, columns, columns, shape), FY_ERR_INDEX, "rows[1] is 3");
    assert_fails(fy_csr_from_coo(values, ON_CPU(FY_I8, 0, 1, 2), fy_negative(columns), shape),
                 FY_ERR_INDEX, "columns[1] is -3");
    assert_fails(fy_csr_from_coo(values, values, columns, shape), FY_ERR_TYPE, "rows", "f32");
    assert_fails(fy_csr_from_coo(values, ON_CPU(FY_I8, 0), columns, shape), FY_ERR_SHAPE, "(1,)");
    assert_fails(fy_csr_from_coo(values, columns, columns, FY_DIMS(4)), FY_ERR_SHAPE, "two axes");
    assert_fails(fy_csr_from_dense(values), FY_ERR_SHAPE, "two axes", "(3,)");
    assert_fails(fy_csr_matmul(fy_csr_retain(fy_csr_from_dense(values)), values), FY_ERR_SHAPE,
                 "csr_from_dense");
}

static void check_matmul(fy_dtype dtype, const double *dense, int64_t m, int64_t k, int64_t n) {
    test_context("%s (%d, %d) by %d columns", fy_dtype_name(dtype), (int)m, (int)k, (int)n);
    size_t parts = type_parts(dtype);
    const double *b = whole_numbers(k * n * (int64_t)parts, 1, 3);
    fy_tensor *y = fy_csr_matmul(csr_on(test_device(), dtype, FY_DIMS(m, k), dense),
                                 tensor_of(dtype, n == 1 ? FY_DIMS(k) : FY_DIMS(k, n), b));
    assert_shape(y, n == 1 ? FY_DIMS(m) : FY_DIMS(m, n));
    assert_type(y, dtype);
    check_product(y, dense, b, m, k, n, parts);
}

static void products_agree_at_random_sizes(void **state) {
    for (int round = 0; round < 40; round++) {
        int64_t m = test_random_int(10, test_small() ? 50 : 400);
        int64_t k = test_random_int(10, test_small() ? 100 : 400);
        check_matmul(FY_F32, whole_numbers(m * k, test_random_real(0.1, 0.9) / (1 + round % 8), 3),
                     m, k, round % 2 ? 1 : test_random_int(2, 140));
    }
}

/* Rows begin and end on the edges of blocks and between them, in both kernel shapes. */
static void rows_may_be_of_very_uneven_length(void **state) {
    const int64_t lengths[] = {0, 8192, 0, 256, 1, 20000, 0, 255, 8191, 3, 12288, 257, 0};
    const int64_t k = 20000;
    const int64_t m = COUNT_OF(lengths);
    double *dense = whole_numbers(m * k, 1, 3);
    for (int64_t at = 0; at < m * k; at++)
        dense[at] = at % k < k - lengths[at / k] ? 0 : dense[at];
    check_matmul(FY_F32, dense, m, k, 1);
    check_matmul(FY_F32, dense, m, k, 67);
}

static void every_type_has_the_arithmetic_of_matmul(void **state) {
    needs_many_kernels();
    const fy_dtype dtypes[] = {FY_C64, FY_I64, FY_F64, FY_C128, FY_F16, FY_BF16, FY_I16};
    for (size_t i = 0; i < (test_on_cpu() ? COUNT_OF(dtypes) : 1); i++)
        for (int64_t n = 1; n < 100; n += 70)
            check_matmul(dtypes[i], whole_numbers(INT64_C(2) * 9 * 20, 0.4, 3), 9, 20, n);
    const double twice[] = {100, 100};
    fy_csr *a = csr_on(test_cpu(), FY_I8, FY_DIMS(1, 2), twice);
    assert_values(fy_csr_matmul(a, ON_CPU(FY_I8, 1, 1)), -56);
    assert_values(fy_csr_matmul(a, ON_CPU(FY_U8, 1, 200)), 20100);
    assert_values(fy_csr_matmul(a, ON_CPU(FY_F32, 0.5, 0.25)), 75);
    a = csr_on(test_cpu(), FY_BOOL, FY_DIMS(2, 2), (double[]){1, 1, 0, 0});
    assert_same_bits(fy_csr_matmul(a, ON_CPU(FY_BOOL, 1, 1)), ON_CPU(FY_BOOL, 1, 0));
}

static void empty_matrices_give_zeros(void **state) {
    needs_many_kernels();
    const fy_dims shapes[] = {FY_DIMS(0, 3), FY_DIMS(3, 0), FY_DIMS(0, 0), FY_DIMS(3, 4)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const double *zeros = whole_numbers(12, 0, 1);
        fy_tensor *x = tensor_of(FY_F32, shapes[i], zeros);
        fy_csr *a = fy_csr_to(fy_csr_from_dense(x), test_cpu());
        a = fy_csr_from_arrays(fy_csr_values(a), fy_csr_columns(a), fy_csr_starts(a), shapes[i]);
        assert_same_bits(fy_csr_dense(fy_csr_to(a, test_device())), x);
        check_matmul(FY_F32, zeros, shapes[i].values[0], shapes[i].values[1], 2);
    }
}

static void a_product_repeats_bit_for_bit_and_never_waits(void **state) {
    fy_dims shape = FY_DIMS(5, 30000);
    fy_csr *a = csr_on(test_device(), FY_F32, shape, test_random_reals(150000, -1, 1));
    fy_tensor *b = tensor_random(FY_F32, FY_DIMS(30000), -1, 1);
    fy_counters before = test_counters(test_device());
    fy_tensor *first = fy_csr_matmul(a, b);
    fy_counters used = test_counters_since(test_device(), before);
    assert_int_equal(used.downloads, 0);
    assert_at_most(used.launches, 2);
    assert_same_bits(fy_csr_matmul(a, b), first);
}

int run_csr_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_dense_matrix_gives_its_arrays_and_comes_back),
        TEST(coordinates_come_in_any_order_and_repeats_add),
        TEST(arrays_may_be_unsorted_and_no_write_reaches_them),
        TEST(bad_arrays_are_refused),
        TEST(products_agree_at_random_sizes),
        TEST(rows_may_be_of_very_uneven_length),
        TEST(every_type_has_the_arithmetic_of_matmul),
        TEST(empty_matrices_give_zeros),
        TEST(a_product_repeats_bit_for_bit_and_never_waits),
    };
    return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL);
}
