/* Making tensors. */
#include "support/support.h"

static bool is_chosen(fy_dtype dtype) {
    return test_has_type(dtype) && (test_exhaustive() || dtype == FY_F16 || dtype == FY_C64);
}

/* Real values, whatever the type. */
static void assert_reals(const fy_tensor *x, size_t count, const double *expected) {
    size_t parts = type_parts(fy_dtype_of(x));
    double *all = test_memory(count * parts * sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i * parts] = expected[i];
    assert_close(x, count * parts, all, 0, 0);
}

static void constants_fill_every_type(void **state) {
    fy_device *device = test_device();
    fy_dims shape = FY_DIMS(2, 2);
    FOR_EACH_TYPE (dtype) {
        if (!is_chosen(dtype))
            continue;
        test_context("%s", fy_dtype_name(dtype));
        double value = dtype == FY_BOOL ? 1 : 7;
        fy_tensor *scalar = dtype == FY_BOOL ? fy_bool(true) : fy_int(7);
        fy_tensor *model = fy_empty(device, dtype, shape);
        fy_tensor *made[] = {fy_zeros(device, dtype, shape),        fy_zeros_like(model),
                             fy_ones(device, dtype, shape),         fy_ones_like(model),
                             fy_full(device, dtype, shape, scalar), fy_full_like(model, scalar),
                             fy_eye(device, dtype, 2, 2, 0),        fy_empty_like(model)};
        assert_ok(fy_eval(COUNT_OF(made), made));
        for (size_t i = 0; i < COUNT_OF(made); i++) {
            assert_type(made[i], dtype);
            assert_shape(made[i], shape);
            assert_ptr_equal(fy_device_of(made[i]), device);
        }
        for (size_t i = 0; i < 2; i++) {
            assert_reals(made[i], DOUBLES(0, 0, 0, 0));
            assert_reals(made[2 + i], DOUBLES(1, 1, 1, 1));
            assert_reals(made[4 + i], DOUBLES(value, value, value, value));
        }
        assert_reals(made[6], DOUBLES(1, 0, 0, 1));
    }
}

static void default_types_follow_the_value(void **state) {
    fy_device *device = test_device();
    assert_type(fy_zeros(device, FY_DEFAULT_TYPE, FY_DIMS(1)), FY_F32);
    assert_type(fy_arange(device, FY_DEFAULT_TYPE, 0, 3, 1), FY_F32);
    assert_type(fy_arange_int(device, FY_DEFAULT_TYPE, 0, 3, 1), FY_I64);
    assert_type(fy_full(device, FY_DEFAULT_TYPE, FY_DIMS(1), fy_bool(true)), FY_BOOL);
    assert_type(fy_full(device, FY_DEFAULT_TYPE, FY_DIMS(1), fy_int(1)), FY_I64);
    assert_type(fy_full(device, FY_DEFAULT_TYPE, FY_DIMS(1), fy_complex(1, 2)), FY_C64);
    assert_type(fy_full(device, FY_DEFAULT_TYPE, FY_DIMS(1), VECTOR(FY_U8, 1)), FY_U8);
}

static void full_keeps_the_value_that_it_was_given(void **state) {
    fy_tensor *row = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *x = fy_full(test_device(), FY_F32, FY_DIMS(2, 3), row);
    assert_ok(fy_write(row, (const float[]){0, 0, 0}, 3 * sizeof(float)));
    assert_values(x, 1, 2, 3, 1, 2, 3);
    assert_ok(fy_write(fy_select(x, 0, 0), (const float[]){7, 8, 9}, 3 * sizeof(float)));
    assert_values(x, 7, 8, 9, 1, 2, 3);
}

static void arange_counts_like_numpy(void **state) {
    fy_device *device = test_device();
    assert_values(fy_arange(device, FY_F32, 0, 5, 1), 0, 1, 2, 3, 4);
    assert_values(fy_arange(device, FY_F32, 1, -0.1, -0.25), 1, 0.75, 0.5, 0.25, 0);
    assert_shape(fy_arange(device, FY_F32, 0, 1, 0.1), FY_DIMS(10));
    assert_shape(fy_arange(device, FY_F32, 3, 3, 1), FY_DIMS(0));
    assert_shape(fy_arange(device, FY_F32, 3, 0, 1), FY_DIMS(0));
    assert_values(fy_arange(device, FY_I8, 127, -128.5, -85), 127, 42, -43, -128);
    if (!test_exhaustive())
        return;
    for (fy_dtype dtype = FY_I8; dtype <= FY_C128; dtype++)
        if (test_has_type(dtype))
            assert_reals(fy_arange(device, dtype, 2, 12, 3), DOUBLES(2, 5, 8, 11));
}

