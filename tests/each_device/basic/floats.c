/* The functions of ferry/floats.h, against the C library. */
#include "support/support.h"

#define COUNT 400

/* Values of the type, of every size that is normal in f32, after some special ones. */
static double *wide_values(fy_dtype dtype) {
    static const double special[] = {0, -0.0, INFINITY, -INFINITY, NAN, 1, -0.5, 3};
    double *values = test_random_reals(COUNT, -1, 1);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = round_to_type(dtype, ldexp(values[i], (int)test_random_int(-70, 100)));
    return memcpy(values, special, sizeof special);
}

#define FOR_EACH_WIDTH(dtype) \
    for (fy_dtype dtype = FY_F32; dtype <= FY_F64 && test_has_type(dtype); dtype++)

static void numbers_split_exactly(void **state) {
    FOR_EACH_WIDTH(dtype) {
        double *values = wide_values(dtype);
        double expected[5][COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            int exponent;
            expected[0][i] = frexp(values[i], &exponent);
            expected[1][i] = isfinite(values[i]) ? exponent : 0;
            expected[2][i] = modf(values[i], &expected[3][i]);
            float outwards = values[i] < 0 ? -INFINITY : INFINITY;
            expected[4][i] = (dtype == FY_F32 ? nextafterf((float)values[i], outwards)
                                              : nextafter(values[i], outwards)) -
                             values[i];
        }
        fy_tensor *x = tensor_of(dtype, FY_DIMS(COUNT), values);
        fy_tensor *parts[5] = {[4] = fy_spacing(x)};
        assert_ok(fy_frexp(x, &parts[0], &parts[1]));
        assert_ok(fy_modf(x, &parts[2], &parts[3]));
        assert_ok(fy_eval(5, parts));
        assert_type(parts[1], FY_I32);
        for (int i = 0; i < 5; i++)
            assert_close(parts[i], COUNT, expected[i], 0,
                         test_flushes_denormals() ? type_tiny(FY_F32) : 0);
    }
}

static void sinc_matches_its_definition(void **state) {
    FOR_EACH_WIDTH(dtype) {
        double values[COUNT], sincs[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = i ? round_to_type(dtype, test_random_real(-1, 1) * (i % 2 ? 90 : 25)) : 0;
            long double angle = acosl(-1) * values[i];
            sincs[i] = i ? (double)(sinl(angle) / angle) : 1;
        }
        fy_tensor *x = tensor_of(dtype, FY_DIMS(COUNT), values);
        assert_close(fy_sinc(x), COUNT, sincs, 8 * type_epsilon(dtype), 1e-18);
    }
}

static void closeness_follows_the_tolerances(void **state) {
    fy_tensor *a = VECTOR(FY_F32, 100, 100, INFINITY, 1, NAN, 0);
    fy_tensor *b = VECTOR(FY_F32, 100.0005, 101, INFINITY, INFINITY, NAN, 1e-9);
    assert_values(fy_isclose(a, b, NULL), 1, 0, 1, 0, 0, 1);
    fy_isclose_options loose = {sizeof loose, fy_given(fy_float(0.1)), fy_given(fy_int(0)), true};
    assert_values(fy_isclose(a, b, &loose), 1, 1, 1, 0, 1, 0);
}

static void what_is_not_finite_is_replaced(void **state) {
    fy_tensor *x = VECTOR(FY_F16, NAN, INFINITY, -INFINITY, 2);
    assert_values(fy_nan_to_num(x, NULL), 0, 65504, -65504, 2);
    fy_nan_to_num_options given = {sizeof given, fy_given(fy_int(5)), fy_given(fy_int(6)),
                                   fy_given(fy_int(7))};
    assert_values(fy_nan_to_num(VECTOR(FY_C64, NAN, 1, INFINITY, -INFINITY), &given), 5, 1, 6, 7);
    assert_type(fy_nan_to_num(VECTOR(FY_I8, 1), NULL), FY_I8);
}

static void bad_arguments_are_refused(void **state) {
    fy_tensor *z = VECTOR(FY_C64, 1, 2);
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *part = x;
    assert_refused(fy_frexp(z, &part, NULL), FY_ERR_TYPE, "frexp", "c64");
    assert_null(part);
    assert_refused(fy_modf(z, NULL, NULL), FY_ERR_TYPE, "modf", "c64");
    assert_fails(fy_i0(z), FY_ERR_TYPE, "i0");
    assert_fails(fy_isclose(x, VECTOR(FY_F32, 1, 2), NULL), FY_ERR_SHAPE, "isclose");
    fy_nan_to_num_options given = {sizeof given, fy_given(z)};
    assert_fails(fy_nan_to_num(x, &given), FY_ERR_TYPE, "nan_to_num", "complex");
    assert_shape(fy_sinc(fy_slice(x, 0, 0, 0, 1)), FY_DIMS(0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(numbers_split_exactly), TEST(sinc_matches_its_definition),
        TEST(closeness_follows_the_tolerances), TEST(what_is_not_finite_is_replaced),
        TEST(bad_arguments_are_refused)};
    return RUN_TESTS(tests);
}
