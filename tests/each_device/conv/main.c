/* Convolution and pooling, against their definitions. */
#include "model.h"

#include "device/device.h"

#define OPTIONS(...) (&(fy_conv_options){sizeof(fy_conv_options), __VA_ARGS__})
#define POOL(...) (&(fy_pool_options){sizeof(fy_pool_options), __VA_ARGS__})

static const fy_dtype types[] = {FY_F32, FY_F16, FY_BF16, FY_F64};

/* On a GPU, each type is several kernels more. */
static fy_dtype type_for(int trial) {
    bool is_cheap = !test_device()->capabilities.gpu_shaped && trial % 4 < 3;
    fy_dtype dtype = test_exhaustive() || is_cheap ? types[trial % 4] : FY_F32;
    return test_has_type(dtype) ? dtype : FY_F32;
}

static void known_answers(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(1, 3, 3));
    fy_tensor *w = TENSOR(FY_F32, FY_DIMS(1, 1, 2, 2), 1, 2, 3, 4);
    assert_shape(fy_conv2d(x, w, NULL), FY_DIMS(1, 2, 2));
    assert_values(fy_conv2d(x, w, NULL), 27, 37, 57, 67);
    assert_values(fy_conv2d(x, w, OPTIONS(.stride = FY_DIMS(2), .padding = FY_DIMS(1))), 0, 11, 30,
                  67);
    assert_values(
        fy_conv2d(x, w, OPTIONS(.bias = fy_given(VECTOR(FY_F32, 0.5)), .dilation = FY_DIMS(2))),
        54.5);
    fy_tensor *line = TENSOR(FY_F32, FY_DIMS(1, 5), 1, 5, 2, 4, 3);
    fy_tensor *pair = TENSOR(FY_F32, FY_DIMS(1, 1, 2), 1, 10);
    assert_values(fy_conv1d(line, pair, OPTIONS(.same_padding = true)), 51, 25, 42, 34, 3);
    assert_values(fy_max_pool1d(line, FY_DIMS(2), NULL), 5, 4);
    assert_values(fy_max_pool1d(line, FY_DIMS(2), POOL(.ceil_mode = true)), 5, 4, 3);
    assert_values(fy_avg_pool1d(line, FY_DIMS(2), POOL(.ceil_mode = true)), 3, 3, 3);
    assert_values(fy_avg_pool1d(line, FY_DIMS(2), POOL(.padding = FY_DIMS(1))), 0.5, 3.5, 3.5);
    assert_values(
        fy_avg_pool1d(line, FY_DIMS(2), POOL(.padding = FY_DIMS(1), .exclude_padding = true)), 1,
        3.5, 3.5);
    assert_values(fy_max_pool2d(x, FY_DIMS(2), POOL(.stride = FY_DIMS(1))), 4, 5, 7, 8);
}

static window_case random_case(bool is_pooling) {
    window_case c = {.axes = test_random_int(0, 4) ? 2 : 1, .inputs = 1, .rows = ONE_ROW};
    c.batch = test_random_int(1, 4);
    c.groups = test_random_int(1, 4);
    if (c.axes == 2)
        c.rows = random_axis(16, 4, is_pooling);
    c.columns = random_axis(c.axes == 2 ? 40 : 300, c.axes == 2 ? 5 : 9, is_pooling);
    return c;
}

static void random_convolutions(void **state) {
    for (int trial = 0; trial < (test_full() ? 2000 : 160); trial++) {
        window_case c = random_case(false);
        c.inputs = test_random_int(1, 5);
        c.outputs = test_random_int(1, 11);
        c.has_bias = test_random_int(0, 2);
        c.low_memory = test_random_int(0, 2);
        c.same_padding = trial % 7 == 0;
        if (c.same_padding) {
            c.rows.stride = c.columns.stride = 1;
            c.rows.padding = c.columns.padding = 0;
        }
        try_convolution(&c, type_for(trial));
    }
}

