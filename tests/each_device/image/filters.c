/* Linear filters beside plain sums in long double. */
#include "support/support.h"

/* Images of (planes, depth, height, width, channels), and a window with its options. */
typedef struct problem {
    int64_t shape[5];
    int64_t taps[3];
    fy_filter_options options;
} problem;

/* Walks back into the image one turn at a time. */
static int64_t place_of(int64_t at, int64_t length, int64_t border) {
    while (at < 0 || at >= length) {
        if (border == FY_BORDER_CONSTANT)
            return -1;
        if (border == FY_BORDER_NEAREST || length == 1)
            return at < 0 ? 0 : length - 1;
        int64_t repeats = border == FY_BORDER_REFLECT;
        if (border == FY_BORDER_WRAP)
            at += at < 0 ? length : -length;
        else
            at = at < 0 ? -at - repeats : 2 * length - 2 + repeats - at;
    }
    return at;
}

static fy_dims shape_of(const problem *p) {
    return fy_dims_from(5, p->shape);
}

/* Axes with one tap have no origin here, so that one pass of a separable filter is a window too. */
static double *correlated(const problem *p, const double *x, const int64_t *taps,
                          const double *weights) {
    int64_t size = dims_product(shape_of(p));
    double *out = test_memory((size_t)size * sizeof *out);
    for (int64_t i = 0; i < size; i++) {
        long double sum = 0;
        for (int64_t tap = 0; tap < taps[0] * taps[1] * taps[2]; tap++) {
            int64_t at = i;
            int64_t stride = p->shape[4];
            int64_t rest = tap;
            for (int axis = 2; axis >= 0 && at >= 0; rest /= taps[axis--]) {
                int64_t length = p->shape[axis + 1];
                int64_t own = i / stride % length;
                int64_t before = taps[axis] / 2 + p->options.origin.values[axis] * (taps[axis] > 1);
                int64_t place = place_of(own + rest % taps[axis] - before, length,
                                         p->options.border.values[axis]);
                at = place < 0 ? -1 : at + (place - own) * stride;
                stride *= length;
            }
            sum += (long double)weights[tap] * (at < 0 ? p->options.constant : x[at]);
        }
        out[i] = (double)sum;
    }
    return out;
}

static double *by_lists(const problem *p, double *x, const double *lists) {
    for (int axis = 0; axis < 3; lists += p->taps[axis++]) {
        int64_t taps[3] = {1, 1, 1};
        taps[axis] = p->taps[axis];
        x = correlated(p, x, taps, lists);
    }
    return x;
}

static int64_t pick(size_t count, const double *choices) {
    return (int64_t)choices[test_random_int(0, (int64_t)count)];
}

/* One axis may be long, and one window, which a dense filter keeps shorter. */
static problem random_problem(bool is_dense) {
    problem p = {{test_random_int(1, 3), 1, 1, 1, pick(DOUBLES(1, 1, 3, 4))},
                 .options = {sizeof p.options,
                             {3},
                             test_random_real(0, 90) * (double)test_random_int(0, 2),
                             {3},
                             true}};
    int64_t long_axis = test_random_int(1, 5);
    int64_t long_window = test_random_int(0, 3);
    for (int axis = 0; axis < 3; axis++) {
        p.shape[axis + 1] = test_random_int(1, 5);
        p.taps[axis] = pick(DOUBLES(1, 1, 2, 3));
        if (axis == long_window)
            p.taps[axis] = is_dense ? test_random_int(1, 8) : pick(DOUBLES(4, 5, 10, 19, 35));
        p.options.border.values[axis] = test_random_int(0, 5);
        p.options.origin.values[axis] = test_random_int(0, p.taps[axis]) - p.taps[axis] / 2;
    }
    p.shape[long_axis] = pick(DOUBLES(7, 21, 70, 133));
    return p;
}

