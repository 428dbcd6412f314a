/* The functions of ferry/special.h, each within the error that the header states. */
#include "support/support.h"

#include "codegen/interpreter_parts.h"
#include "references.h"

#include <float.h>

typedef struct function {
    const char *name;
    fy_tensor *(*call)(const fy_tensor *);
    real (*reference)(real);
    double ulps;
    double ends[2][2]; /* in f32 and in f64, a little beyond where the result stops changing */
    double marks[3];   /* zeros, and seams between methods */
} function;

#define ROW(name, ...) \
    { #name, fy_##name, name##_of, __VA_ARGS__ }
static const function functions[] = {
    ROW(gamma, 6, {{-45, 36}, {-186, 173}}, {1, 35.04, 171.6243}),
    ROW(gammaln, 12, {{-30, 30}, {-30, 30}}, {1, 2, 8}),
    ROW(digamma, 12, {{-30, 30}, {-30, 30}}, {0.5, DIGAMMA_ZERO, 8}),
    ROW(erfc, 14, {{-5, 11}, {-7, 28}}, {0, 9.2, 26.55}),
    ROW(erfcx, 14, {{-10, 40}, {-27, 40}}, {-9.38, -26.628, 8192}),
    ROW(ndtr, 14, {{-15, 6}, {-40, 9}}, {0, -12.95, -37.52}),
    ROW(erfinv, 6, {{-1, 1}, {-1, 1}}, {-1, 1, 63.0 / 64}),
    ROW(ndtri, 6, {{0, 1}, {0, 1}}, {1.0 / 128, 0.5, 1}),
    ROW(expit, 6, {{-105, 20}, {-746, 40}}, {0, -87.3, -708.4}),
    ROW(logit, 6, {{0, 1}, {0, 1}}, {0.25, 0.5, 1}),
    ROW(i0, 8, {{-93, 93}, {-715, 715}}, {8, 91.9, 713.987}),
    ROW(i1, 8, {{-93, 93}, {-715, 715}}, {-8, 91.9, 713.987}),
    ROW(i0e, 8, {{-50, 50}, {-50, 50}}, {0, -8, 8}),
    ROW(i1e, 8, {{-50, 50}, {-50, 50}}, {0, -8, 8})};

static size_t sample_count(void) {
    return test_small() ? 64 : test_full() && test_on_cpu() ? 100000 : 3000;
}

static double random_argument(const function *f, bool wide, size_t i) {
    const double *ends = f->ends[wide];
    double sign = test_random_int(0, 2) ? 1 : -1;
    double nudge = sign * exp2(-test_random_real(0, wide ? 54 : 25));
    switch (i % 6) {
    case 0:
        return sign * exp2(wide ? test_random_real(-1074, 1024) : test_random_real(-149, 128));
    case 1:
        return f->marks[test_random_int(0, 3)] + nudge;
    case 2:
        return rint(test_random_real(ends[0], ends[1])) + nudge;
    case 3:
        return test_random_real(fmax(ends[0], -9), fmin(ends[1], 9));
    default:
        return test_random_real(ends[0], ends[1]);
    }
}

static fy_tensor *arguments(const function *f, fy_dtype dtype) {
    const double edges[] = {0,
                            -0.0,
                            INFINITY,
                            -INFINITY,
                            NAN,
                            1,
                            -1,
                            2,
                            -2,
                            0.5,
                            type_huge(dtype),
                            -type_huge(dtype),
                            type_tiny(dtype) * type_epsilon(dtype)};
    size_t count = sample_count();
    double *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = round_to_type(dtype, random_argument(f, dtype == FY_F64, i));
    return vector_of(dtype, count, memcpy(values, edges, sizeof edges));
}

/* Whether `got` is within so many last places of `scale` from `wanted`. Infinity is the number
 * after the greatest, and exact zeros have their signs. */
static bool is_within(fy_dtype dtype, double got, real wanted, real scale, double ulps) {
    if (isnan(wanted) || isinf(wanted) || isnan(got))
        return isnan(wanted) ? isnan(got) : got == wanted;
    if (wanted == 0 && scale == 0)
        return got == 0 && !signbit(got) == !signbit(wanted);
    real huge = type_huge(dtype);
    real unit = ldexpl(type_epsilon(dtype), ilogbl(fminl(fmaxl(scale, type_tiny(dtype)), huge)));
    if (isinf(got))
        return wanted * copysign(1, got) > huge - ulps * unit;
    return fabsl(got - wanted) <= ulps * unit;
}

static void check_accuracy(const function *f, const fy_tensor *x, const fy_tensor *y) {
    fy_dtype dtype = fy_dtype_of(x);
    const double *given = values_of(x);
    const double *got = values_of(y);
    /* A flushed subnormal can spoil what is within the type's digits of it. */
    double least = dtype == FY_F32 && test_flushes_denormals() ? FLT_MIN / FLT_EPSILON : 0;
    for (size_t i = 0; i < sample_count(); i++) {
        real wanted = f->reference(given[i]);
        real scale = fabsl(wanted);
        if ((given[i] != 0 && fabs(given[i]) < least) || (scale != 0 && scale < least))
            continue;
        if (given[i] < 0 && (f->call == fy_gammaln || f->call == fy_digamma))
            scale = fmaxl(fmaxl(scale, 1), fabsl(f->reference(1 - (real)given[i])));
        /* Where long double is no wider, the reference errs as much as the result may. */
        double ulps = f->ulps * (LDBL_MANT_DIG == DBL_MANT_DIG && dtype == FY_F64 ? 8 : 1);
        if (!is_within(dtype, got[i], wanted, scale, ulps))
            FAIL("%s of the %s %.17g is %.17g, not %.17g", f->name, fy_dtype_name(dtype), given[i],
                 got[i], (double)wanted);
    }
}

static void each_is_within_its_bound_compiled_and_interpreted(void **state) {
    enum {
        COUNT = COUNT_OF(functions)
    };
    for (fy_dtype dtype = FY_F32; dtype <= FY_F64 && test_has_type(dtype); dtype++) {
        fy_tensor *x[COUNT];
        fy_tensor *y[2][COUNT];
        for (size_t i = 0; i < COUNT; i++)
            x[i] = arguments(&functions[i], dtype);
        FOR_EACH_WAY (way) {
            if (way == 1 && dtype == FY_F64 && !test_exhaustive())
                continue;
            for (size_t i = 0; i < COUNT; i++)
                y[way][i] = functions[i].call(x[i]);
            assert_ok(fy_eval(COUNT, y[way]));
            for (size_t i = 0; i < COUNT; i++) {
                test_context("%s of %s", functions[i].name, fy_dtype_name(dtype));
                if (way == 0)
                    check_accuracy(&functions[i], x[i], y[0][i]);
                else
                    assert_same_bits(y[1][i], y[0][i]);
            }
        }
    }
}

static void factorials_are_exact(void **state) {
    for (fy_dtype dtype = FY_F32; dtype <= FY_F64 && test_has_type(dtype); dtype++) {
        if (dtype == FY_F64 && !test_exhaustive())
            continue;
        size_t count = dtype == FY_F32 ? 14 : 23;
        double numbers[23] = {1}, factorials[23] = {1};
        for (size_t n = 1; n < count; n++) {
            numbers[n] = (double)n + 1;
            factorials[n] = factorials[n - 1] * (double)n;
        }
        assert_close(fy_gamma(vector_of(dtype, count, numbers)), count, factorials, 0, 0);
    }
}

static void xlogy_vanishes_with_its_factor(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 0, 0, 0, 0, 2, 2, NAN, -3);
    fy_tensor *y = VECTOR(FY_F32, 0, INFINITY, -1, NAN, 0, -1, 1, 0.75);
    const double wanted[] = {0, 0, 0, NAN, -INFINITY, NAN, NAN, -3 * log(0.75)};
    assert_close(fy_xlogy(x, y), COUNT_OF(wanted), wanted, 3 * FLT_EPSILON, 0);
}