/* Each is too large for one patch, or for one task, in another way. */
static void large_convolutions(void **state) {
    test_needs_speed();
    const window_case cases[] = {
        {2, 1, 1, 50, 6, {9, 3, 1, 1, 1}, {9, 3, 1, 1, 1}},    /* channels */
        {2, 2, 2, 3, 131, {5, 3, 1, 1, 1}, {6, 3, 1, 1, 1}},   /* filters */
        {1, 1, 1, 2, 5, ONE_ROW, {700, 431, 2, 9, 1}},         /* taps along a row */
        {2, 1, 1, 2, 2, {4, 3, 1, 1, 1}, {250, 211, 1, 0, 1}}, /* the same, in 2-D */
        {2, 1, 1, 2, 5, {24, 19, 1, 2, 1}, {22, 17, 2, 1, 1}}, /* rows of taps */
        {2, 1, 2, 1, 1, {37, 3, 1, 1, 1}, {701, 3, 1, 1, 1}},  /* rows and columns */
        {1, 2, 1, 2, 4, ONE_ROW, {9001, 3, 1, 0, 4000}},       /* dilation */
        {2, 301, 1, 2, 4, {3, 3, 1, 0, 1}, {4, 3, 1, 0, 1}},   /* images */
        {2, 2, 1, 230, 7, {5, 1, 1, 0, 1}, {21, 1, 1, 0, 1}},  /* no window to speak of */
        {2, 1, 1, 3, 9, {45, 7, 2, 3, 1}, {61, 7, 2, 3, 1}},   /* strides */
        {1, 1, 1, 1, 1, ONE_ROW, {9, 2, INT32_MAX, INT32_MAX, INT32_MAX}},
    };
    for (int i = 0; i < (int)COUNT_OF(cases); i++) {
        window_case c = cases[i];
        c.has_bias = c.low_memory = true;
        for (int type = 0; type < (test_exhaustive() ? 4 : 1); type++)
            try_convolution(&c, type_for(type));
    }
}

/* GPUs take these as matrix products. */
static void many_filters(void **state) {
    const window_case cases[] = {
        {2, 3, 2, 3, 17, {9, 3, 1, 1, 1}, {21, 2, 2, 1, 3}, .has_bias = true},
        {2, 2, 3, 8, 16, {7, 1, 1, 0, 1}, {9, 1, 1, 0, 1}, .has_bias = true},
        {1, 1, 1, 4, 33, ONE_ROW, {70, 4, 1, 0, 1}, .same_padding = true},
        {2, 2, 1, 4, 20, {4, 3, 1, 1, 1}, {6, 3, 1, 1, 1}, .low_memory = true}, /* whole quads */
        {2, 37, 1, 2, 18, {2, 2, 1, 0, 1}, {3, 3, 1, 0, 1}}}; /* one window an image */
    for (int i = 0; i < (int)COUNT_OF(cases); i++)
        for (int type = 0; type < (test_exhaustive() ? 4 : 1); type++)
            try_convolution(&cases[i], type_for(type));
}

static void random_products(void **state) {
    for (int trial = 0; trial < (test_full() ? 500 : 30); trial++) {
        window_case c = random_case(false);
        c.inputs = test_random_int(1, 7);
        c.outputs = test_random_int(9, 36);
        c.has_bias = test_random_int(0, 2);
        try_convolution(&c, type_for(trial));
    }
}

static void a_product_takes_halves_and_far_windows(void **state) {
    window_case c = {2, 2, 1, 4, 20, {4, 3, 1, 1, 1}, {6, 3, 1, 1, 1}, .has_bias = true};
    try_convolution(&c, FY_F16);
    c.columns = (window_axis){9, 2, INT32_MAX, INT32_MAX, INT32_MAX};
    try_convolution(&c, FY_F32);
}