static void a_long_arange_does_not_drift(void **state) {
    enum {
        COUNT = 1000003
    };
    double *expected = test_memory(COUNT * sizeof *expected);
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = 0.1 * (double)i;
    assert_close(fy_arange(test_device(), FY_F32, 0, 0.1 * COUNT - 0.05, 0.1), COUNT, expected,
                 type_epsilon(FY_F32), 0);
}

static void integer_ranges_are_exact(void **state) {
    fy_device *device = test_device();
    const int64_t *top = bytes_of(fy_arange_int(device, FY_I64, INT64_MAX - 3, INT64_MAX, 2));
    assert_true(top[0] == INT64_MAX - 3 && top[1] == INT64_MAX - 1);
    fy_tensor *whole = fy_arange_int(device, FY_I64, INT64_MIN, INT64_MAX, INT64_MAX);
    assert_shape(whole, FY_DIMS(3));
    const int64_t *values = bytes_of(whole);
    assert_true(values[0] == INT64_MIN && values[1] == -1 && values[2] == INT64_MAX - 1);
    assert_shape(fy_arange_int(device, FY_I64, 5, INT64_MIN, INT64_MIN), FY_DIMS(2));
    const uint64_t half = (uint64_t)1 << 63;
    const uint64_t *across = bytes_of(fy_arange_uint(device, FY_U64, half + 1, half - 2, -1));
    assert_true(across[0] == half + 1 && across[1] == half && across[2] == half - 1);
    assert_values(fy_arange(device, FY_U64, 0x1p63, 0x1p63 + 4096, 2048), 0x1p63, 0x1p63 + 2048);
    assert_shape(fy_arange_uint(device, FY_DEFAULT_TYPE, half, 1, 1), FY_DIMS(0));
    assert_fails(fy_arange_uint(device, FY_I64, half - 1, half + 1, 1), FY_ERR_OVERFLOW, "i64");
}

static void linspace_meets_its_end_points(void **state) {
    fy_device *device = test_device();
    assert_values(fy_linspace(device, FY_F32, 2, 3, 5, true), 2, 2.25, 2.5, 2.75, 3);
    assert_values(fy_linspace(device, FY_F32, 2, 0, 4, false), 2, 1.5, 1, 0.5);
    assert_values(fy_linspace(device, FY_F32, 7, 9, 1, true), 7);
    assert_shape(fy_linspace(device, FY_F32, 7, 9, 0, true), FY_DIMS(0));
    for (int round = 0; round < 20; round++) {
        double start = test_random_real(-9, 9);
        double stop = test_random_real(-9, 9);
        size_t count = (size_t)test_random_int(2, 200);
        double *expected = test_memory(count * sizeof *expected);
        for (size_t i = 0; i < count; i++)
            expected[i] = start + (stop - start) * (double)i / (double)(count - 1);
        fy_tensor *x = fy_linspace(device, FY_F32, start, stop, (int64_t)count, true);
        assert_close(x, count, expected, 0, 18 * type_epsilon(FY_F32));
        assert_true(values_of(x)[0] == (float)start && values_of(x)[count - 1] == (float)stop);
    }
}

static void eye_takes_any_diagonal(void **state) {
    fy_device *device = test_device();
    assert_values(fy_eye(device, FY_F32, 2, 3, 1), 0, 1, 0, 0, 0, 1);
    assert_values(fy_eye(device, FY_F32, 3, 2, -1), 0, 0, 1, 0, 0, 1);
    assert_all(fy_eye(device, FY_F32, 2, 2, INT64_MAX), 0);
    assert_all(fy_eye(device, FY_F32, 2, 2, INT64_MIN), 0);
    assert_shape(fy_eye(device, FY_F32, 0, 3, 0), FY_DIMS(0, 3));
}

