#include "model.h"

#include <inttypes.h>

static int64_t span_of(window_axis axis) {
    return (axis.taps - 1) * axis.dilation + 1;
}

window_axis random_axis(int64_t longest, int64_t most_taps, bool is_pooling) {
    for (;;) {
        window_axis axis = {.input = test_random_int(1, longest + 1)};
        axis.taps = test_random_int(1, most_taps + 1);
        axis.stride = test_random_int(0, 2) ? 1 : test_random_int(2, 5);
        axis.padding = test_random_int(0, is_pooling ? axis.taps / 2 + 1 : 5);
        axis.dilation = test_random_int(0, 2) ? 1 : test_random_int(2, 7);
        if (span_of(axis) <= axis.input + 2 * axis.padding)
            return axis;
    }
}

static const char *axis_text(window_axis a) {
    return dims_text(FY_DIMS(a.input, a.taps, a.stride, a.padding, a.dilation));
}

void name_case(const window_case *c, fy_dtype dtype) {
    test_context("%s, %d-D, channels %s, rows %s, columns %s, flags %d%d%d%d%d",
                 fy_dtype_name(dtype), c->axes,
                 dims_text(FY_DIMS(c->batch, c->groups, c->inputs, c->outputs)), axis_text(c->rows),
                 axis_text(c->columns), c->has_bias, c->same_padding, c->low_memory, c->ceil_mode,
                 c->exclude_padding);
}

static fy_dims list_of(const window_case *c, int64_t rows, int64_t columns) {
    return c->axes == 1 ? FY_DIMS(columns) : FY_DIMS(rows, columns);
}

static fy_dims shape_of(const window_case *c, int64_t outer, int64_t channels, int64_t rows,
                        int64_t columns) {
    return c->axes == 1 ? FY_DIMS(outer, channels, columns)
                        : FY_DIMS(outer, channels, rows, columns);
}

fy_dims input_shape(const window_case *c) {
    return shape_of(c, c->batch, c->groups * c->inputs, c->rows.input, c->columns.input);
}

fy_dims weights_shape(const window_case *c) {
    return shape_of(c, c->groups * c->outputs, c->inputs, c->rows.taps, c->columns.taps);
}

fy_conv_options conv_options(const window_case *c, const fy_tensor *bias) {
    return (fy_conv_options){.size = sizeof(fy_conv_options),
                             .bias = bias ? fy_given(bias) : (fy_optional){0},
                             .stride = list_of(c, c->rows.stride, c->columns.stride),
                             .padding = list_of(c, c->rows.padding, c->columns.padding),
                             .dilation = list_of(c, c->rows.dilation, c->columns.dilation),
                             .groups = c->groups,
                             .same_padding = c->same_padding,
                             .low_memory = c->low_memory};
}

fy_tensor *run_convolution(const window_case *c, const fy_tensor *x, const fy_tensor *weights,
                           const fy_tensor *bias) {
    fy_conv_options options = conv_options(c, bias);
    return (c->axes == 1 ? fy_conv1d : fy_conv2d)(x, weights, &options);
}

/* Slides the window until it no longer fits. In ceil mode one more follows if some of the padded
 * input is left, and it begins before the input's end. */
static int64_t count_windows(const window_case *c, window_axis axis) {
    if (c->same_padding)
        return axis.input;
    int64_t count = 0;
    int64_t end = axis.input + axis.padding;
    int64_t start = -axis.padding;
    for (; start + span_of(axis) <= end; start += axis.stride)
        count++;
    return count +
           (c->ceil_mode && start - axis.stride + span_of(axis) < end && start < axis.input);
}

static int64_t place_of(const window_case *c, window_axis axis, int64_t output, int64_t tap) {
    int64_t before = c->same_padding ? (span_of(axis) - 1) / 2 : axis.padding;
    return output * axis.stride - before + tap * axis.dilation;
}

typedef struct totals {
    double sum;
    double magnitude;
    double greatest;
    double inputs; /* taps on the input */
    double padded; /* taps on the input or its padding */
} totals;

/* Adds one channel of one window. Without a filter, every weight is 1. */
static void add_window(const window_case *c, const double *image, const double *filter, int64_t row,
                       int64_t column, totals *t) {
    for (int64_t i = 0; i < c->rows.taps; i++) {
        int64_t y = place_of(c, c->rows, row, i);
        for (int64_t j = 0; j < c->columns.taps; j++) {
            int64_t x = place_of(c, c->columns, column, j);
            t->padded +=
                y < c->rows.input + c->rows.padding && x < c->columns.input + c->columns.padding;
            if (y < 0 || y >= c->rows.input || x < 0 || x >= c->columns.input)
                continue;
            double value = image[y * c->columns.input + x];
            double term = filter ? value * filter[i * c->columns.taps + j] : value;
            t->sum += term;
            t->magnitude += fabs(term);
            t->greatest = isnan(value) || value > t->greatest ? value : t->greatest;
            t->inputs++;
        }
    }
}