static void check_tile(int64_t filters, int64_t rows) {
    window_case c = {2, 2, 1, 2, filters, {rows, 3, 1, 1, 1}, {9, 3, 1, 1, 1}};
    fy_tensor *x = tensor_random(FY_F32, input_shape(&c), -1, 1);
    fy_tensor *weights = tensor_random(FY_F32, weights_shape(&c), -1, 1);
    fy_tensor *bias = tensor_random(FY_F32, FY_DIMS(c.outputs), -1, 1);
    fy_tensor *usual = run_convolution(&c, x, weights, bias);
    check_convolution(&c, usual, x, weights, bias);
    fyi_tuning *tuning = &test_device()->tuning;
    int64_t real = tuning->product_tiles;
    tuning->product_tiles = 1;
    uint64_t digest = digest_of(run_convolution(&c, scattered(x), weights, scattered(bias)));
    tuning->product_tiles = real;
    assert_int_equal(digest, digest_of(usual));
}

/* The large tile, then those that are flat, tall, small but wide, and of middling size. */
static void tiles_and_views_change_no_bit(void **state) {
    static const int64_t sizes[][2] = {{125, 7}, {12, 7}, {40, 1}, {30, 7}, {60, 3}};
    for (size_t i = 0; i < (test_exhaustive() ? COUNT_OF(sizes) : 1); i++)
        check_tile(sizes[i][0], sizes[i][1]);
}

static void random_poolings(void **state) {
    for (int trial = 0; trial < (test_full() ? 2000 : 160); trial++) {
        window_case c = random_case(true);
        c.ceil_mode = test_random_int(0, 2);
        c.exclude_padding = test_random_int(0, 2);
        /* A window as large as the image runs the reductions' kernels. */
        c.columns.input += c.columns.input == c.columns.taps;
        fy_dims shape = input_shape(&c);
        int64_t size = dims_product(shape);
        double *values = test_random_reals((size_t)size, -4, 1);
        const double specials[] = {NAN, INFINITY, -INFINITY};
        for (int i = 0; i < trial % 5; i++)
            values[test_random_int(0, size)] = specials[i % 3];
        fy_scope scope = fy_scope_begin();
        fy_tensor *x = tensor_of(type_for(trial), shape, values);
        check_poolings(&c, trial % 3 == 0 && test_exhaustive() ? scattered(x) : x);
        fy_scope_end(scope, NULL);
    }
}

/* The same pooling of floats, which the tests above check, is the reference. */
static void integer_poolings(void **state) {
    for (int trial = 0; trial < (test_on_cpu() ? 90 : 1); trial++) {
        window_case c = random_case(true);
        fy_dtype dtype = (fy_dtype)(FY_BOOL + (trial + 5) % (FY_U64 - FY_BOOL + 1));
        fy_conv_options steps = conv_options(&c, NULL);
        fy_pool_options options = {sizeof options, steps.stride, steps.padding, steps.dilation,
                                   trial % 2 == 1};
        fy_dims window =
            c.axes == 1 ? FY_DIMS(c.columns.taps) : FY_DIMS(c.rows.taps, c.columns.taps);
        fy_tensor *x = tensor_random(dtype, input_shape(&c), type_is_signed(dtype) ? -99 : 0,
                                     dtype == FY_BOOL ? 2 : 9);
        fy_tensor *reals = tensor_of(FY_F32, fy_shape(x), values_of(x));
        fy_tensor *maxima = (c.axes == 1 ? fy_max_pool1d : fy_max_pool2d)(reals, window, &options);
        assert_same_bits((c.axes == 1 ? fy_max_pool1d : fy_max_pool2d)(x, window, &options),
                         dtype == FY_BOOL ? fy_greater(maxima, fy_int(0))
                                          : fy_astype(maxima, dtype));
        fy_tensor *means = (c.axes == 1 ? fy_avg_pool1d : fy_avg_pool2d)(x, window, &options);
        assert_type(means, FY_F32);
        assert_close(
            means, (size_t)fy_size(maxima),
            values_of((c.axes == 1 ? fy_avg_pool1d : fy_avg_pool2d)(reals, window, &options)), 1e-6,
            1e-5);
    }
    const int64_t huge[] = {INT64_MAX - 1, INT64_MAX - 2, INT64_MIN, INT64_MIN + 1};
    fy_tensor *line = fy_from_host(test_device(), FY_I64, FY_DIMS(1, 4), huge);
    const int64_t *greatest = bytes_of(fy_max_pool1d(line, FY_DIMS(2), NULL));
    assert_true(greatest[0] == huge[0] && greatest[1] == huge[3]);
}

