/* Normalisation, activations and the rotary embedding. */
#include "layers.h"

void assert_layer(const fy_tensor *result, fy_dtype dtype, const double *expected, double units) {
    assert_type(result, dtype);
    double summing = units * type_epsilon(dtype == FY_F64 ? FY_F64 : FY_F32);
    assert_close(result, (size_t)fy_size(result), expected, type_epsilon(dtype) / 2 + summing,
                 summing);
}

/* The rows have a large mean, squares and sums that overflow, no spread, and a tiny one. */
static void check_normalisation(fy_dtype dtype, int64_t width, bool centres) {
    test_context("%s, width %d, centres %d", fy_dtype_name(dtype), (int)width, centres);
    double large = 0.01 / type_epsilon(dtype);
    double huge = type_huge(dtype) / 4;
    const double ranges[][2] = {
        {-2, 3}, {large, large + 4}, {-huge, huge}, {huge / 2, huge}, {0, 0}, {7, 7}, {0, 1e-3}};
    double *elements = test_memory(COUNT_OF(ranges) * (size_t)width * sizeof *elements);
    for (int64_t i = 0; i < (int64_t)COUNT_OF(ranges) * width; i++)
        elements[i] =
            round_to_type(dtype, test_random_real(ranges[i / width][0], ranges[i / width][1]));
    fy_tensor *x = tensor_of(dtype, FY_DIMS(COUNT_OF(ranges), width), elements);
    fy_tensor *weight = tensor_random(dtype == FY_F32 ? FY_BF16 : dtype, FY_DIMS(width), -2, 2);
    fy_tensor *bias = tensor_random(dtype, FY_DIMS(width), -1, 1);
    const double *weights = values_of(weight);
    const double *biases = values_of(bias);
    for (size_t r = 0; r < COUNT_OF(ranges); r++) {
        /* Where long double is double, these keep the squares finite and the mean exact enough. */
        double *row = elements + (int64_t)r * width;
        long double scale = ranges[r][1] == huge ? 0x1p-600 : 1;
        scale = dtype == FY_F64 ? scale : 1;
        long double first = centres ? row[0] : 0;
        long double mean = 0;
        long double square = 0;
        for (int64_t i = 0; i < width && centres; i++)
            mean += (row[i] - first) / (long double)width;
        for (int64_t i = 0; i < width; i++)
            square += powl((row[i] - first - mean) * scale, 2) / (long double)width;
        long double root =
            square == 0 ? sqrtl(1e-5L) : sqrtl(square + 1e-5L * scale * scale) / scale;
        for (int64_t i = 0; i < width; i++)
            row[i] = (double)((row[i] - first - mean) / root * weights[i] + biases[i]);
    }
    const fy_normalization_options options = {sizeof options, fy_given(weight), fy_given(bias)};
    fy_counters before = test_counters(test_device());
    assert_layer((centres ? fy_layer_norm : fy_rms_norm)(x, &options), dtype, elements, 12);
    assert_int_equal(test_counters_since(test_device(), before).launches, 1);
}

static void normalisations_are_one_accurate_kernel(void **state) {
    FOR_EACH_FLOAT(dtype) {
        check_normalisation(dtype, test_small() ? 40 : 576, true);
        for (int centres = 0; centres < 2 && test_exhaustive(); centres++)
            check_normalisation(dtype, 3 + centres * 1500, centres);
    }
}

static fy_tensor *activated(const fy_tensor *x, int kind) {
    const fy_gelu_options options = {sizeof options, .approximate = kind == 1};
    return kind == 2 ? fy_silu(x) : fy_gelu(x, &options);
}

/* Also gives how much the gate magnifies a relative error in its argument. */
static double plain_activation(double x, int kind, double *condition) {
    long double logit = kind == 2 ? x : 1.5957691216057307118L * (x + 0.044715L * x * x * x);
    *condition = kind == 1 && x < 0 ? fmin((double)-logit, 1000) : 0;
    long double gate = kind == 0 ? erfcl(-x / sqrtl(2)) / 2 : 1 / (1 + expl(-logit));
    return gate == 0 ? 0 : (double)(x * gate);
}