/* The sum is made in f32 or f64, where errors grow as a random walk, and then rounded once. */
static void check_element(double got, totals t, double divisor, fy_dtype dtype, int64_t index) {
    double expected = t.sum / divisor;
    double summing = type_epsilon(dtype == FY_F64 ? FY_F64 : FY_F32) * (2 + sqrt(t.inputs));
    double allowed = summing * t.magnitude / divisor +
                     type_epsilon(dtype) / 2 * fmax(fabs(expected), type_tiny(dtype));
    bool agrees = isfinite(expected) ? fabs(got - expected) <= allowed
                                     : got == expected || (isnan(got) && isnan(expected));
    if (!agrees)
        FAIL("element %" PRId64 " is %.17g, not %.17g", index, got, expected);
}

void check_convolution(const window_case *c, const fy_tensor *result, const fy_tensor *x,
                       const fy_tensor *weights, const fy_tensor *bias) {
    int64_t rows = count_windows(c, c->rows);
    int64_t columns = count_windows(c, c->columns);
    int64_t filters = c->groups * c->outputs;
    assert_made(result);
    assert_shape(result, shape_of(c, c->batch, filters, rows, columns));
    assert_type(result, fy_dtype_of(x));
    const double *got = values_of(result);
    const double *images = values_of(x);
    const double *taps = values_of(weights);
    const double *offsets = bias ? values_of(bias) : test_memory((size_t)filters * sizeof(double));
    for (int64_t i = 0; i < fy_size(result); i++) {
        int64_t filter = i / columns / rows % filters;
        int64_t group = i / columns / rows / c->outputs; /* counted through the batch */
        totals t = {.sum = offsets[filter], .magnitude = fabs(offsets[filter])};
        for (int64_t k = 0; k < c->inputs; k++)
            add_window(c, images + (group * c->inputs + k) * c->rows.input * c->columns.input,
                       taps + (filter * c->inputs + k) * c->rows.taps * c->columns.taps,
                       i / columns % rows, i % columns, &t);
        check_element(got[i], t, 1, fy_dtype_of(x), i);
    }
}

void check_poolings(const window_case *c, const fy_tensor *x) {
    name_case(c, fy_dtype_of(x));
    fy_conv_options steps = conv_options(c, NULL);
    fy_pool_options options = {sizeof options, steps.stride, steps.padding,
                               steps.dilation, c->ceil_mode, c->exclude_padding};
    fy_dims window = list_of(c, c->rows.taps, c->columns.taps);
    fy_tensor *maxima = (c->axes == 1 ? fy_max_pool1d : fy_max_pool2d)(x, window, &options);
    fy_tensor *means = (c->axes == 1 ? fy_avg_pool1d : fy_avg_pool2d)(x, window, &options);
    int64_t rows = count_windows(c, c->rows);
    int64_t columns = count_windows(c, c->columns);
    assert_made(maxima);
    assert_made(means);
    assert_shape(maxima, shape_of(c, c->batch, c->groups, rows, columns));
    assert_shape(means, fy_shape(maxima));
    assert_type(maxima, fy_dtype_of(x));
    assert_type(means, fy_dtype_of(x));
    const double *images = values_of(x);
    const double *got = values_of(means);
    size_t size = (size_t)fy_size(means);
    double *greatest = test_memory(size * sizeof *greatest);
    for (int64_t i = 0; i < fy_size(means); i++) {
        totals t = {.greatest = -INFINITY};
        add_window(c, images + i / columns / rows * c->rows.input * c->columns.input, NULL,
                   i / columns % rows, i % columns, &t);
        greatest[i] = t.greatest;
        check_element(got[i], t, c->exclude_padding ? t.inputs : t.padded, fy_dtype_of(x), i);
    }
    assert_close(maxima, size, greatest, 0, 0);
}

void try_convolution(const window_case *c, fy_dtype dtype) {
    name_case(c, dtype);
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = tensor_random(dtype, input_shape(c), -1, 1);
    fy_tensor *weights = tensor_random(dtype, weights_shape(c), -1, 1);
    fy_tensor *bias =
        c->has_bias ? tensor_random(dtype, FY_DIMS(c->groups * c->outputs), -1, 1) : NULL;
    check_convolution(c, run_convolution(c, x, weights, bias), x, weights, bias);
    fy_scope_end(scope, NULL);
}

fy_tensor *scattered(const fy_tensor *x) {
    fy_dims reversed = fy_shape(x);
    fy_dims order = reversed;
    for (int i = 0; i < fy_ndim(x); i++) {
        order.values[i] = fy_ndim(x) - 1 - i;
        reversed.values[i] = fy_dim(x, (int)order.values[i]);
    }
    const double *values = values_of(x);
    size_t size = (size_t)fy_size(x);
    double *spread = test_memory(2 * size * sizeof *spread);
    for (size_t i = 0; i < size; i++) {
        size_t place = 0;
        size_t rest = i;
        for (int axis = 0; axis < fy_ndim(x); axis++) {
            place = place * (size_t)reversed.values[axis] + rest % (size_t)reversed.values[axis];
            rest /= (size_t)reversed.values[axis];
        }
        spread[2 * (size - 1 - place)] = values[i];
        spread[2 * (size - 1 - place) + 1] = NAN;
    }
    fy_dims pairs = reversed;
    pairs.values[pairs.count++] = 2;
    fy_tensor *firsts = fy_view(tensor_of(fy_dtype_of(x), pairs, spread), "..., 0");
    return fy_permute_dims(fy_flip(firsts, FY_ALL_AXES), order);
}