static void large_poolings(void **state) {
    test_needs_speed();
    const window_case cases[] = {
        {2, 1, 2, 1, 1, {41, 20, 9, 4, 1}, {45, 17, 8, 8, 1}, .ceil_mode = true},
        {1, 2, 1, 1, 1, ONE_ROW, {5000, 450, 77, 200, 2}, .exclude_padding = true},
        {2, 1, 2, 1, 1, {40, 3, 2, 1, 1}, {1500, 3, 2, 1, 1}, .exclude_padding = true},
        {2, 70, 9, 1, 1, {4, 2, 2, 0, 1}, {4, 2, 2, 0, 1}},
        {2, 2, 3, 1, 1, {7, 7, 7, 0, 1}, {9, 9, 1, 0, 1}},
        {1, 2, 3, 1, 1, ONE_ROW, {300, 300, 300, 0, 1}}};
    for (int i = 0; i < (int)COUNT_OF(cases) - (test_exhaustive() ? 0 : 2); i++)
        for (int type = 0; type < (test_on_cpu() ? 4 : 1); type++)
            check_poolings(&cases[i], tensor_random(type_for(type), input_shape(&cases[i]), -4, 1));
}

static void views_give_the_bits_of_copies(void **state) {
    window_case c = {2, 2, 2, 3, 5, {6, 3, 1, 1, 1}, {19, 2, 1, 1, 2}};
    fy_tensor *x = tensor_random(FY_F32, input_shape(&c), -1, 1);
    fy_tensor *weights = tensor_random(FY_F32, weights_shape(&c), -1, 1);
    fy_tensor *bias = tensor_random(FY_F32, FY_DIMS(10), -1, 1);
    fy_tensor *expected = run_convolution(&c, x, weights, bias);
    fy_tensor *filters = test_exhaustive() ? scattered(weights) : weights;
    assert_same_bits(run_convolution(&c, scattered(x), filters, scattered(bias)), expected);
    assert_same_bits(fy_max_pool2d(scattered(x), FY_DIMS(2), NULL),
                     fy_max_pool2d(x, FY_DIMS(2), NULL));
    if (!test_exhaustive())
        return;
    fy_tensor *first = fy_view(x, "0");
    assert_same_bits(run_convolution(&c, first, weights, bias), fy_view(expected, "0"));
    fy_tensor *repeated = fy_broadcast_to(first, fy_shape(x));
    assert_same_bits(fy_view(run_convolution(&c, repeated, weights, bias), "1"),
                     fy_view(expected, "0"));
}

static void a_nan_reaches_only_its_own_windows(void **state) {
    window_case c = {2, 2, 1, 2, 5, {7, 3, 1, 1, 1}, {9, 3, 1, 1, 1}};
    double *values = test_random_reals((size_t)dims_product(input_shape(&c)), -1, 1);
    values[8] = NAN;
    values[153] = INFINITY;
    fy_tensor *x = tensor_of(FY_F32, input_shape(&c), values);
    fy_tensor *weights = tensor_random(FY_F32, weights_shape(&c), -1, 1);
    check_convolution(&c, run_convolution(&c, x, weights, NULL), x, weights, NULL);
}