static void other_types_go_through_floats(void **state) {
    for (size_t i = 0; i < (test_exhaustive() ? COUNT_OF(functions) : 1); i++) {
        const function *f = &functions[i];
        test_context("%s", f->name);
        fy_tensor *whole = VECTOR(FY_I32, -1, 0, 1, 5);
        assert_same_bits(f->call(whole), f->call(fy_astype(whole, fy_default_float())));
        for (fy_dtype half = FY_F16; half <= (test_exhaustive() ? FY_BF16 : FY_F16); half++) {
            fy_tensor *x = tensor_random(half, FY_DIMS(50), f->ends[0][0] / 4, f->ends[0][1] / 4);
            assert_same_bits(f->call(x), fy_astype(f->call(fy_astype(x, FY_F32)), half));
        }
    }
}

static void they_share_a_kernel_with_their_neighbours(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(500), 0.1, 0.9);
    fy_counters before = test_counters(test_device());
    fy_tensor *y = fy_mul(x, x);
    for (size_t i = 0; i < (test_exhaustive() ? COUNT_OF(functions) : 1); i++)
        y = fy_add(y, functions[i].call(fy_mul(x, fy_float(0.5))));
    values_of(fy_xlogy(y, x));
    assert_int_equal(test_counters_since(test_device(), before).launches, 1);
}

static void only_their_part_of_the_interpreter_has_them(void **state) {
    if (test_on_cpu())
        return;
    for (int special = 0; special < 2; special++) {
        uint32_t part = FYI_PART_F32 | (special ? FYI_PART_SPECIAL : FYI_PART_COSTLY);
        const uint32_t *key = FYI_PART_KEY(test_device(), part);
        fyi_text source = {0};
        fyi_part_request(test_device(), key).write_source(&source, test_device(), key);
        assert_int_equal(strstr(source.data, "fy_special_") != NULL, special);
        free(source.data);
    }
}

static void bad_arguments_are_refused(void **state) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const function *f = &functions[i];
        assert_fails(f->call(VECTOR(FY_C64, 1, 0)), FY_ERR_TYPE, f->name, "c64");
        assert_shape(f->call(fy_slice(VECTOR(FY_F32, 1), 0, 0, 0, 1)), FY_DIMS(0));
        assert_null(f->call(NULL));
    }
    assert_fails(fy_xlogy(VECTOR(FY_F32, 1, 2), VECTOR(FY_F32, 1, 2, 3)), FY_ERR_SHAPE, "xlogy");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_is_within_its_bound_compiled_and_interpreted),
                                       TEST(factorials_are_exact),
                                       TEST(xlogy_vanishes_with_its_factor),
                                       TEST(other_types_go_through_floats),
                                       TEST(they_share_a_kernel_with_their_neighbours),
                                       TEST(only_their_part_of_the_interpreter_has_them),
                                       TEST(bad_arguments_are_refused)};
    return RUN_TESTS(tests);
}