/* The sums are within `error`, and then meet the result's type. */
static void compare(const fy_tensor *result, fy_dtype dtype, double *expected, double error) {
    assert_made(result);
    assert_type(result, dtype);
    size_t count = (size_t)fy_size(result);
    double bits = dtype == FY_BOOL ? 1 : 8 * (double)fy_dtype_size(dtype) - type_is_signed(dtype);
    for (size_t i = 0; !type_is_float(dtype) && i < count; i++)
        expected[i] =
            fmin(fmax(expected[i], type_is_signed(dtype) ? -exp2(bits) : 0), exp2(bits) - 1);
    assert_close(result, count, expected, type_is_float(dtype) ? type_epsilon(dtype) : 0,
                 type_is_float(dtype) ? error : error + 0.5);
}

/* Any real type on "cpu", and on a driver those that need no other kernel. */
static fy_dtype random_type(void) {
    if (!test_exhaustive())
        return (fy_dtype)pick(DOUBLES(FY_U8, FY_U16, FY_I16, FY_F16, FY_F32));
    fy_dtype dtype = (fy_dtype)test_random_int(FY_BOOL, FY_C64);
    return test_has_type(dtype) ? dtype : FY_F32;
}

static void matches_plain_sums(void **state) {
    for (int round = 0; round < (test_small() ? 9 : 120); round++) {
        problem p = random_problem(round % 3 == 0);
        fy_dtype dtype = random_type();
        p.options.dtype = random_type();
        test_context("round %d: %s %s to %s", round, dims_text(shape_of(&p)), fy_dtype_name(dtype),
                     fy_dtype_name(p.options.dtype));
        fy_tensor *x = tensor_random(dtype, shape_of(&p), type_is_unsigned(dtype) ? 0 : -99, 99);
        fy_dims window = fy_dims_from(3, p.taps);
        bool is_double = (dtype == FY_F64 || p.options.dtype == FY_F64);
        double error = is_double ? 1e-11 : 2e-3;
        double *lists = test_random_reals(64, -0.7, 0.7);
        if (round % 3 == 0) {
            fy_tensor *weights = tensor_random(FY_F32, window, -1, 1);
            compare(fy_correlate(x, weights, &p.options), p.options.dtype,
                    correlated(&p, values_of(x), p.taps, values_of(weights)), error);
        } else if (round % 3 == 1) {
            compare(fy_separable_filter(x, window, lists, &p.options), p.options.dtype,
                    by_lists(&p, values_of(x), lists), error);
        } else {
            for (int64_t axis = 0, at = 0; axis < 3; axis++)
                for (int64_t tap = 0; tap < p.taps[axis]; tap++)
                    lists[at++] = 1 / (double)p.taps[axis];
            compare(fy_uniform_filter(x, window, &p.options), p.options.dtype,
                    by_lists(&p, values_of(x), lists), error);
        }
    }
}

/* Several strips and bands of a CPU, and several ranges of a GPU's passes. */
static void cuts_large_images(void **state) {
    test_needs_speed();
    static const int64_t sizes[][5] = {{1, 170, 700, 3, 1}, {5, 90, 640, 1, 2}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        problem p = {
            {1, sizes[i][0], sizes[i][1], sizes[i][2], sizes[i][3]},
            {sizes[i][4], i == 0 ? 10 : 2, 3},
            {sizeof p.options, FY_DIMS(0, FY_BORDER_MIRROR, FY_BORDER_WRAP), 0, {3}, true}};
        double lists[14];
        for (int64_t tap = 0; tap < 14; tap++)
            lists[tap] = tap > 10             ? (double)tap / 32
                         : i == 0 && tap == 0 ? 1
                                              : 0.125 * (double)(i + 1);
        fy_tensor *x = tensor_random(FY_U8, shape_of(&p), 0, 200);
        compare(fy_separable_filter(x, fy_dims_from(3, p.taps), lists, &p.options), FY_U8,
                by_lists(&p, values_of(x), lists), 1e-3);
    }
}

/* More taps than some GPUs' work-items may take at once, on an image that is far smaller. */
static void takes_huge_windows(void **state) {
    test_needs_speed();
    problem p = {
        {1, 1, 3, 5, 1}, {1, 260, 257}, {sizeof p.options, FY_DIMS(0, 0, 3), 0, {3}, true}};
    fy_tensor *x = tensor_random(FY_F32, shape_of(&p), 0, 1);
    fy_tensor *weights = tensor_random(FY_F32, fy_dims_from(3, p.taps), -0.01, 0.01);
    compare(fy_correlate(x, weights, &p.options), FY_F32,
            correlated(&p, values_of(x), p.taps, values_of(weights)), 1e-4);
    fy_tensor *mean = fy_gaussian_filter(VECTOR(FY_F32, 1, 2, 6), 1, &(double){1e4}, NULL);
    assert_close(mean, 3, ((double[]){3, 3, 3}), 1e-6, 0);
}