static uint64_t workspace_of(const window_case *c, const fy_tensor *x, const fy_tensor *weights,
                             fy_tensor **result) {
    assert_ok(fy_memory_reset_peaks(test_device()));
    *result = run_convolution(c, x, weights, NULL);
    assert_made(*result);
    assert_ok(fy_synchronize(test_device()));
    fy_memory_stats stats = test_memory_stats(test_device());
    return stats.peak_used - stats.used;
}

static void low_memory_bounds_the_workspace(void **state) {
    test_needs_speed();
    /* A copy of the first's windows would take 25 MB, and a copy of the second's weights 17 MB. */
    const window_case cases[] = {
        {2, 1, 1, 4, 16, {180, 7, 1, 3, 1}, {180, 7, 1, 3, 1}, .low_memory = true},
        {2, 1, 1, 700, 680, {3, 3, 1, 0, 1}, {3, 3, 1, 0, 1}, .low_memory = true}};
    fy_tensor *result;
    fy_tensor *x = tensor_random(FY_F32, input_shape(&cases[0]), -1, 1);
    fy_tensor *weights = tensor_random(FY_F32, weights_shape(&cases[0]), -1, 1);
    assert_at_most(workspace_of(&cases[0], x, weights, &result), FY_CONV_LOW_MEMORY_BYTES);

    x = tensor_random(FY_F32, input_shape(&cases[1]), -1, 1);
    weights = fy_flip(tensor_random(FY_F32, weights_shape(&cases[1]), -1, 1), FY_DIMS(2));
    assert_at_most(workspace_of(&cases[1], x, weights, &result), FY_CONV_LOW_MEMORY_BYTES);
    if (!test_exhaustive())
        return;
    check_convolution(&cases[1], result, x, weights, NULL);
    window_case unbounded = cases[1];
    unbounded.low_memory = false;
    assert_true(workspace_of(&unbounded, x, weights, &result) > FY_CONV_LOW_MEMORY_BYTES);
}

static void a_gpu_convolves_in_one_launch_with_no_workspace(void **state) {
    if (!test_device()->capabilities.gpu_shaped)
        SKIP("the counts of the GPU shape");
    test_needs_speed();
    const window_case c = {2, 2, 2, 8, 24, {12, 3, 1, 1, 1}, {12, 3, 1, 1, 1}};
    fy_tensor *x = tensor_random(FY_F32, input_shape(&c), -1, 1);
    fy_tensor *weights = tensor_random(FY_F32, weights_shape(&c), -1, 1);
    fy_tensor *result;
    fy_counters before = test_counters(test_device());
    assert_int_equal(workspace_of(&c, x, weights, &result), 0);
    assert_int_equal(test_counters_since(test_device(), before).launches, 1);
    check_convolution(&c, result, x, weights, NULL);
}

static void threads_change_no_bit(void **state) {
    if (!test_on_cpu())
        return;
    window_case c = {2, 1, 1, 30, 70, {13, 3, 1, 1, 1}, {13, 3, 1, 1, 1}};
    fy_tensor *x = tensor_random(FY_F32, input_shape(&c), -1, 1);
    fy_tensor *weights = tensor_random(FY_F32, weights_shape(&c), -1, 1);
    const char *digest = test_text(
        "digest %llx", (unsigned long long)digest_of(run_convolution(&c, x, weights, NULL)));
    if (test_is_child()) {
        puts(digest);
        return;
    }
    assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=1")).output, digest);
    assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=7")).output, digest);
}

static fy_tensor *blank(fy_dims shape) {
    return fy_empty(test_device(), FY_F32, shape);
}

