/* Fourier transforms, against the defining sums in long double. */
#include "support/support.h"

#include "kernel/setups.h"

#define TURN 6.283185307179586476925286766559L
/* Where every element would take more products than this, only some are checked. */
#define MOST_PRODUCTS 150000

typedef struct function {
    const char *name;
    fy_tensor *(*call)(const fy_tensor *, int64_t, int, fy_fft_norm);
    int sign; /* of the exponent */
    bool to_half;
    bool from_half;
} function;

enum {
    FFT,
    IFFT,
    RFFT,
    IRFFT,
    HFFT,
    IHFFT
};

static const function functions[] = {{"fft", fy_fft, -1},
                                     {"ifft", fy_ifft, 1},
                                     {"rfft", fy_rfft, -1, true},
                                     {"irfft", fy_irfft, 1, false, true},
                                     {"hfft", fy_hfft, -1, false, true},
                                     {"ihfft", fy_ihfft, 1, true}};

typedef struct number {
    long double real;
    long double imag;
} number;

/* A tensor on the host, seen as [outer][length][inner]. */
typedef struct lines {
    const double *values;
    int64_t parts;
    int64_t length;
    int64_t inner;
} lines;

static lines lines_of(const fy_tensor *x, int axis) {
    lines all = {values_of(x), (int64_t)type_parts(fy_dtype_of(x)), fy_dim(x, axis), 1};
    for (int later = axis + 1; later < fy_ndim(x); later++)
        all.inner *= fy_dim(x, later);
    return all;
}

static number element(const lines *x, int64_t line, int64_t k) {
    if (k >= x->length)
        return (number){0, 0};
    const double *at =
        x->values + ((line / x->inner * x->length + k) * x->inner + line % x->inner) * x->parts;
    return (number){at[0], x->parts == 2 ? at[1] : 0};
}

/* The n points that the function transforms. Returns their norm. */
static long double read_signal(const function *f, const lines *x, int64_t line, int64_t n,
                               number *signal) {
    long double energy = 0;
    for (int64_t t = 0; t < n; t++) {
        bool mirrored = f->from_half && 2 * t > n;
        signal[t] = element(x, line, mirrored ? n - t : t);
        signal[t].imag *= mirrored ? -1 : 1;
        if (f->from_half && (t == 0 || 2 * t == n))
            signal[t].imag = 0;
        energy += signal[t].real * signal[t].real + signal[t].imag * signal[t].imag;
    }
    return sqrtl(energy);
}

static number defining_sum(const number *signal, const number *roots, int64_t n, int64_t k) {
    number sum = {0, 0};
    for (int64_t t = 0, power = 0; t < n; t++, power += power + k >= n ? k - n : k) {
        sum.real += signal[t].real * roots[power].real - signal[t].imag * roots[power].imag;
        sum.imag += signal[t].real * roots[power].imag + signal[t].imag * roots[power].real;
    }
    return sum;
}

/* A fast transform's error grows with the logarithm of its length, and a sum's, where long double
 * is no wider than double, with the square root. */
static long double allowed_error(fy_dtype dtype, int64_t n) {
    long double reference = sizeof(long double) > sizeof(double) ? 0 : sqrtl(n) * 0x1p-52L;
    return (4 + log2l(n)) * type_epsilon(dtype) + reference;
}

