/* Arithmetic on CSR matrices, both tidy and with entries that are unsorted and repeat. */
#include "suite.h"

typedef struct matrix {
    fy_csr *csr;
    double *dense;
} matrix;

static matrix random_matrix(fy_dtype dtype, int64_t rows, int64_t columns, bool is_tidy) {
    size_t parts = type_parts(dtype);
    double *dense = test_memory((size_t)(rows * columns + 1) * parts * sizeof(double));
    double *values = spikes(rows * 4 * (int64_t)parts, 0.8);
    double *places = test_memory((size_t)(rows * 4 + 1) * sizeof(double));
    double *starts = test_memory((size_t)(rows + 1) * sizeof(double));
    int64_t count = 0;
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t left = columns > 0 ? test_random_int(0, 5) : 0; left > 0; left--, count++) {
            int64_t column = test_random_int(0, columns);
            places[count] = (double)column;
            for (size_t part = 0; part < parts; part++)
                dense[(size_t)(row * columns + column) * parts + part] +=
                    values[(size_t)count * parts + part];
        }
        starts[row + 1] = (double)count;
    }
    fy_csr *csr = fy_csr_from_arrays(
        tensor_of(dtype, FY_DIMS(count), values), tensor_of(FY_I32, FY_DIMS(count), places),
        tensor_of(FY_I32, FY_DIMS(rows + 1), starts), FY_DIMS(rows, columns));
    if (is_tidy)
        csr = fy_csr_from_coo(fy_csr_values(csr), fy_csr_rows(csr), fy_csr_columns(csr),
                              fy_csr_shape(csr));
    assert_made(csr);
    return (matrix){csr, dense};
}

static void check_tidy(const fy_csr *a) {
    const double *rows = values_of(fy_csr_rows(a));
    const double *columns = values_of(fy_csr_columns(a));
    for (int64_t i = 1; i < fy_csr_count(a); i++)
        assert_true(rows[i] > rows[i - 1] ||
                    (rows[i] == rows[i - 1] && columns[i] > columns[i - 1]));
    assert_int_equal(fy_size(fy_flatnonzero(fy_csr_values(a))), fy_csr_count(a));
}

static void check_algebra(fy_dtype dtype, int64_t m, int64_t n, bool is_tidy) {
    test_context("%s (%lld, %lld)", fy_dtype_name(dtype), (long long)m, (long long)n);
    matrix a = random_matrix(dtype, m, n, is_tidy);
    matrix b = random_matrix(dtype, m, n, is_tidy);
    matrix c = random_matrix(dtype, n, 6, is_tidy);
    fy_tensor *x = tensor_of(dtype, FY_DIMS(m, n), a.dense);
    fy_tensor *y = tensor_of(dtype, FY_DIMS(m, n), b.dense);
    assert_same_bits(fy_csr_dense(fy_csr_transpose(a.csr)), fy_transpose(x));
    assert_same_bits(fy_csr_dense(fy_csr_add(a.csr, b.csr)), fy_add(x, y));
    assert_same_bits(fy_csr_dense(fy_csr_sub(a.csr, b.csr)), fy_sub(x, y));
    assert_int_equal(fy_csr_count(fy_csr_sub(a.csr, a.csr)), 0);
    check_tidy(fy_csr_sub(a.csr, b.csr));
    check_product(fy_csr_dense(fy_csr_product(a.csr, c.csr)), a.dense, c.dense, m, n, 6,
                  type_parts(dtype));
    check_tidy(fy_csr_product(a.csr, c.csr));
    for (int axis = -1; axis < 1; axis++)
        assert_same_bits(fy_csr_sum(a.csr, axis), fy_sum(x, FY_DIMS(axis), false));
    fy_tensor *factors[] = {fy_int(3), tensor_counting(FY_U8, FY_DIMS(n)),
                            tensor_counting(FY_U8, FY_DIMS(m, 1)),
                            fy_remainder(tensor_counting(FY_I16, FY_DIMS(m, n)), fy_int(5))};
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        assert_same_bits(fy_csr_dense(fy_csr_scale(a.csr, factors[i])), fy_mul(x, factors[i]));
    for (int64_t offset = -m - 1; offset <= n + 1; offset += 2) {
        size_t parts = type_parts(dtype);
        double *expected = test_memory((size_t)(m + 1) * parts * sizeof(double));
        size_t count = 0;
        for (int64_t row = offset < 0 ? -offset : 0; row < m && row + offset < n;
             row++, count += parts)
            memcpy(expected + count, a.dense + (size_t)(row * n + row + offset) * parts,
                   parts * sizeof(double));
        assert_type(fy_csr_diagonal(a.csr, offset), dtype);
        assert_close(fy_csr_diagonal(a.csr, offset), count, expected, 0, 0);
    }
}

