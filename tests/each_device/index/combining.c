/* The scatters that multiply or keep an extreme, against a loop. */
#include "support/support.h"

typedef fy_status (*scatter)(fy_tensor *, fy_dims, size_t, fy_tensor *const *, const fy_tensor *,
                             fy_index_mode);

#define ROWS 7
#define COLUMNS 3

static double combined(scatter call, double held, double value) {
    if (call == fy_scatter_mul)
        return held * value;
    return isnan(held) || isnan(value) ? NAN : (call == fy_scatter_max ? fmax : fmin)(held, value);
}

/* Whole numbers; for products only units, which stay exact. */
static double *random_values(scatter call, fy_dtype dtype, int64_t count) {
    bool has_sign = type_is_signed(dtype) || type_is_float(dtype);
    double *values = test_memory((size_t)count * sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        int64_t size =
            dtype == FY_BOOL ? test_random_int(0, 2) : test_random_int(0, has_sign ? 128 : 256);
        size = call == fy_scatter_mul && has_sign ? 1 : call == fy_scatter_mul ? size > 0 : size;
        values[i] = (double)(has_sign && test_random_bits() & 1 ? -size : size);
    }
    return values;
}

static void check(scatter call, fy_dtype dtype, int64_t count) {
    double *expected = random_values(call, dtype, ROWS * COLUMNS);
    double *values = random_values(call, dtype, count * COLUMNS);
    double *rows = test_memory((size_t)count * sizeof *rows);
    values[count] = type_is_float(dtype) ? NAN : values[count];
    fy_tensor *x = tensor_of(dtype, FY_DIMS(ROWS, COLUMNS), expected);
    for (int64_t i = 0; i < count; i++) {
        int64_t row = test_random_int(1, ROWS);
        rows[i] = (double)row;
        for (int64_t c = 0; c < COLUMNS; c++)
            expected[row * COLUMNS + c] =
                combined(call, expected[row * COLUMNS + c], values[i * COLUMNS + c]);
    }
    fy_tensor *indices = tensor_of(FY_I32, FY_DIMS(count), rows);
    assert_ok(call(x, FY_DIMS(0), 1, &indices, tensor_of(dtype, FY_DIMS(count, COLUMNS), values),
                   FY_INDEX_CLIP));
    assert_close(x, ROWS * COLUMNS, expected, 0, 0);
}

static void every_value_counts(void **state) {
    const scatter calls[] = {fy_scatter_mul, fy_scatter_max, fy_scatter_min};
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_F64; dtype++) {
        bool is_chosen = test_exhaustive() || dtype == FY_I8 || dtype == FY_F32;
        for (size_t i = 0; i < COUNT_OF(calls) && is_chosen && test_has_type(dtype); i++) {
            test_context("call %zu on %s", i, fy_dtype_name(dtype));
            check(calls[i], dtype, 12);
            check(calls[i], dtype, 700);
        }
    }
}

static void complex_numbers_multiply_but_have_no_order(void **state) {
    fy_tensor *z = VECTOR(FY_C64, 1, 2);
    fy_tensor *twice = VECTOR(FY_I32, 0, 0);
    assert_ok(fy_scatter_mul(z, FY_DIMS(0), 1, &twice, fy_complex(0, 2), FY_INDEX_CLIP));
    assert_values(z, -4, -8);
    assert_refused(fy_scatter_max(z, FY_DIMS(0), 1, &twice, fy_int(1), FY_INDEX_CLIP), FY_ERR_TYPE,
                   "scatter_max", "c64");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_value_counts),
                                       TEST(complex_numbers_multiply_but_have_no_order)};
    return RUN_TESTS(tests);
}