static void check(const function *f, const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm) {
    test_context("%s of %s %s, n %lld, axis %d, norm %d", f->name, fy_dtype_name(fy_dtype_of(x)),
                 dims_text(fy_shape(x)), (long long)n, axis, norm);
    fy_tensor *y = f->call(x, n, axis, norm);
    fy_dims shape = fy_shape(x);
    shape.values[axis] = f->to_half ? n / 2 + 1 : n;
    assert_shape(y, shape);
    bool wide = type_of_part(fy_dtype_of(x)) == FY_F64;
    assert_type(y, f->from_half ? (wide ? FY_F64 : FY_F32) : (wide ? FY_C128 : FY_C64));
    bool divides = (norm == FY_FFT_BACKWARD) == (f->sign > 0);
    long double divisor = norm == FY_FFT_ORTHO ? sqrtl(n) : divides ? n : 1;
    number *signal = test_memory((size_t)n * sizeof *signal);
    number *roots = test_memory((size_t)n * sizeof *roots);
    for (int64_t k = 0; k < n; k++)
        roots[k] = (number){cosl(TURN * k / n), f->sign * sinl(TURN * k / n)};
    lines input = lines_of(x, axis);
    lines output = lines_of(y, axis);
    int64_t count = fy_size(y) / output.length;
    int64_t gap = fy_size(y) * n / MOST_PRODUCTS + 1;
    gap = gap > output.length / 4 ? output.length / 4 + 1 : gap;
    for (int64_t line = 0; line < count; line++) {
        long double allowed =
            read_signal(f, &input, line, n, signal) * allowed_error(fy_dtype_of(y), n);
        for (int64_t k = output.length - 1; k >= 0; k -= test_random_int(1, 2 * gap)) {
            number wanted = defining_sum(signal, roots, n, k);
            number got = element(&output, line, k);
            long double error =
                hypotl(got.real * divisor - wanted.real, got.imag * divisor - wanted.imag);
            if (!(error <= allowed))
                FAIL("element %lld of line %lld is off by %g; %g is allowed", (long long)k,
                     (long long)line, (double)error, (double)allowed);
        }
    }
}

static fy_tensor *input_for(const function *f, bool wide, fy_dims shape) {
    fy_dtype dtype = f->to_half ? (wide ? FY_F64 : FY_F32) : (wide ? FY_C128 : FY_C64);
    return tensor_random(dtype, shape, -1, 1);
}

static bool has_wide(void) {
    return test_exhaustive() && test_has_type(FY_F64);
}

/* On drivers the built-in pass serves all of these, as one kernel. */
static void check_length(int64_t n, int64_t outer, int64_t inner, int last_function) {
    for (int wide = 0; wide <= has_wide(); wide++) {
        for (const function *f = functions; f <= functions + last_function; f++) {
            fy_dims shape = FY_DIMS(outer, f->from_half ? n / 2 + 1 : n, inner);
            check(f, input_for(f, wide, shape), n, 1, FY_FFT_BACKWARD);
        }
    }
}

static void known_answers(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3, 4);
    assert_values(fy_fft(x, FY_FFT_WHOLE, -1, FY_FFT_BACKWARD), 10, 0, -2, 2, -2, 0, -2, -2);
    assert_values(fy_rfft(x, FY_FFT_WHOLE, 0, FY_FFT_ORTHO), 5, 0, -1, 1, -1, 0);
    assert_values(fy_rfft(x, 2, 0, FY_FFT_FORWARD), 1.5, 0, -0.5, 0);
    fy_tensor *half = VECTOR(FY_C64, 10, NAN, -2, 2, -2, INFINITY);
    assert_values(fy_irfft(half, FY_FFT_WHOLE, 0, FY_FFT_BACKWARD), 1, 2, 3, 4);
    assert_values(x, 1, 2, 3, 4);
}

static void every_short_length(void **state) {
    for (int64_t n = 1; n <= (test_on_cpu() ? 70 : 36); n++)
        check_length(n, n % 2 ? 9 : 1, n % 2 ? 1 : 9, IRFFT);
}