static void activations_are_right_in_the_tails(void **state) {
    FOR_EACH_FLOAT(dtype) {
        double huge = type_huge(dtype);
        fy_tensor *x = VECTOR(dtype, -INFINITY, -huge, -2000, -80, -9, -5, -1, -1e-3, 0, 0.5, 3, 90,
                              huge, INFINITY, NAN);
        const double *given = values_of(x);
        for (int kind = 0; kind < 3; kind++) {
            fy_counters before = test_counters(test_device());
            const double *results = values_of(activated(x, kind));
            assert_int_equal(test_counters_since(test_device(), before).launches, 1);
            for (int64_t i = 0; i < fy_size(x); i++) {
                test_context("%s, kind %d, at %g", fy_dtype_name(dtype), kind, given[i]);
                double condition;
                double expected = plain_activation(given[i], kind, &condition);
                double error =
                    type_epsilon(dtype) / 2 +
                    (16 + 2 * condition) * type_epsilon(dtype == FY_F64 ? FY_F64 : FY_F32);
                if (results[i] != expected && !(isnan(expected) && isnan(results[i])))
                    assert_at_most(fabs(results[i] - expected),
                                   fmin(fabs(expected), huge) * error + type_tiny(dtype));
            }
        }
    }
    if (test_exhaustive())
        assert_close(fy_rsqrt(VECTOR(FY_I32, 4, 0, -1)), 3, ((double[]){0.5, INFINITY, NAN}), 1e-6,
                     0);
}

/* `x` is (heads, rows, elements), and the positions that were given are a vector. */
static void check_rotary(const fy_tensor *x, const fy_rotary_options *o, int64_t pairs) {
    fy_dtype dtype = fy_dtype_of(x);
    double *expected = values_of(x);
    const double *positions = o->positions.tensor ? values_of(o->positions.tensor) : NULL;
    const double *frequencies = o->frequencies.tensor ? values_of(o->frequencies.tensor) : NULL;
    for (int64_t row = 0; row < fy_size(x) / fy_dim(x, 2); row++)
        for (int64_t i = 0; i < pairs; i++) {
            int64_t at = row % fy_dim(x, 1);
            long double angle =
                ((long double)o->start + (positions ? positions[at] : (double)at)) *
                (frequencies ? frequencies[i]
                             : powl(o->base ? o->base : 1e4, -(long double)i / (long double)pairs));
            double *first = expected + row * fy_dim(x, 2) + (o->interleaved ? 2 * i : i);
            double *second = first + (o->interleaved ? 1 : pairs);
            double turned = (double)(*first * cosl(angle) - *second * sinl(angle));
            *second = (double)(*second * cosl(angle) + *first * sinl(angle));
            *first = turned;
        }
    fy_counters before = test_counters(test_device());
    fy_tensor *result = fy_rotary(x, o);
    if (dtype == FY_F32)
        assert_int_equal(test_counters_since(test_device(), before).launches, 1);
    /* A frequency that is a double is itself only so exact. */
    assert_layer(result, dtype, expected, dtype == FY_F64 ? 1e7 : 4);
}

static void rotary_is_accurate_at_far_positions(void **state) {
    int64_t pairs = test_small() ? 5 : 70;
    FOR_EACH_FLOAT(dtype) {
        fy_tensor *rows =
            tensor_random(dtype, FY_DIMS(3, test_small() ? 9 : 67, 2 * pairs + 3), -1, 1);
        fy_tensor *x = fy_permute_dims(rows, FY_DIMS(1, 0, 2));
        for (int interleaved = 0; interleaved < 2; interleaved++) {
            test_context("%s, interleaved %d", fy_dtype_name(dtype), interleaved);
            fy_rotary_options o = {sizeof o, .start = 900000, .interleaved = interleaved};
            check_rotary(fy_view(x, "..., 3:"), &o, pairs);
            o.positions = fy_given(VECTOR(FY_I64, -1000000, 7, -900000));
            o.base = 500000;
            o.width = 6;
            check_rotary(x, &o, 3);
            o.base = 0;
            o.width = 0;
            o.frequencies = fy_given(tensor_random(FY_F32, FY_DIMS(pairs), -5, 5));
            check_rotary(x, &o, pairs);
        }
    }
    fy_rotary_options odd = {sizeof odd, 1,
                             .frequencies = fy_given(VECTOR(FY_F32, 0, 1e-30, NAN, INFINITY))};
    assert_close(fy_rotary(tensor_counting(FY_F32, FY_DIMS(1, 8)), &odd), 8,
                 ((double[]){0, 1, NAN, NAN, 4, 5, NAN, NAN}), 1e-7, 1e-7);
}

