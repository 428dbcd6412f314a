/* The convolution of binary sparse tensors. */
#include "suite.h"

typedef struct axis {
    int64_t input;
    int64_t taps;
    int64_t stride;
    int64_t padding;
    int64_t dilation;
} axis;

typedef struct layer {
    int64_t steps; /* the input is (steps, 2, groups * inputs, rows, columns) */
    int64_t groups;
    int64_t inputs;
    int64_t outputs;
    axis rows;
    axis columns;
} layer;

static int64_t output_of(axis a) {
    return (a.input + 2 * a.padding - (a.taps - 1) * a.dilation - 1) / a.stride + 1;
}

/* One output element, from the images and the filter of its group. */
static double window_sum(const layer *l, const double *images, const double *filter, int64_t row,
                         int64_t column) {
    double sum = 0;
    for (int64_t tap = 0; tap < l->inputs * l->rows.taps * l->columns.taps; tap++) {
        int64_t channel = tap / l->columns.taps / l->rows.taps;
        int64_t down = tap / l->columns.taps % l->rows.taps;
        int64_t y = row * l->rows.stride + down * l->rows.dilation - l->rows.padding;
        int64_t x = column * l->columns.stride + tap % l->columns.taps * l->columns.dilation -
                    l->columns.padding;
        if (y >= 0 && y < l->rows.input && x >= 0 && x < l->columns.input)
            sum += images[(channel * l->rows.input + y) * l->columns.input + x] * filter[tap];
    }
    return sum;
}

static void check_layer(const layer *l, fy_dtype dtype, double chance, bool with_bias) {
    int64_t channels = l->groups * l->outputs;
    fy_dims input = FY_DIMS(l->steps, 2, l->groups * l->inputs, l->rows.input, l->columns.input);
    fy_dims filters = FY_DIMS(channels, l->inputs, l->rows.taps, l->columns.taps);
    fy_dims output = FY_DIMS(l->steps, 2, channels, output_of(l->rows), output_of(l->columns));
    test_context("%s with %s to %s", dims_text(input), dims_text(filters), dims_text(output));
    const double *ones = spikes(dims_product(input), chance);
    const double *weights = whole_numbers(dims_product(filters), 1, 4);
    const double *bias = whole_numbers(channels, with_bias, 9);
    fy_conv_options options = {sizeof options,
                               with_bias ? fy_given(tensor_of(dtype, FY_DIMS(channels), bias))
                                         : (fy_optional){0},
                               FY_DIMS(l->rows.stride, l->columns.stride),
                               FY_DIMS(l->rows.padding, l->columns.padding),
                               FY_DIMS(l->rows.dilation, l->columns.dilation),
                               l->groups};
    fy_tensor *y =
        fy_sparse_conv2d(sparse_of(input, ones), tensor_of(dtype, filters, weights), &options);
    assert_shape(y, output);
    assert_type(y, type_is_float(dtype) ? dtype : FY_F32);
    int64_t count = dims_product(output);
    double *expected = test_memory((size_t)(count + 1) * sizeof *expected);
    for (int64_t at = 0; at < count; at++) {
        int64_t plane = at / output.values[4] / output.values[3];
        const double *images =
            ones + plane / l->outputs * l->inputs * l->rows.input * l->columns.input;
        const double *filter = weights + plane % channels * (dims_product(filters) / channels);
        expected[at] = bias[plane % channels] + window_sum(l, images, filter,
                                                           at / output.values[4] % output.values[3],
                                                           at % output.values[4]);
    }
    assert_close(y, (size_t)count, expected, 0, 0);
}

static axis random_axis(int64_t most_spare) {
    axis a = {0, test_random_int(1, 5), test_random_int(1, 4), test_random_int(0, 4),
              test_random_int(0, 3) ? 1 : test_random_int(2, 4)};
    int64_t least = (a.taps - 1) * a.dilation + 1 - 2 * a.padding;
    a.input = (least > 1 ? least : 1) + test_random_int(0, most_spare);
    return a;
}

/* The filters keep their shape, so that a driver compiles one kernel to reorder them. */
static void strides_padding_and_dilation_agree(void **state) {
    for (int round = 0; round < 12; round++) {
        layer l = {1, 2, 3, 21, random_axis(3), random_axis(round % 3 ? 9 : 200)};
        l.rows.taps = l.columns.taps = 3;
        l.rows.input += 7;
        l.columns.input += 7;
        check_layer(&l, FY_F32, 0.04, round % 2);
    }
}