static void lengths_of_several_passes(void **state) {
    const int64_t cases[][3] = {{1024, 9, 1}, {2048, 1, 3},        {6000, 2, 1},
                                {6561, 1, 2}, {4 * 31 * 31, 1, 1}, {16000, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_length(cases[i][0], cases[i][1], cases[i][2], IRFFT);
}

/* Halves that are cut short or padded, and ends whose imaginary parts do not count. The last two
 * lengths take three passes on a GPU. */
static void real_lines_of_several_passes(void **state) {
    const int64_t cases[][3] = {{8232, 2, 1}, {4125, 1, 3}, {9 << 14, 1, 1}, {78125, 1, 1}};
    for (size_t i = 0; i < (test_exhaustive() ? COUNT_OF(cases) : 2); i++) {
        int64_t n = cases[i][0];
        const int64_t given[] = {n / 5, n / 2, n + 3};
        for (size_t k = 0; k < COUNT_OF(given); k++) {
            fy_dims shape = FY_DIMS(cases[i][1], given[k], cases[i][2]);
            for (const function *f = &functions[RFFT]; f <= &functions[IRFFT]; f++)
                check(f, input_for(f, false, shape), n, 1, FY_FFT_ORTHO);
        }
    }
    double *half = test_random_reals(2 * (size_t)4117, -1, 1);
    half[1] = half[2 * 4116 + 1] = (double)NAN;
    check(&functions[IRFFT], tensor_of(FY_C64, FY_DIMS(4117), half), 8232, 0, FY_FFT_BACKWARD);
}

/* Sampling would miss an element that no column stores. */
static void every_element_of_a_long_half_is_right(void **state) {
    const int64_t lengths[] = {8232, 4125, 9 << 14, 78125};
    for (size_t i = 0; i < (test_exhaustive() ? COUNT_OF(lengths) : 2); i++) {
        int64_t n = lengths[i];
        double *pulse = test_memory((size_t)n * sizeof *pulse);
        double *waves = test_memory((size_t)(n + 2) * sizeof *waves);
        int64_t at = test_random_int(1, n);
        pulse[at] = 1;
        for (int64_t k = 0; k <= n / 2; k++) {
            waves[2 * k] = (double)cosl(TURN * (long double)(at * k % n) / n);
            waves[2 * k + 1] = -(double)sinl(TURN * (long double)(at * k % n) / n);
        }
        double error = (double)allowed_error(FY_F32, n);
        assert_close(fy_rfft(tensor_of(FY_F32, FY_DIMS(n), pulse), n, 0, FY_FFT_BACKWARD),
                     (size_t)(n / 2 + 1) * 2, waves, 0, error);
        assert_close(fy_irfft(tensor_of(FY_C64, FY_DIMS(n / 2 + 1), waves), n, 0, FY_FFT_BACKWARD),
                     (size_t)n, pulse, 0, error);
    }
}

static void lengths_with_large_primes(void **state) {
    check_length(101, 3, 1, test_exhaustive() ? IRFFT : FFT);
    if (test_exhaustive())
        check_length(2 * 41, 2, 3, IRFFT);
    if (!test_on_cpu())
        return;
    check_length(2 * 37, 2, 9, IHFFT);
    check_length(10007, 1, 1, IRFFT);
}

/* Where a library serves, these go to it. */
static void large_batches(void **state) {
    check_length(256, 67, 1, FFT);
    check(&functions[IFFT], tensor_random(FY_C64, FY_DIMS(3, 60, 93), -1, 1), 60, 1,
          FY_FFT_FORWARD);
    if (!test_exhaustive())
        return;
    check_length(256, 67, 1, IRFFT);
    check(&functions[FFT], tensor_random(FY_C64, FY_DIMS(41, 401), -1, 1), 401, 1, FY_FFT_ORTHO);
}

static void a_million_points(void **state) {
    if (!test_full())
        SKIP("transforms of a million points, which need FERRY_TEST_FULL=1");
    test_needs_speed();
    check(&functions[FFT], tensor_random(FY_C64, FY_DIMS(1 << 20), -1, 1), 1 << 20, 0, 0);
    if (test_on_cpu())
        check(&functions[RFFT], tensor_random(FY_F64, FY_DIMS(1000003), -1, 1), 1000003, 0, 0);
}

static void random_shapes_axes_and_views(void **state) {
    for (int round = 0; round < (test_on_cpu() ? 300 : 40); round++) {
        const function *f = &functions[test_random_int(0, test_on_cpu() ? IHFFT + 1 : IRFFT + 1)];
        fy_dims shape = {test_random_int(1, 4)};
        for (int64_t i = 0; i < shape.count; i++)
            shape.values[i] = test_random_int(1, shape.count == 3 ? 12 : 40);
        fy_tensor *x = input_for(f, has_wide() && round % 2, shape);
        if (round % 3 == 0)
            x = fy_slice(x, 0, shape.values[0] / 3, FY_OPEN, 1);
        if (test_on_cpu() && round % 4 == 0)
            x = fy_moveaxis(fy_flip(x, FY_DIMS(0)), FY_DIMS(0), FY_DIMS(-1));
        check(f, x, test_random_int(1, test_on_cpu() ? 90 : 37),
              (int)test_random_int(0, shape.count), (fy_fft_norm)test_random_int(0, 3));
    }
}

static void assert_agrees(const fy_tensor *x, const fy_tensor *wanted) {
    assert_shape(x, fy_shape(wanted));
    assert_type(x, fy_dtype_of(wanted));
    size_t count = (size_t)fy_size(x) * type_parts(fy_dtype_of(x));
    assert_close(x, count, values_of(wanted), 0, 16 * type_epsilon(FY_F32));
}

static void several_axes_are_one_after_another(void **state) {
    const fy_fft_norm norm = FY_FFT_ORTHO;
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(5, 6, 7), -1, 1);
    fy_tensor *z = tensor_random(FY_C64, FY_DIMS(5, 6, 7), -1, 1);
    assert_agrees(fy_fftn(z, FY_NO_DIMS, FY_ALL_AXES, norm),
                  fy_fft(fy_fft(fy_fft(z, 5, 0, norm), 6, 1, norm), 7, 2, norm));
    assert_agrees(fy_ifftn(z, FY_DIMS(FY_FFT_WHOLE, 9), FY_ALL_AXES, norm),
                  fy_ifft(fy_ifft(z, 6, 1, norm), 9, 2, norm));
    assert_agrees(fy_rfftn(x, FY_DIMS(4, 8), FY_DIMS(-1, 0), norm),
                  fy_fft(fy_rfft(x, 8, 0, norm), 4, 2, norm));
    assert_agrees(fy_irfftn(z, FY_NO_DIMS, FY_DIMS(2, 1), norm),
                  fy_irfft(fy_ifft(z, 7, 2, norm), 10, 1, norm));
    fy_tensor *spectrum = fy_rfftn(x, FY_NO_DIMS, FY_ALL_AXES, FY_FFT_BACKWARD);
    assert_agrees(fy_irfftn(spectrum, fy_shape(x), FY_ALL_AXES, FY_FFT_BACKWARD), x);
}

static void a_nan_stays_in_its_line(void **state) {
    double values[3][8] = {{1}, {2, NAN}, {3}};
    fy_tensor *y = fy_rfft(tensor_of(FY_F32, FY_DIMS(3, 8), &values[0][0]), 8, 1, FY_FFT_BACKWARD);
    assert_values(fy_view(y, "0"), 1, 0, 1, 0, 1, 0, 1, 0, 1, 0);
    assert_true(isnan(values_of(y)[10]));
    assert_values(fy_view(y, "2"), 3, 0, 3, 0, 3, 0, 3, 0, 3, 0);
}

static void other_types_and_empty_tensors(void **state) {
    if (!test_on_cpu())
        return;
    FOR_EACH_TYPE (dtype) {
        fy_tensor *x = fy_astype(VECTOR(FY_F32, 1, 0, 1, 1, 0), dtype);
        for (const function *f = functions; f <= functions + IHFFT; f++)
            if (!f->to_half || !type_is_complex(dtype))
                check(f, x, 6, 0, FY_FFT_BACKWARD);
    }
    fy_tensor *empty = fy_empty(test_device(), FY_F32, FY_DIMS(0, 4));
    assert_shape(fy_rfft(empty, FY_FFT_WHOLE, 1, FY_FFT_BACKWARD), FY_DIMS(0, 3));
    assert_all(fy_fft(empty, 3, 0, FY_FFT_BACKWARD), 0);
    assert_values(fy_fftn(VECTOR(FY_F32, 1, 2), FY_NO_DIMS, FY_NO_DIMS, FY_FFT_ORTHO), 1, 0, 2, 0);
    assert_values(fy_fftn(fy_float(2), FY_NO_DIMS, FY_ALL_AXES, FY_FFT_ORTHO), 2, 0);
}

static void frequencies_and_shifts(void **state) {
    fy_device *device = test_device();
    if (!test_exhaustive())
        return;
    assert_values(fy_fftfreq(device, FY_F32, 4, 0.5), 0, 0.5, -1, -0.5);
    assert_values(fy_fftfreq(device, FY_F32, 5, 0.2), 0, 1, 2, -2, -1);
    assert_values(fy_rfftfreq(device, FY_F32, 4, -0.25), 0, -1, -2);
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(2, 3));
    assert_values(fy_fftshift(x, FY_ALL_AXES), 5, 3, 4, 2, 0, 1);
    assert_values(fy_ifftshift(x, FY_DIMS(-1)), 1, 2, 0, 4, 5, 3);
    assert_values(fy_fftshift(fy_view(x, "1, 1"), FY_ALL_AXES), 4);
}