/* The same values fill whole vectors and the end of a row. */
static void rounds_and_saturates(void **state) {
    static const double given[] = {0.5, 1.5, 2.5, -2.5, 254.5, 7e4, -7e4, 3e9, -3e9, INFINITY, NAN};
    static const struct {
        fy_dtype dtype;
        double values[COUNT_OF(given)];
    } results[] = {{FY_U8, {0, 2, 2, 0, 254, 255, 0, 255, 0, 255, 0}},
                   {FY_U16, {0, 2, 2, 0, 254, 65535, 0, 65535, 0, 65535, 0}},
                   {FY_I16, {0, 2, 2, -2, 254, 32767, -32768, 32767, -32768, 32767, 0}}};
    double row[150];
    double expected[COUNT_OF(row)];
    for (size_t k = 0; k < COUNT_OF(results); k++) {
        for (size_t i = 0; i < COUNT_OF(row); i++) {
            row[i] = given[i % COUNT_OF(given)];
            expected[i] = results[k].values[i % COUNT_OF(given)];
        }
        fy_filter_options options = {sizeof options, .dtype = results[k].dtype};
        fy_tensor *x = vector_of(FY_F32, COUNT_OF(row), row);
        assert_close(fy_correlate(x, VECTOR(FY_F32, 0, 1, 0), &options), COUNT_OF(row), expected, 0,
                     0);
    }
}

static void a_mean_forgets_what_has_left_its_window(void **state) {
    enum {
        SIDE = 60,
        TAPS = 13,
        PIXELS = SIDE * SIDE
    };
    static const double spikes[] = {NAN, INFINITY, 3e38};
    double *pixels = test_memory(PIXELS * sizeof *pixels);
    double *expected = test_memory(PIXELS * sizeof *expected);
    for (size_t k = 0; k < COUNT_OF(spikes); k++) {
        for (int i = 0; i < PIXELS; i++) {
            int rows = (abs(i / SIDE - 20) <= TAPS / 2) + (abs(i / SIDE - 21) <= TAPS / 2);
            bool is_near = rows > 0 && abs(i % SIDE - 30) <= TAPS / 2;
            pixels[i] = i % SIDE == 30 && i / SIDE / 2 == 10 ? spikes[k] : 0.001;
            expected[i] = is_near ? rows * spikes[k] / (TAPS * TAPS) : 0.001;
        }
        fy_tensor *x = tensor_of(FY_F32, FY_DIMS(SIDE, SIDE), pixels);
        assert_close(fy_uniform_filter(x, FY_DIMS(TAPS, TAPS), NULL), PIXELS, expected, 2e-6, 0);
    }
}

static void differentiates(void **state) {
    fy_tensor *x = TENSOR(FY_U8, FY_DIMS(3, 3), 0, 0, 0, 0, 1, 0, 0, 0, 0);
    fy_filter_options options = {sizeof options, FY_DIMS(FY_BORDER_CONSTANT), .dtype = FY_I16};
    assert_values(fy_sobel(x, 2, -1, &options), 1, 0, -1, 2, 0, -2, 1, 0, -1);
    assert_values(fy_sobel(x, 2, 1, NULL), 1, 0, 0, 2, 0, 0, 1, 0, 0);
    assert_values(fy_prewitt(x, 2, 0, &options), 1, 1, 1, 0, 0, 0, -1, -1, -1);
    assert_values(fy_laplace(x, 2, &options), 0, 1, 0, 1, -4, 1, 0, 1, 0);
    assert_values(fy_laplace(x, 1, &options), 0, 0, 0, 1, -2, 1, 0, 0, 0);

    /* The response to one pixel is the function itself, at -2 to 2 with a sigma of 2. */
    double bell[5];
    double total = 1 + 2 * exp(-0.125) + 2 * exp(-0.5);
    for (int order = 0; order < 3; order++) {
        for (int i = 0; i < 5; i++) {
            double at = i - 2;
            double factors[] = {1, -at / 4, (at * at - 4) / 16};
            bell[i] = factors[order] * exp(-at * at / 8) / total;
        }
        fy_gaussian_options chosen = {sizeof chosen, options.border, .order = FY_DIMS(0, order),
                                      .truncate = 1};
        fy_tensor *pulse = TENSOR(FY_F32, FY_DIMS(1, 5), 0, 0, 1, 0, 0);
        assert_close(fy_gaussian_filter(pulse, 2, (double[]){0, 2}, &chosen), 5, bell, 1e-6, 1e-9);
    }
}

