/* fy_interp, against a linear search in long double. */
#include "support/support.h"

static double on_line(double x, size_t length, const double *points, const double *values,
                      size_t stride) {
    size_t next = 0;
    while (next < length && points[next] <= x)
        next++;
    if (next == 0 || next == length)
        return values[next ? (length - 1) * stride : 0];
    long double share = ((long double)x - points[next - 1]) / (points[next] - points[next - 1]);
    return (double)((1 - share) * values[(next - 1) * stride] + share * values[next * stride]);
}

static void check_table(const fy_tensor *x, int64_t length, fy_dtype dtype) {
    test_context("%s in %d points of %s", dims_text(fy_shape(x)), (int)length,
                 fy_dtype_name(dtype));
    double *ascending = test_random_reals((size_t)length, 0, 0.9);
    for (int64_t i = 0; i < length; i++)
        ascending[i] = 8 * ((double)i + ascending[i]) / (double)length - 4;
    fy_tensor *points = tensor_of(type_of_part(dtype), FY_DIMS(length), ascending);
    fy_tensor *values = fy_view(tensor_random(dtype, FY_DIMS(length), -1, 1), "::-1");
    const double *table[] = {values_of(x), values_of(points), values_of(values)};
    size_t parts = type_parts(dtype);
    size_t count = (size_t)fy_size(x) * parts;
    double *expected = test_memory(count * sizeof *expected);
    for (size_t i = 0; i < count; i++)
        expected[i] =
            on_line(table[0][i / parts], (size_t)length, table[1], table[2] + i % parts, parts);
    fy_tensor *result = fy_interp(x, points, values, NULL);
    assert_type(result, dtype);
    assert_shape(result, fy_shape(x));
    assert_close(result, count, expected, 0, 8 * type_epsilon(dtype));
}

static void scattered_and_ordered_queries(void **state) {
    for (fy_dtype dtype = FY_F16; dtype <= FY_C128; dtype++) {
        if (!test_has_type(dtype) || (!test_exhaustive() && type_of_part(dtype) != FY_F32))
            continue;
        fy_dtype real = type_of_part(dtype);
        double ramp[9001];
        for (size_t i = 0; i < COUNT_OF(ramp); i++)
            ramp[i] = (double)i / 900 - 5;
        fy_tensor *ordered = tensor_of(real, FY_DIMS(COUNT_OF(ramp)), ramp);
        for (int64_t length = 1; length < 400; length = 3 * length - 1) {
            check_table(fy_transpose(tensor_random(real, FY_DIMS(7, 31), -5, 5)), length, dtype);
            check_table(length % 2 ? ordered : fy_view(ordered, "::-1"), length, dtype);
        }
    }
}

static void ends_periods_and_special_values(void **state) {
    fy_tensor *points = VECTOR(FY_F32, 0, 1, 2, 3);
    fy_tensor *values = VECTOR(FY_F32, 4, 2, INFINITY, INFINITY);
    fy_tensor *x = VECTOR(FY_F32, -INFINITY, 0.5, 1, 1.5, 2.5, NAN, 9);
    assert_values(fy_interp(x, points, values, NULL), 4, 3, 2, INFINITY, INFINITY, NAN, INFINITY);
    fy_interp_options ends = {sizeof ends, fy_given(fy_int(-1)), fy_given(VECTOR(FY_F32, 7))};
    assert_values(fy_interp(x, points, points, &ends), -1, 0.5, 1, 1.5, 2.5, NAN, 7);
    assert_values(fy_interp(fy_float(0.25), points, values, NULL), 3.5);
    fy_interp_options periodic = {sizeof periodic, .period = -4};
    assert_values(fy_interp(VECTOR(FY_F32, -0.5, 8, 2), VECTOR(FY_F32, 7, 1), VECTOR(FY_F32, 0, 8),
                            &periodic),
                  2, 4, 4);
    assert_shape(fy_interp(fy_view(x, ":0, None"), points, values, NULL), FY_DIMS(0, 1));
}

static void large_integers_keep_their_differences(void **state) {
    if (!test_has_type(FY_F64) || !test_exhaustive())
        SKIP("it needs fp64, and on a driver FERRY_TEST_FULL=1");
    fy_tensor *times = VECTOR(FY_I64, 1e12, 1e12 + 4);
    fy_tensor *result = fy_interp(VECTOR(FY_I64, 1e12 + 1), times, VECTOR(FY_I32, 0, 2), NULL);
    assert_type(result, FY_F32);
    assert_values(result, 0.5);
}

static void refuses_bad_arguments(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_tensor *none = fy_view(x, ":0");
    assert_fails(fy_interp(x, x, fy_view(x, ":1"), NULL), FY_ERR_SHAPE, "interp", "(2,)", "(1,)");
    assert_fails(fy_interp(x, none, none, NULL), FY_ERR_SHAPE, "not 0");
    assert_fails(fy_interp(VECTOR(FY_C64, 1, 2), x, x, NULL), FY_ERR_TYPE, "complex");
    fy_interp_options options = {sizeof options, fy_given(x)};
    assert_fails(fy_interp(x, x, x, &options), FY_ERR_SHAPE, "beyond an end");
    options = (fy_interp_options){sizeof options, .period = NAN};
    assert_fails(fy_interp(x, x, x, &options), FY_ERR_ARGUMENT, "period");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(scattered_and_ordered_queries),
        TEST(ends_periods_and_special_values),
        TEST(large_integers_keep_their_differences),
        TEST(refuses_bad_arguments),
    };
    return RUN_TESTS(tests);
}