static void large_integers_keep_their_differences(void **state) {
    const double start = 1700000000;
    fy_tensor *spectrum =
        fy_rfft(VECTOR(FY_I32, start, start + 1, start + 4, start), 4, 0, FY_FFT_BACKWARD);
    assert_type(spectrum, FY_C64);
    assert_ptr_equal(fy_device_of(spectrum), test_device());
    assert_close(spectrum, 6, ((double[]){4 * start + 5, 0, -4, -1, 3, 0}), 1e-7, 1e-5);
}

static void bad_input_is_refused(void **state) {
    const fy_fft_norm norm = FY_FFT_BACKWARD;
    fy_tensor *x = tensor_random(FY_C64, FY_DIMS(4, 1), -1, 1);
    assert_fails(fy_fft(x, 0, 0, norm), FY_ERR_ARGUMENT, "fft", "at least 1 point, not 0");
    assert_fails(fy_ifft(x, -2, 0, norm), FY_ERR_ARGUMENT, "ifft", "not -2");
    assert_fails(fy_irfft(x, FY_FFT_WHOLE, 1, norm), FY_ERR_ARGUMENT, "axis 1 has length 1");
    assert_fails(fy_fft(x, 4, 2, norm), FY_ERR_INDEX, "axis 2");
    assert_fails(fy_fft(fy_float(1), 4, 0, norm), FY_ERR_INDEX, "axis 0");
    assert_fails(fy_fft(x, 4, 0, (fy_fft_norm)3), FY_ERR_ARGUMENT, "3 is no fy_fft_norm");
    assert_fails(fy_rfft(x, 4, 0, norm), FY_ERR_TYPE, "rfft", "c64");
    assert_fails(fy_fftn(x, FY_DIMS(4), FY_DIMS(0, 1), norm), FY_ERR_ARGUMENT, "(4,)", "(0, 1)");
    assert_fails(fy_fftn(x, FY_DIMS(1, 2, 3), FY_ALL_AXES, norm), FY_ERR_ARGUMENT, "(1, 2, 3)");
    assert_null(fy_fftn(x, FY_NO_DIMS, FY_DIMS(0, -2), norm));
    assert_fails(fy_irfftn(x, FY_NO_DIMS, FY_NO_DIMS, norm), FY_ERR_ARGUMENT, "one axis");
    assert_null(fy_fft(x, INT64_MAX, 0, norm));
    assert_fails(fy_fft(x, INT64_C(1) << 50, 0, norm), FY_ERR_MEMORY, "out of memory");
    assert_fails(fy_fft(x, (INT64_C(1) << 50) + 1, 0, norm), FY_ERR_MEMORY, "out of memory");
    assert_fails(fy_fft(fy_reshape(x, FY_DIMS(3)), 4, 0, norm), FY_ERR_SHAPE, "reshape");
    assert_fails(fy_fftfreq(test_device(), FY_F32, 0, 1), FY_ERR_ARGUMENT, "fftfreq", "not 0");
    assert_fails(fy_fftfreq(test_device(), FY_F32, 4, 0), FY_ERR_ARGUMENT, "4 and 0");
    assert_fails(fy_rfftfreq(test_device(), FY_I32, 4, 1), FY_ERR_TYPE, "i32");
    assert_fails(fy_fftshift(x, FY_DIMS(2)), FY_ERR_INDEX, "fftshift", "axis 2");
}

