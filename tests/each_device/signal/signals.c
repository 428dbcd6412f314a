/* Convolution, recursive filters and short-time transforms, beside sums in long double. */
#include "support/support.h"

#include "device/device.h"

#include <float.h>

typedef struct number {
    long double real;
    long double imaginary;
} number;

static number *numbers_of(const fy_tensor *x) {
    const double *values = values_of(x);
    size_t parts = type_parts(fy_dtype_of(x));
    number *numbers = test_memory((size_t)fy_size(x) * sizeof *numbers + 1);
    for (size_t i = 0; i < (size_t)fy_size(x); i++)
        numbers[i] = (number){values[i * parts], parts == 2 ? values[2 * i + 1] : 0};
    return numbers;
}

static void add_product(number *sum, long double sign, number a, number b) {
    sum->real += sign * (a.real * b.real - a.imaginary * b.imaginary);
    sum->imaginary += sign * (a.real * b.imaginary + a.imaginary * b.real);
}

/* Floats are within some roundings of the largest, and integers exact. */
static void assert_numbers(const fy_tensor *x, const number *expected) {
    assert_made(x);
    fy_dtype dtype = fy_dtype_of(x);
    size_t parts = type_parts(dtype);
    size_t count = (size_t)fy_size(x) * parts;
    double *values = test_memory(count * sizeof *values + 1);
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = (double)(i % parts ? expected[i / parts].imaginary : expected[i / parts].real);
        largest = isfinite(values[i]) ? fmax(largest, fabs(values[i])) : largest;
    }
    double roundings = fy_dtype_size(dtype) == 2 ? 1 : 40;
    assert_close(x, count, values, 0,
                 type_is_integer(dtype) ? 0 : roundings * type_epsilon(dtype) * largest);
}

/* ---- Convolution ---- */

typedef struct pairing {
    fy_dims a;
    fy_dims b;
    fy_dims axes;
} pairing;

/* Each pair of elements adds its product where it belongs. */
static number *convolution(const fy_tensor *a, const fy_tensor *b,
                           const fy_convolve_options *options, fy_dims *shape) {
    fy_dims first = fy_shape(a);
    fy_dims second = fy_shape(b);
    int64_t starts[FY_MAX_RANK] = {0};
    bool is_chosen[FY_MAX_RANK] = {false};
    *shape = first;
    for (int axis = 0; axis < first.count; axis++) {
        int64_t n = first.values[axis];
        int64_t m = second.values[axis];
        is_chosen[axis] = options->axes.count == 0 || options->axes.values[0] == axis;
        const int64_t skipped[] = {0, (m - 1) / 2, (n < m ? n : m) - 1};
        const int64_t lengths[] = {n + m - 1, n, llabs(n - m) + 1};
        starts[axis] = is_chosen[axis] ? skipped[options->mode] : 0;
        shape->values[axis] = is_chosen[axis] ? lengths[options->mode] : n > m ? n : m;
    }
    const number *left = numbers_of(a);
    const number *right = numbers_of(b);
    number *sums = test_memory((size_t)dims_product(*shape) * sizeof *sums);
    int64_t count = fy_size(b);
    for (int64_t pair = 0, pairs = fy_size(a) * count; pair < pairs; pair++) {
        int64_t i = pair / count;
        int64_t j = pair % count;
        int64_t place = 0;
        int64_t stride = 1;
        bool counts = true;
        for (int64_t axis = first.count - 1; axis >= 0; axis--) {
            int64_t n = first.values[axis];
            int64_t m = second.values[axis];
            bool is_paired = !is_chosen[axis] && n == m;
            int64_t at = is_paired ? i % n : i % n + j % m - starts[axis];
            counts &= at >= 0 && at < shape->values[axis] && (!is_paired || at == j % m);
            place += at * stride;
            stride *= shape->values[axis];
            i /= n;
            j /= m;
        }
        if (counts)
            add_product(&sums[place], 1, left[pair / count], right[pair % count]);
    }
    return sums;
}

static void check_convolution(const fy_tensor *a, const fy_tensor *b, fy_convolve_options options,
                              bool by_transforms) {
    fy_dims shape;
    const number *expected = convolution(a, b, &options, &shape);
    for (int method = FY_CONVOLVE_DIRECT; method <= FY_CONVOLVE_DIRECT + by_transforms; method++) {
        test_context("%s of %s and %s, mode %d, method %d", fy_dtype_name(fy_dtype_of(a)),
                     dims_text(fy_shape(a)), dims_text(fy_shape(b)), options.mode, method);
        options.method = (fy_convolve_method)method;
        fy_tensor *result = fy_convolve(a, b, &options);
        assert_shape(result, shape);
        assert_type(result, fy_dtype_of(a));
        assert_true(fy_is_contiguous(result));
        assert_numbers(result, expected);
    }
}