static void empty_tensors_and_mixed_types(void **state) {
    assert_shape(fy_max_pool2d(blank(FY_DIMS(0, 2, 4, 4)), FY_DIMS(2), NULL), FY_DIMS(0, 2, 2, 2));
    assert_shape(fy_avg_pool1d(blank(FY_DIMS(0, 4)), FY_DIMS(4), NULL), FY_DIMS(0, 1));
    assert_shape(fy_conv1d(blank(FY_DIMS(0, 2, 4)), blank(FY_DIMS(3, 2, 2)), NULL),
                 FY_DIMS(0, 3, 3));
    assert_shape(fy_conv1d(blank(FY_DIMS(1, 2, 4)), blank(FY_DIMS(0, 2, 2)), NULL),
                 FY_DIMS(1, 0, 3));
    if (!test_exhaustive())
        return;
    fy_tensor *nothing = blank(FY_DIMS(0, 3));
    assert_values(fy_conv1d(nothing, blank(FY_DIMS(2, 0, 2)), NULL), 0, 0, 0, 0);
    assert_values(fy_conv1d(nothing, blank(FY_DIMS(2, 0, 2)),
                            OPTIONS(.bias = fy_given(VECTOR(FY_F32, 7, 8)))),
                  7, 7, 8, 8);
    fy_tensor *bytes = TENSOR(FY_U8, FY_DIMS(1, 3), 200, 100, 50);
    fy_tensor *sums = fy_conv1d(bytes, TENSOR(FY_U8, FY_DIMS(1, 1, 2), 2, 1), NULL);
    assert_type(sums, FY_F32);
    assert_values(sums, 500, 250);
    fy_tensor *halves = TENSOR(FY_F16, FY_DIMS(1, 1, 2), 0.5, 1);
    assert_type(fy_conv1d(bytes, halves, NULL), FY_F16);
    sums = fy_conv1d(bytes, halves, OPTIONS(.bias = fy_given(VECTOR(FY_F32, 0.0625))));
    assert_type(sums, FY_F32);
    assert_values(sums, 200.0625, 100.0625);
}

static void convolutions_refuse_bad_input(void **state) {
    fy_tensor *x = blank(FY_DIMS(2, 4, 5, 6));
    fy_tensor *w = blank(FY_DIMS(6, 4, 3, 3));
    assert_fails(fy_conv1d(x, w, NULL), FY_ERR_SHAPE, "conv1d", "(2, 4, 5, 6)", "length");
    assert_fails(fy_conv2d(fy_float(1), w, NULL), FY_ERR_SHAPE, "conv2d", "()");
    assert_fails(fy_conv2d(x, blank(FY_DIMS(6, 4, 3)), NULL), FY_ERR_SHAPE, "weights", "(6, 4, 3)");
    assert_fails(fy_conv2d(blank(FY_DIMS(4, 0, 6)), w, NULL), FY_ERR_SHAPE, "axis 1", "empty");
    assert_fails(fy_conv2d(x, blank(FY_DIMS(6, 4, 0, 3)), NULL), FY_ERR_ARGUMENT, "size (0, 3)");
    assert_fails(fy_conv2d(x, w, OPTIONS(.groups = 2)), FY_ERR_SHAPE, "take 4", "has 2");
    assert_fails(fy_conv2d(x, w, OPTIONS(.groups = 4)), FY_ERR_SHAPE, "4 groups", "6 output");
    assert_fails(fy_conv2d(x, w, OPTIONS(.groups = -1)), FY_ERR_ARGUMENT, "groups is -1");
    assert_fails(fy_conv2d(x, w, OPTIONS(.bias = fy_given(blank(FY_DIMS(5))))), FY_ERR_SHAPE,
                 "bias", "(5");
    assert_fails(fy_conv2d(x, w, OPTIONS(.stride = FY_DIMS(1, 0))), FY_ERR_ARGUMENT,
                 "stride (1, 0)");
    assert_fails(fy_conv2d(x, w, OPTIONS(.stride = FY_DIMS(1, 1, 1))), FY_ERR_ARGUMENT, "or two");
    assert_fails(fy_conv2d(x, w, OPTIONS(.padding = FY_DIMS(-1))), FY_ERR_ARGUMENT, "padding (-1");
    assert_fails(fy_conv2d(x, w, OPTIONS(.dilation = FY_DIMS(INT64_MAX))), FY_ERR_ARGUMENT,
                 "dilation", "2147483647");
    assert_fails(fy_conv2d(x, w, OPTIONS(.dilation = FY_DIMS(3, 1))), FY_ERR_SHAPE, "spans 7",
                 "axis 2");
    assert_fails(fy_conv2d(x, w, OPTIONS(.padding = FY_DIMS(INT32_MAX))), FY_ERR_OVERFLOW,
                 "conv2d");
    assert_fails(fy_conv2d(x, w, OPTIONS(.stride = FY_DIMS(2), .same_padding = true)),
                 FY_ERR_ARGUMENT, "same padding", "stride");
    assert_fails(fy_conv2d(x, w, OPTIONS(.padding = FY_DIMS(2), .same_padding = true)),
                 FY_ERR_ARGUMENT, "same padding", "excludes");
    assert_fails(fy_conv2d(fy_empty(test_device(), FY_C64, fy_shape(x)), w, NULL), FY_ERR_TYPE,
                 "c64");
    assert_fails(fy_conv2d(x, fy_reshape(w, FY_DIMS(7)), NULL), FY_ERR_SHAPE, "reshape");
    if (test_second_device() != test_device())
        assert_fails(fy_conv2d(x, w,
                               OPTIONS(.bias = fy_given(
                                           fy_empty(test_second_device(), FY_F32, FY_DIMS(6))))),
                     FY_ERR_DEVICE, "conv2d");
}