static void constants_take_no_memory_until_needed(void **state) {
    uint64_t used = test_memory_stats(test_device()).used;
    fy_tensor *vast = fy_ones(test_device(), FY_F32, FY_DIMS(1 << 20, 1 << 20));
    assert_true(fy_nbytes(vast) == INT64_C(1) << 42);
    assert_int_equal(test_memory_stats(test_device()).used, used);
}

static void bad_shapes_and_types_are_refused(void **state) {
    fy_device *device = test_device();
    int64_t ones[FY_MAX_RANK + 1] = {0};
    assert_fails(fy_empty(device, FY_F32, FY_DIMS(INT64_C(1) << 32, (INT64_C(1) << 32) + 1)),
                 FY_ERR_OVERFLOW, "4294967296", "4294967297");
    assert_fails(fy_zeros(device, FY_F32, FY_DIMS(2, -3)), FY_ERR_SHAPE, "(2, -3)");
    assert_fails(fy_ones(device, FY_F32, fy_dims_from(COUNT_OF(ones), ones)), FY_ERR_SHAPE, "17");
    assert_fails(fy_ones(device, FY_F32, fy_dims_from(2, NULL)), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_ones(device, FY_F32, FY_ALL_AXES), FY_ERR_ARGUMENT, "FY_ALL_AXES");
    assert_fails(fy_ones(device, (fy_dtype)99, FY_DIMS(1)), FY_ERR_TYPE, "99");
    assert_fails(fy_ones(fy_device_get("cpu:x"), FY_F32, FY_DIMS(1)), FY_ERR_ARGUMENT, "cpu:x");
    assert_fails(fy_eye(device, FY_F32, -1, 2, 0), FY_ERR_SHAPE, "-1");
    assert_fails(fy_full(device, FY_F32, FY_DIMS(3), VECTOR(FY_F32, 1, 2)), FY_ERR_SHAPE, "(2,)",
                 "(3,)");
    assert_fails(fy_full(device, FY_U8, FY_DIMS(3), fy_int(256)), FY_ERR_OVERFLOW, "256", "u8");
    assert_fails(fy_full(device, FY_F32, FY_DIMS(3), fy_complex(1, 2)), FY_ERR_TYPE, "f32");
}

static void bad_ranges_are_refused(void **state) {
    fy_device *device = test_device();
    assert_fails(fy_arange(device, FY_F32, 0, 1, 0), FY_ERR_ARGUMENT, "step");
    assert_fails(fy_arange_int(device, FY_I32, 0, 1, 0), FY_ERR_ARGUMENT, "step");
    assert_fails(fy_arange(device, FY_F32, 0, NAN, 1), FY_ERR_ARGUMENT, "nan");
    assert_fails(fy_arange(device, FY_F32, 0, 1e30, 1), FY_ERR_OVERFLOW, "too many");
    assert_fails(fy_arange(device, FY_I32, 0.5, 3, 1), FY_ERR_ARGUMENT, "0.5");
    assert_fails(fy_arange_int(device, FY_U8, 250, 260, 1), FY_ERR_OVERFLOW, "u8");
    assert_fails(fy_arange_int(device, FY_I64, INT64_MIN, INT64_MAX, 1), FY_ERR_OVERFLOW, "arange");
    assert_fails(fy_linspace(device, FY_F32, 0, 1, -2, true), FY_ERR_SHAPE, "-2");
    assert_fails(fy_linspace(device, FY_I32, 0, 1, 2, true), FY_ERR_TYPE, "i32");
}

static void a_range_may_be_wider_than_the_largest_float(void **state) {
    assert_values(fy_arange(test_device(), FY_F32, -0x3p126, 0x3p126, 0x1p126), -0x3p126, -0x2p126,
                  -0x1p126, 0, 0x1p126, 0x2p126);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(constants_fill_every_type),
        TEST(default_types_follow_the_value),
        TEST(full_keeps_the_value_that_it_was_given),
        TEST(arange_counts_like_numpy),
        TEST(a_long_arange_does_not_drift),
        TEST(integer_ranges_are_exact),
        TEST(linspace_meets_its_end_points),
        TEST(eye_takes_any_diagonal),
        TEST(constants_take_no_memory_until_needed),
        TEST(bad_shapes_and_types_are_refused),
        TEST(bad_ranges_are_refused),
        TEST(a_range_may_be_wider_than_the_largest_float),
    };
    return RUN_TESTS(tests);
}