static uint64_t plans_made_by(const fy_tensor *x, int64_t n) {
    fy_counters before = test_counters(test_device());
    fy_tensor *y = fy_fft(x, n, 0, FY_FFT_BACKWARD);
    assert_made(y);
    fy_free(y);
    fy_counters spent = test_counters_since(test_device(), before);
    assert_int_equal(spent.launches, 1);
    return spent.uploads;
}

static void plans_are_cached_bounded_and_released(void **state) {
    fy_device *device = test_device();
    fy_tensor *x = tensor_random(FY_C64, FY_DIMS(8), -1, 1);
    assert_ok(fy_memory_empty_cache(device));
    uint64_t used = test_memory_stats(device).used;
    assert_int_equal(plans_made_by(x, 1), 1);
    assert_int_equal(plans_made_by(x, 2), 1);
    for (int64_t a = 3, made = 0; made < FYI_MOST_SETUPS; a++) {
        for (int64_t n = a; a % 2 == 1 && n <= 1024; n *= 2, made++)
            assert_int_equal(plans_made_by(x, n), 1);
        assert_int_equal(plans_made_by(x, 2), 0);
    }
    assert_int_equal(plans_made_by(x, 1), 1);
    assert_true(test_memory_stats(device).used > used);
    assert_ok(fy_memory_empty_cache(device));
    assert_int_equal(test_memory_stats(device).used, used);

    assert_ok(fy_memory_set_limit(device, used + 200000));
    plans_made_by(x, 1024);
    uint64_t after = test_memory_stats(device).used;
    assert_ok(fy_memory_set_limit(device, 0));
    assert_int_equal(after, used);
}