static void convolves_every_arrangement(void **state) {
    const pairing pairings[] = {
        {FY_DIMS(1300), FY_DIMS(6)},
        {FY_DIMS(70), FY_DIMS(79)},
        {FY_DIMS(9, 75), FY_DIMS(4, 3)},
        {FY_DIMS(40, 2), FY_DIMS(5, 1)},
        {FY_DIMS(1, 5), FY_DIMS(6, 5)},
        {FY_DIMS(3, 3, 2, 4, 5), FY_DIMS(2, 3, 2, 2, 2)},
        {FY_DIMS(2, 30, 3), FY_DIMS(1, 4, 3), FY_DIMS(1)},
        {FY_DIMS(1, 3, 2, 9), FY_DIMS(4, 1, 1, 2), FY_DIMS(3)},
    };
    const fy_dtype types[] = {FY_F32, FY_I32, FY_I64, FY_F16, FY_F64, FY_C64};
    for (size_t t = 0; t < (test_exhaustive() ? COUNT_OF(types) : 1); t++)
        for (size_t i = 0; i < COUNT_OF(pairings) && test_has_type(types[t]); i++) {
            fy_tensor *a = tensor_random(types[t], pairings[i].a, -9, 9);
            fy_tensor *b = fy_flip(tensor_random(types[t], pairings[i].b, -9, 9), FY_ALL_AXES);
            for (int mode = FY_CONVOLVE_FULL; mode <= FY_CONVOLVE_VALID; mode++)
                check_convolution(a, b,
                                  (fy_convolve_options){sizeof(fy_convolve_options),
                                                        (fy_convolve_mode)mode, 0,
                                                        pairings[i].axes},
                                  test_exhaustive());
        }
}

static void takes_many_taps_in_parts(void **state) {
    fy_convolve_options options = {sizeof options};
    test_needs_speed();
    check_convolution(tensor_random(FY_F32, FY_DIMS(2, 4300), -1, 1),
                      tensor_random(FY_F32, FY_DIMS(40, 3), -1, 1), options, false);
    /* Ones count the terms of each sum. */
    options.method = FY_CONVOLVE_DIRECT;
    fy_tensor *ones = fy_ones(test_device(), FY_F32, FY_DIMS(9000));
    const double *counts = values_of(fy_convolve(ones, ones, &options));
    for (int i = 0; i < 17999; i++)
        assert_true(counts[i] == 9000 - abs(i - 8999));
}

static void what_is_not_finite_reaches_only_its_own_sums(void **state) {
    assert_values(fy_convolve(VECTOR(FY_F32, 1, 2, 3), VECTOR(FY_F32, INFINITY, 1), NULL), INFINITY,
                  INFINITY, INFINITY, 3);
    test_needs_speed();
    if (!test_exhaustive())
        SKIP("convolutions by transforms run on cpu, and with FERRY_TEST_FULL=1");
    enum {
        LENGTH = 30000,
        TAPS = 3000,
        SPOILED = 12345
    };
    double *values = test_memory(LENGTH * sizeof *values);
    for (int i = 0; i < LENGTH; i++)
        values[i] = i == SPOILED ? NAN : 1;
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(LENGTH), values);
    fy_tensor *taps = tensor_of(FY_F32, FY_DIMS(TAPS), values);
    fy_convolve_options options = {sizeof options, FY_CONVOLVE_VALID};
    fy_convolve_method method;
    assert_ok(fy_convolve_choice(x, taps, &method, &options));
    assert_int_equal(method, FY_CONVOLVE_FFT);
    for (int i = 0; i <= LENGTH - TAPS; i++)
        values[i] = i > SPOILED - TAPS && i <= SPOILED ? NAN : TAPS;
    assert_close(fy_convolve(x, taps, &options), LENGTH - TAPS + 1, values, 1e-5, 0);
}