static void poolings_refuse_bad_input(void **state) {
    fy_tensor *x = blank(FY_DIMS(2, 4, 5, 6));
    assert_fails(fy_max_pool1d(x, FY_DIMS(2), NULL), FY_ERR_SHAPE, "max_pool1d", "(2, 4, 5, 6)");
    assert_fails(fy_avg_pool2d(x, FY_NO_DIMS, NULL), FY_ERR_ARGUMENT, "avg_pool2d", "empty");
    assert_fails(fy_avg_pool2d(x, FY_DIMS(0), NULL), FY_ERR_ARGUMENT, "window (0");
    assert_fails(fy_max_pool2d(x, FY_DIMS(2, 7), NULL), FY_ERR_SHAPE, "spans 7", "axis 3");
    assert_fails(fy_max_pool2d(x, FY_DIMS(3), POOL(.padding = FY_DIMS(2))), FY_ERR_ARGUMENT,
                 "half");
    assert_fails(fy_avg_pool2d(fy_empty(test_device(), FY_C64, fy_shape(x)), FY_DIMS(2), NULL),
                 FY_ERR_TYPE, "c64");
    assert_fails(fy_max_pool2d(fy_reshape(x, FY_DIMS(7)), FY_DIMS(2), NULL), FY_ERR_SHAPE,
                 "reshape");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(known_answers),
                                       TEST(random_convolutions),
                                       TEST(large_convolutions),
                                       TEST(many_filters),
                                       TEST(random_products),
                                       TEST(a_product_takes_halves_and_far_windows),
                                       TEST(tiles_and_views_change_no_bit),
                                       TEST(random_poolings),
                                       TEST(integer_poolings),
                                       TEST(large_poolings),
                                       TEST(views_give_the_bits_of_copies),
                                       TEST(a_nan_reaches_only_its_own_windows),
                                       TEST(low_memory_bounds_the_workspace),
                                       TEST(a_gpu_convolves_in_one_launch_with_no_workspace),
                                       TEST(threads_change_no_bit),
                                       TEST(empty_tensors_and_mixed_types),
                                       TEST(convolutions_refuse_bad_input),
                                       TEST(poolings_refuse_bad_input)};
    return RUN_TESTS(tests);
}