static void plans_give_way_to_a_tensor(void **state) {
    fy_device *device = test_device();
    fy_tensor *x = tensor_random(FY_C64, FY_DIMS(8), -1, 1);
    assert_ok(fy_memory_empty_cache(device));
    uint64_t used = test_memory_stats(device).used;
    assert_int_equal(plans_made_by(x, 1024), 1);
    assert_true(test_memory_stats(device).used > used);
    assert_ok(fy_memory_set_limit(device, used + (1 << 20)));
    fy_tensor *all_that_is_left = fy_empty(device, FY_U8, FY_DIMS(1 << 20));
    assert_ok(fy_memory_set_limit(device, 0));
    assert_made(all_that_is_left);
    assert_int_equal(fy_error_code(), FY_OK);
    assert_int_equal(plans_made_by(x, 1024), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(known_answers),
        TEST(every_short_length),
        TEST(lengths_of_several_passes),
        TEST(real_lines_of_several_passes),
        TEST(every_element_of_a_long_half_is_right),
        TEST(lengths_with_large_primes),
        TEST(large_batches),
        TEST(a_million_points),
        TEST(random_shapes_axes_and_views),
        TEST(several_axes_are_one_after_another),
        TEST(a_nan_stays_in_its_line),
        TEST(other_types_and_empty_tensors),
        TEST(frequencies_and_shifts),
        TEST(large_integers_keep_their_differences),
        TEST(bad_input_is_refused),
        TEST(plans_are_cached_bounded_and_released),
        TEST(plans_give_way_to_a_tensor),
    };
    return RUN_TESTS(tests);
}