static void integers_are_exact_by_any_method(void **state) {
    if (!test_exhaustive())
        SKIP("convolutions by transforms run on cpu, and with FERRY_TEST_FULL=1");
    const fy_convolve_options options = {sizeof options, .method = FY_CONVOLVE_FFT};
    uint64_t values[2][50];
    /* On both sides of the bound for transforms, and wrapping. */
    for (int bits = 16; bits <= 64; bits += 3) {
        uint64_t sums[99] = {0};
        for (int i = 0; i < 100; i++)
            values[i / 50][i % 50] = test_random_bits() >> (64 - bits);
        for (int i = 0; i < 2500; i++)
            sums[i / 50 + i % 50] += values[0][i / 50] * values[1][i % 50];
        fy_tensor *both = fy_from_host(test_device(), FY_U64, FY_DIMS(2, 50), values);
        fy_tensor *result = fy_convolve(fy_select(both, 0, 0), fy_select(both, 0, 1), &options);
        assert_memory_equal(bytes_of(result), sums, sizeof sums);
    }
    assert_values(fy_convolve(VECTOR(FY_U8, 200, 100), VECTOR(FY_U8, 2, 1), &options), 144, 144,
                  100);
    assert_values(fy_convolve(VECTOR(FY_BOOL, 1, 1, 0, 0), VECTOR(FY_BOOL, 1, 1), NULL), 1, 1, 1, 0,
                  0);
}

/* ---- Recursive filters ---- */

/* The difference equation itself, along the middle axis, in place. a[0] is 2. */
static void recur(number *x, fy_dims shape, const number *b, const number *a, int64_t count) {
    int64_t size = dims_product(shape);
    int64_t apart = shape.values[2];
    number *given = memcpy(test_memory((size_t)size * sizeof *x), x, (size_t)size * sizeof *x);
    for (int64_t i = 0; i < size; i++) {
        x[i] = (number){0, 0};
        for (int64_t k = 0; k < count && k <= i / apart % shape.values[1]; k++) {
            add_product(&x[i], 0.5, b[k], given[i - k * apart]);
            if (k > 0)
                add_product(&x[i], -0.5, a[k], x[i - k * apart]);
        }
    }
}

/* Rows of b and a, whose feedback is weak enough to be stable. */
static fy_tensor *stable_rows(fy_dtype dtype, int64_t rows, int64_t count) {
    size_t parts = type_parts(dtype);
    double *values = test_random_reals((size_t)(rows * 2 * count) * parts, -1, 1);
    for (int64_t row = 0; row < rows; row++)
        for (size_t k = 0; k < (size_t)count * parts; k++) {
            double *a = values + (size_t)((2 * row + 1) * count) * parts;
            a[k] = k == 0 ? 2 : k < parts ? 0 : a[k] / (double)count;
        }
    return tensor_of(dtype, FY_DIMS(rows, 2 * count), values);
}

/* In two pieces, the second from the state that the first leaves. */
static void check_filter(fy_dtype of_rows, fy_dtype dtype, fy_dims shape, int64_t sections,
                         int64_t count) {
    test_context("%s and %s, %s, %d sections of %d", fy_dtype_name(of_rows), fy_dtype_name(dtype),
                 dims_text(shape), (int)sections, (int)count);
    fy_tensor *x = tensor_random(dtype, shape, -1, 1);
    fy_tensor *rows = stable_rows(of_rows, sections, count);
    number *expected = numbers_of(x);
    const number *b = numbers_of(rows);
    for (int64_t i = 0; i < sections; i++, b += 2 * count)
        recur(expected, shape, b, b + count, count);
    fy_lfilter_options options = {sizeof options};
    fy_tensor *pieces[] = {fy_view(x, ":, :7"), fy_view(x, ":, 7:")};
    for (int i = 0; i < 2; i++) {
        fy_tensor *row = fy_select(rows, 0, 0);
        fy_tensor *final;
        assert_ok(sections > 1 ? fy_sosfilt(rows, pieces[i], 1, &pieces[i], &final, &options)
                               : fy_lfilter(fy_slice(row, 0, 0, count, 1),
                                            fy_slice(row, 0, count, FY_OPEN, 1), pieces[i], -2,
                                            &pieces[i], &final, &options));
        options.initial = fy_given(final);
    }
    assert_numbers(fy_concat(2, pieces, 1), expected);
}