static void takes_views_empty_images_and_recordings(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 3), 1, 2, 3, 4, 5, 6);
    fy_tensor *turned = fy_add(fy_permute_dims(x, FY_DIMS(1, 0)), fy_float(1));
    assert_values(fy_uniform_filter(turned, FY_DIMS(2), NULL), 2, 3.5, 3, 4.5, 4, 5.5);
    fy_tensor *empty = fy_zeros(test_device(), FY_U8, FY_DIMS(4, 0));
    assert_shape(fy_sobel(empty, 2, 0, NULL), FY_DIMS(4, 0));
    assert_shape(fy_correlate(empty, x, NULL), FY_DIMS(4, 0));

    fy_recording *step = fy_record_begin(test_device());
    fy_tensor *slopes = fy_sobel(x, 1, 0, NULL);
    assert_ok(fy_record_end(step));
    assert_ok(fy_write(x, (float[]){1, 2, 4, 8, 16, 32}, 6 * sizeof(float)));
    assert_ok(fy_replay(step, 2));
    assert_values(slopes, 1, 3, 2, 8, 24, 16);
    fy_recording_free(step);
}

static void refuses_bad_arguments(void **state) {
    fy_tensor *x = tensor_counting(FY_U8, FY_DIMS(4, 5));
    assert_fails(fy_correlate(x, VECTOR(FY_C64, 1, 2), NULL), FY_ERR_TYPE, "correlate", "real");
    assert_fails(fy_correlate(x, fy_float(1), NULL), FY_ERR_ARGUMENT, "correlate", "1 to 3");
    assert_fails(fy_correlate(x, fy_view(x, ":0"), NULL), FY_ERR_ARGUMENT, "correlate", "window");
    assert_fails(fy_correlate(x, NULL, NULL), FY_ERR_ARGUMENT, "correlate");
    assert_fails(fy_separable_filter(x, FY_DIMS(3), NULL, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_uniform_filter(x, FY_DIMS(3, 3, 3), NULL), FY_ERR_SHAPE, "too short");
    assert_fails(fy_sobel(x, 2, 2, NULL), FY_ERR_ARGUMENT, "sobel", "axis 2");
    assert_fails(fy_laplace(x, 40, NULL), FY_ERR_ARGUMENT, "laplace", "40");
    assert_fails(fy_gaussian_filter(x, 1, NULL, NULL), FY_ERR_ARGUMENT, "sigmas");
    static const double sigmas[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(sigmas); i++)
        assert_fails(fy_gaussian_filter(x, 1, &sigmas[i], NULL), FY_ERR_ARGUMENT, "sigma is");
    assert_fails(fy_gaussian_filter(x, 1, &(double){1e300}, NULL), FY_ERR_ARGUMENT, "radius");
    fy_gaussian_options options = {sizeof options, .truncate = NAN};
    assert_fails(fy_gaussian_filter(x, 1, &(double){1}, &options), FY_ERR_ARGUMENT, "truncate");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(matches_plain_sums),
                                       TEST(cuts_large_images),
                                       TEST(takes_huge_windows),
                                       TEST(rounds_and_saturates),
                                       TEST(a_mean_forgets_what_has_left_its_window),
                                       TEST(differentiates),
                                       TEST(takes_views_empty_images_and_recordings),
                                       TEST(refuses_bad_arguments)};
    return RUN_TESTS(tests);
}