static void empty_operands_give_empty_results(void **state) {
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(3, 0));
    fy_tensor *results[] = {fy_rms_norm(x, NULL), fy_layer_norm(x, NULL), fy_gelu(x, NULL),
                            fy_silu(x), fy_rotary(x, NULL)};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        assert_shape(results[i], FY_DIMS(3, 0));
        assert_type(results[i], fy_default_float());
    }
}

static void bad_input_is_refused(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 4));
    fy_tensor *three = VECTOR(FY_F32, 1, 2, 3);
    assert_fails(fy_silu(VECTOR(FY_C64, 1, 2)), FY_ERR_TYPE, "silu", "c64");
    assert_fails(fy_layer_norm(fy_float(1), NULL), FY_ERR_SHAPE, "layer_norm", "no axes");
    fy_normalization_options o = {sizeof o, .bias = fy_given(three)};
    assert_fails(fy_rms_norm(x, &o), FY_ERR_SHAPE, "rms_norm", "bias", "(3");
    o.epsilon = -1;
    assert_fails(fy_rms_norm(three, &o), FY_ERR_ARGUMENT, "epsilon");
    assert_fails(fy_rotary(three, NULL), FY_ERR_SHAPE, "2 axes");
    assert_fails(fy_rotary(fy_view(x, ":, 1:"), NULL), FY_ERR_SHAPE, "pair 3");
    const struct {
        fy_rotary_options options;
        fy_status code;
        const char *word;
    } cases[] = {{{.width = 6}, FY_ERR_SHAPE, "pair 6"},
                 {{.width = -2}, FY_ERR_SHAPE, "pair -2"},
                 {{.base = 0.5}, FY_ERR_ARGUMENT, "base"},
                 {{.base = 2, .frequencies = fy_given(three)}, FY_ERR_ARGUMENT, "not both"},
                 {{.frequencies = fy_given(three)}, FY_ERR_SHAPE, "frequencies"},
                 {{.positions = fy_given(fy_float(1))}, FY_ERR_TYPE, "integers"},
                 {{.positions = fy_given(VECTOR(FY_I32, 1, 2, 3))}, FY_ERR_SHAPE, "positions"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fy_rotary_options options = cases[i].options;
        options.size = sizeof options;
        assert_fails(fy_rotary(x, &options), cases[i].code, "rotary", cases[i].word);
    }
}

/* Only then is a launch one kernel. The few that there are also compile sooner than the
 * interpreter. */
static int begin_compiling(void **state) {
    int failed = test_begin(state);
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    return failed;
}

int main(void) {
    struct CMUnitTest tests[] = {
        TEST(normalisations_are_one_accurate_kernel),
        TEST(activations_are_right_in_the_tails),
        TEST(rotary_is_accurate_at_far_positions),
        TEST(empty_operands_give_empty_results),
        TEST(bad_input_is_refused),
        TEST(attention_matches_the_formula),
        TEST(unseen_keys_have_no_effect),
        TEST(attention_survives_extreme_scores),
        TEST(attention_takes_empty_operands),
        TEST(attention_stores_no_scores),
        TEST(attention_refuses_bad_input),
        TEST(generating_settles_on_its_kernels),
    };
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        tests[i].setup_func = begin_compiling;
    return RUN_TESTS(tests);
}