static void filters_every_layout(void **state) {
    const fy_dims shapes[] = {FY_DIMS(1, 600, 1), FY_DIMS(9, 300, 1), FY_DIMS(3, 50, 11)};
    const int64_t forms[][2] = {{5, 3}, {1, 36}, {1, 2}, {1, 3}, {1, 5}, {1, 6}, {1, 9}};
    const fy_dtype types[][2] = {
        {FY_F32, FY_F32}, {FY_F64, FY_F64}, {FY_F32, FY_C64}, {FY_C64, FY_C64}, {FY_C128, FY_F64}};
    for (size_t t = 0; t < (test_exhaustive() ? COUNT_OF(types) : 1); t++)
        for (size_t f = 0; f < (test_exhaustive() ? COUNT_OF(forms) : 2); f++)
            for (size_t i = 0; i < COUNT_OF(shapes) && test_has_type(types[t][0]); i++)
                check_filter(types[t][0], types[t][1], shapes[i], forms[f][0], forms[f][1]);
    if (!test_small())
        check_filter(FY_F32, FY_F32, FY_DIMS(1, 70000, 1), 5, 3);
}

static void a_filter_without_feedback_keeps_a_state_too(void **state) {
    const fy_lfilter_options options = {sizeof options, fy_given(VECTOR(FY_F32, 10, 20, 30))};
    fy_tensor *y;
    fy_tensor *final;
    assert_ok(fy_lfilter(VECTOR(FY_F32, 2, 4, 6, 8), VECTOR(FY_F32, 2), VECTOR(FY_F32, 1, -1), 0,
                         &y, &final, &options));
    assert_values(y, 11, 21);
    assert_values(final, 31, 1, -4);
}

static void a_decay_ends_in_zeros_on_a_cpu(void **state) {
    if (test_device()->capabilities.gpu_shaped)
        SKIP("a GPU takes denormals at full speed");
    fy_tensor *impulse = fy_pad(VECTOR(FY_F32, 1), FY_DIMS(0), FY_DIMS(3000), FY_PAD_ZEROS);
    for (int order = 1; order <= 41; order += 40) {
        /* Nine tenths of the least denormal round back to it. */
        fy_tensor *a =
            fy_pad(VECTOR(FY_F32, 1, -0.9), FY_DIMS(0), FY_DIMS(order - 1), FY_PAD_ZEROS);
        fy_tensor *y;
        assert_ok(fy_lfilter(VECTOR(FY_F32, 1), a, impulse, 0, &y, NULL, NULL));
        assert_true(values_of(y)[820] > FLT_MIN);
        assert_all(fy_view(y, "1100:"), 0);
    }
}

/* ---- Short-time transforms ---- */

static void transforms_frames_and_back(void **state) {
    enum {
        LENGTH = 22,
        WINDOW = 7,
        HOP = 3,
        FRAMES = 6,
        POINTS = 8
    };
    if (!test_exhaustive())
        SKIP("short-time transforms only compose others, and run on cpu or with FERRY_TEST_FULL=1");
    for (int two_sided = 0; two_sided < 2; two_sided++) {
        const fy_stft_options options = {sizeof options, POINTS, two_sided};
        fy_tensor *x = tensor_random(two_sided ? FY_C64 : FY_F32, FY_DIMS(2, LENGTH), -1, 1);
        fy_tensor *window = tensor_random(FY_F32, FY_DIMS(WINDOW), 0.5, 1);
        const number *samples = numbers_of(x);
        const double *weights = values_of(window);
        int bins = two_sided ? POINTS : POINTS / 2 + 1;
        number expected[2 * FRAMES * POINTS] = {{0, 0}};
        for (int i = 0; i < 2 * FRAMES * bins; i++)
            for (int j = 0; j < WINDOW; j++) {
                long double angle = -8 * atanl(1) * (i % bins) * j / POINTS;
                add_product(&expected[i], weights[j], (number){cosl(angle), sinl(angle)},
                            samples[i / bins / FRAMES * LENGTH + i / bins % FRAMES * HOP + j]);
            }
        fy_tensor *spectra = fy_stft(x, window, HOP, &options);
        assert_shape(spectra, FY_DIMS(2, FRAMES, bins));
        assert_numbers(spectra, expected);
        fy_tensor *back = fy_istft(spectra, window, HOP, &options);
        assert_shape(back, fy_shape(x));
        assert_numbers(back, samples);
    }
}

/* ---- Edges ---- */