static void random_layers_agree(void **state) {
    needs_free_kernels();
    for (int round = 0; round < 150; round++) {
        fy_scope scope = fy_scope_begin();
        layer l = {1,
                   test_random_int(1, 4),
                   test_random_int(1, 5),
                   test_random_int(1, round % 4 == 1 ? 140 : 9),
                   random_axis(5),
                   random_axis(round % 4 == 0 ? 300 : 9)};
        check_layer(&l, FY_F32, round % 3 ? 0.05 : 0.7, round % 2);
        fy_scope_end(scope, NULL);
    }
}

static void weights_may_have_any_real_type(void **state) {
    needs_free_kernels();
    const layer l = {1, 2, 2, 35, {4, 2, 1, 1, 1}, {6, 3, 2, 1, 1}};
    const fy_dtype dtypes[] = {FY_F64, FY_F16, FY_BF16, FY_I8};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++)
        check_layer(&l, dtypes[i], 0.3, true);
}

static void nothing_to_add_leaves_the_bias(void **state) {
    needs_many_kernels();
    const axis a = {4, 3, 1, 1, 1};
    check_layer(&(layer){1, 2, 3, 5, a, a}, FY_F32, 0, true);
    check_layer(&(layer){1, 1, 0, 5, a, a}, FY_F32, 1, true);
    check_layer(&(layer){0, 1, 3, 5, a, a}, FY_F32, 1, true);
    check_layer(&(layer){1, 1, 3, 0, a, a}, FY_F32, 1, false);
}

static void one_axis_takes_same_padding_views_and_no_batch(void **state) {
    needs_many_kernels();
    fy_sparse *x = sparse_of(FY_DIMS(1, 5), (double[]){1, 0, 0, 1, 1});
    fy_tensor *weights = fy_flip(TENSOR(FY_F32, FY_DIMS(1, 1, 2), 10, 1), FY_DIMS(2));
    fy_tensor *y = fy_sparse_conv1d(
        x, weights, &(fy_conv_options){sizeof(fy_conv_options), .same_padding = true});
    assert_shape(y, FY_DIMS(1, 5));
    assert_values(y, 1, 0, 10, 11, 1);
}

/* The dense input would take two terabytes. */
static void the_cost_does_not_follow_the_dense_size(void **state) {
    needs_free_kernels();
    const double positions[] = {0x1p40 + 0x1p30 + 1, 0, 5, 0x1p30};
    fy_sparse *x = fy_sparse_from_positions(tensor_on(test_cpu(), FY_I64, FY_DIMS(4), positions),
                                            FY_DIMS(2, INT64_C(1) << 40));
    fy_conv_options options = {sizeof options, .stride = FY_DIMS(1 << 30)};
    fy_tensor *y = fy_sparse_conv1d(x, TENSOR(FY_F32, FY_DIMS(1, 2, 2), 1, 2, 4, 8), &options);
    assert_shape(y, FY_DIMS(1, 1024));
    assert_close(y, 1024, ((double[1024]){1, 9}), 0, 0);
}

static void bad_operands_are_refused(void **state) {
    fy_sparse *x = sparse_of(FY_DIMS(2, 3, 1, 2, 2), spikes(24, 0.5));
    fy_tensor *w = fy_ones(test_device(), FY_F32, FY_DIMS(4, 2, 1, 1));
    assert_fails(fy_sparse_conv2d(x, w, NULL), FY_ERR_SHAPE, "(4, 2, 1, 1)", "(2, 3, 1, 2, 2)");
    assert_fails(fy_sparse_conv2d(fy_sparse_reshape(x, FY_DIMS(24)), w, NULL), FY_ERR_SHAPE,
                 "(24,)");
    w = fy_ones(test_device(), FY_F32, FY_DIMS(4, 1, 1, 1));
    assert_fails(fy_sparse_conv2d(x, fy_astype(w, FY_C64), NULL), FY_ERR_TYPE, "c64");
    fy_conv_options options = {sizeof options, .stride = FY_DIMS(0)};
    assert_fails(fy_sparse_conv2d(x, w, &options), FY_ERR_ARGUMENT, "stride");
}

int run_convolution_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(strides_padding_and_dilation_agree),
        TEST(random_layers_agree),
        TEST(weights_may_have_any_real_type),
        TEST(nothing_to_add_leaves_the_bias),
        TEST(one_axis_takes_same_padding_views_and_no_batch),
        TEST(the_cost_does_not_follow_the_dense_size),
        TEST(bad_operands_are_refused),
    };
    return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL);
}