static void arithmetic_agrees_with_the_dense_forms(void **state) {
    needs_many_kernels();
    const int64_t shapes[][2] = {{9, 13}, {12, 3}, {1, 1}, {0, 4}, {4, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++)
        check_algebra(FY_F32, shapes[i / 2][0], shapes[i / 2][1], i % 2);
    for (fy_dtype dtype = FY_I8; dtype <= FY_C128 && test_on_cpu(); dtype++)
        for (int is_tidy = 0; is_tidy < 2 && dtype != FY_U64; is_tidy++)
            check_algebra(dtype, 7, 5, is_tidy);
}

/* Runs end within rows, between two entries at one place, and among empty rows. The long rows are
 * more than a work-item's turns, and make a product sort its terms. */
static void long_and_empty_rows_are_shared_out(void **state) {
    needs_many_kernels();
    test_needs_speed();
    const int64_t shapes[][2] = {{3, 70001}, {70001, 3}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        fy_dims shape = FY_DIMS(shapes[i][0], shapes[i][1]);
        fy_tensor *x = tensor_of(FY_F32, shape, whole_numbers(3 * 70001, 0.97, 3));
        fy_tensor *y = tensor_of(FY_F32, shape, whole_numbers(3 * 70001, i ? 0.05 : 0.6, 3));
        fy_csr *a = fy_csr_from_dense(x);
        fy_csr *b = fy_csr_from_dense(y);
        fy_csr *difference = fy_csr_sub(a, b);
        check_tidy(difference);
        assert_same_bits(fy_csr_dense(difference), fy_sub(x, y));
        assert_same_bits(fy_csr_dense(fy_csr_add(fy_csr_transpose(a), fy_csr_transpose(b))),
                         fy_transpose(fy_add(x, y)));
        fy_tensor *last = i ? fy_view(x, "-3:") : fy_view(x, ":, -3:");
        assert_values(fy_sub(fy_csr_diagonal(a, shape.values[1] - shape.values[0]),
                             fy_csr_diagonal(fy_csr_from_dense(last), 0)),
                      0, 0, 0);
        fy_tensor *small = tensor_counting(FY_F32, FY_DIMS(3, 3));
        fy_csr *c = fy_csr_from_dense(small);
        fy_csr *product = i ? fy_csr_product(a, c) : fy_csr_transpose(fy_csr_product(c, a));
        assert_same_bits(fy_csr_dense(product),
                         i ? fy_csr_matmul(a, small)
                           : fy_csr_matmul(fy_csr_transpose(a), fy_transpose(small)));
    }
    fy_csr *bands = fy_csr_from_diagonals(FY_LIST(fy_int(1), fy_int(0), fy_int(2)),
                                          (const int64_t[]){-2, 0, 1}, FY_DIMS(9000, 9000));
    check_tidy(bands);
    assert_values(fy_sum(fy_csr_diagonal(bands, 1), FY_ALL_AXES, false), 2 * 8999);
    assert_int_equal(fy_csr_count(bands), 8998 + 8999);
}

static void what_the_type_makes_zero_is_no_entry(void **state) {
    needs_free_kernels();
    fy_csr *a = fy_csr_from_diagonals(FY_LIST(VECTOR(FY_U8, 128, 1, 16)), (const int64_t[]){0},
                                      FY_DIMS(3, 3));
    assert_values(fy_csr_values(fy_csr_add(a, a)), 2, 32);
    assert_values(fy_csr_values(fy_csr_product(a, a)), 1);
    a = fy_csr_from_dense(fy_reshape(VECTOR(FY_F16, 1e-4), FY_DIMS(1, 1)));
    assert_int_equal(fy_csr_count(fy_csr_product(a, a)), 0);
    for (fy_dtype dtype = FY_F16; dtype <= FY_C128; dtype++) {
        fy_tensor *band = fy_astype(VECTOR(FY_F32, -0.0, NAN, 1), dtype);
        fy_dims wide = FY_DIMS(3, INT64_C(1) << 40);
        a = fy_csr_from_diagonals(FY_LIST(band), (const int64_t[]){INT64_C(1) << 39}, wide);
        assert_values(fy_csr_columns(a), 0x1p39 + 1, 0x1p39 + 2);
        assert_values(fy_csr_columns(fy_csr_sub(a, a)), 0x1p39 + 1);
        assert_values(fy_equal(fy_csr_diagonal(a, INT64_C(1) << 39), band), 1, 0, 1);
    }
}

static void diagonals_make_a_matrix(void **state) {
    needs_many_kernels();
    fy_csr *a = fy_csr_from_diagonals(
        FY_LIST(fy_int(9), VECTOR(FY_I32, 1, 0), fy_float(0.5), VECTOR(FY_F32, 7, 8), fy_int(9)),
        (const int64_t[]){INT64_MIN, -1, 0, 2, INT64_MAX}, FY_DIMS(3, 4));
    assert_values(fy_csr_dense(a), 0.5, 0, 7, 0, 1, 0.5, 0, 8, 0, 0, 0.5, 0);
    assert_int_equal(fy_csr_count(a), 6);
    check_tidy(a);
    assert_shape(fy_csr_diagonal(a, INT64_MIN), FY_DIMS(0));
    assert_values(fy_csr_sum(fy_csr_astype(a, FY_BOOL), 1), 2, 3, 1);
    fy_tensor *values = VECTOR(FY_I32, 1, 2, 3, 4, 5, 6);
    fy_csr *other = fy_csr_with_values(a, values);
    assert_ok(fy_assign(values, fy_int(0)));
    assert_values(fy_csr_diagonal(other, 0), 1, 4, 6);
}

static void bad_arithmetic_is_refused(void **state) {
    fy_csr *a = fy_csr_from_dense(fy_ones(test_cpu(), FY_BOOL, FY_DIMS(2, 3)));
    fy_tensor *two = fy_ones(test_cpu(), FY_F32, FY_DIMS(2));
    assert_fails(fy_csr_add(a, fy_csr_transpose(a)), FY_ERR_SHAPE, "csr_add", "(3, 2)");
    assert_fails(fy_csr_sub(a, a), FY_ERR_TYPE, "csr_sub", "bool");
    assert_fails(fy_csr_product(a, a), FY_ERR_SHAPE, "csr_product", "align");
    assert_fails(fy_csr_add(a, NULL), FY_ERR_ARGUMENT, "csr_add");
    assert_fails(fy_csr_scale(a, two), FY_ERR_SHAPE, "csr_scale", "(2, 3)");
    assert_fails(fy_csr_with_values(a, two), FY_ERR_SHAPE, "6 entries");
    assert_fails(fy_csr_sum(a, 2), FY_ERR_INDEX, "csr_sum");
    assert_fails(fy_csr_astype(a, (fy_dtype)99), FY_ERR_TYPE, "99");
    const int64_t offsets[] = {0, 0};
    assert_fails(fy_csr_from_diagonals(FY_LIST(two, two), offsets, FY_DIMS(2, 2)), FY_ERR_ARGUMENT,
                 "ascend");
    assert_fails(fy_csr_from_diagonals(FY_LIST(two), offsets, FY_DIMS(3, 3)), FY_ERR_SHAPE,
                 "3 elements");
    assert_fails(fy_csr_from_diagonals(FY_LIST(fy_int(1)), offsets, FY_DIMS(INT64_MAX / 4, 1)),
                 FY_ERR_MEMORY, "too many");
    assert_fails(fy_csr_from_diagonals(0, NULL, NULL, FY_DIMS(3, 3)), FY_ERR_ARGUMENT, "at least");
}

int run_algebra_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(arithmetic_agrees_with_the_dense_forms), TEST(long_and_empty_rows_are_shared_out),
        TEST(what_the_type_makes_zero_is_no_entry), TEST(diagonals_make_a_matrix),
        TEST(bad_arithmetic_is_refused)};
    return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL);
}