static void takes_empty_operands_and_scalars(void **state) {
    fy_tensor *v = VECTOR(FY_F32, 1, 2);
    fy_tensor *none = fy_view(v, ":0");
    assert_shape(fy_convolve(v, none, NULL), FY_DIMS(0));
    assert_values(fy_convolve(v, none, &(fy_convolve_options){sizeof(fy_convolve_options), 1}), 0,
                  0);
    assert_values(fy_convolve(fy_select(v, 0, 1), fy_int(3), NULL), 6);
    assert_shape(fy_stft(none, v, INT64_MAX, NULL), FY_DIMS(0, 2));
    fy_tensor *y;
    fy_tensor *final;
    assert_ok(fy_lfilter(v, v, none, 0, &y, &final,
                         &(fy_lfilter_options){sizeof(fy_lfilter_options), fy_given(fy_int(5))}));
    assert_shape(y, FY_DIMS(0));
    assert_values(final, 5);
}

static void refuses_bad_input(void **state) {
    fy_tensor *v = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *m = tensor_counting(FY_F32, FY_DIMS(2, 6));
    fy_tensor *endless = fy_broadcast_to(VECTOR(FY_U8, 1), FY_DIMS(INT64_MAX));
    const size_t size = sizeof(fy_convolve_options);
    assert_fails(fy_convolve(v, m, NULL), FY_ERR_SHAPE, "convolve", "rank");
    assert_null(fy_convolve(endless, endless, NULL));
    assert_null(fy_convolve(endless, endless, &(fy_convolve_options){size, FY_CONVOLVE_VALID}));
    assert_fails(fy_convolve(v, v, &(fy_convolve_options){size, 3}), FY_ERR_ARGUMENT, "mode");
    assert_fails(fy_convolve(v, v, &(fy_convolve_options){size, 0, 3}), FY_ERR_ARGUMENT, "method");
    assert_fails(fy_convolve(m, fy_transpose(m), &(fy_convolve_options){size, FY_CONVOLVE_VALID}),
                 FY_ERR_SHAPE, "fits");
    assert_fails(fy_convolve(m, fy_transpose(m), &(fy_convolve_options){size, .axes = FY_DIMS(0)}),
                 FY_ERR_SHAPE, "broadcast");
    assert_refused(fy_convolve_choice(v, v, NULL, NULL), FY_ERR_ARGUMENT, "NULL");
    fy_tensor *y = v;
    const fy_lfilter_options options = {sizeof options, fy_given(v)};
    assert_refused(fy_lfilter(m, v, v, 0, &y, NULL, NULL), FY_ERR_SHAPE, "lfilter", "vectors");
    assert_null(y);
    assert_refused(fy_lfilter(v, v, v, 1, &y, NULL, NULL), FY_ERR_INDEX, "axis");
    assert_refused(fy_lfilter(v, v, v, 0, NULL, NULL, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_lfilter(v, NULL, v, 0, &y, NULL, NULL), FY_ERR_ARGUMENT, "lfilter");
    assert_refused(fy_sosfilt(v, v, 0, &y, NULL, NULL), FY_ERR_SHAPE, "rows of 6");
    assert_refused(fy_sosfilt(m, v, 0, &y, NULL, &options), FY_ERR_SHAPE, "(2, 2)");
    assert_fails(fy_stft(v, v, 0, NULL), FY_ERR_ARGUMENT, "hop");
    assert_fails(fy_stft(v, m, 1, NULL), FY_ERR_SHAPE, "window");
    assert_fails(fy_stft(v, v, 1, &(fy_stft_options){sizeof(fy_stft_options), 2}), FY_ERR_ARGUMENT,
                 "points");
    assert_fails(fy_stft(fy_make_complex(v, v), v, 1, NULL), FY_ERR_TYPE, "two_sided");
    assert_fails(fy_istft(v, v, 1, NULL), FY_ERR_SHAPE, "axes");
    assert_fails(fy_istft(m, v, INT64_MAX, NULL), FY_ERR_ARGUMENT, "hop");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(convolves_every_arrangement),
                                       TEST(takes_many_taps_in_parts),
                                       TEST(what_is_not_finite_reaches_only_its_own_sums),
                                       TEST(integers_are_exact_by_any_method),
                                       TEST(filters_every_layout),
                                       TEST(a_filter_without_feedback_keeps_a_state_too),
                                       TEST(a_decay_ends_in_zeros_on_a_cpu),
                                       TEST(transforms_frames_and_back),
                                       TEST(takes_empty_operands_and_scalars),
                                       TEST(refuses_bad_input)};
    return RUN_TESTS(tests);
}
