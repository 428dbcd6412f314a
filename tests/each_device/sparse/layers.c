/* The layers that give binary sparse tensors, against the dense operations on "cpu". */
#include "suite.h"

#define SPIKING FERRY_BUILD_DIR "/examples/spiking"

static void check_ones(const fy_sparse *result, const fy_tensor *expected) {
    assert_made(result);
    assert_dims(fy_sparse_shape(result), fy_shape(expected));
    assert_same_bits(fy_sparse_positions(result), fy_flatnonzero(expected));
}

static fy_dims two_below(int64_t low, int64_t high) {
    int64_t first = test_random_int(low, high);
    return FY_DIMS(first, test_random_int(low, high));
}

static void check_random_convolution(int trial) {
    int64_t groups = test_random_int(1, 3);
    int64_t inputs = test_random_int(1, 4);
    int64_t outputs = groups * (trial % 7 == 6 ? 70 : test_random_int(1, 5));
    int64_t width = test_random_int(9, 300);
    fy_dims shape = FY_DIMS(2, groups * inputs, test_random_int(7, 20), width);
    fy_dims taps = two_below(1, 5);
    fy_dims filters = FY_DIMS(outputs, inputs, taps.values[0], taps.values[1]);
    const double *ones = spikes(dims_product(shape), (double[]){0.001, 0.3, 0.003, 0}[trial % 4]);
    fy_dtype dtype = test_on_cpu() ? (fy_dtype[]){FY_F32, FY_F64, FY_F16}[trial % 3] : FY_F32;
    fy_tensor *w =
        tensor_on(test_cpu(), dtype, filters, whole_numbers(dims_product(filters), 1, 3));
    fy_tensor *bias = tensor_on(test_cpu(), dtype, FY_DIMS(outputs), spikes(outputs, 0.5));
    fy_tensor *each = tensor_on(test_cpu(), FY_F32, FY_DIMS(outputs),
                                test_random_reals((size_t)outputs, trial % 5 == 4 ? -1 : 1, 3));
    fy_conv_options options = {sizeof options, fy_given(bias), .groups = groups};
    options.stride = two_below(1, 4);
    options.padding = two_below(0, 4);
    options.dilation = two_below(1, 3);
    test_context("trial %d", trial);
    fy_tensor *sums = fy_conv2d(tensor_on(test_cpu(), dtype, shape, ones), w, &options);
    options.bias = fy_given(fy_to(bias, test_device()));
    bool is_scalar = trial % 8 >= 4;
    check_ones(fy_sparse_conv2d_above(sparse_of(shape, ones), fy_to(w, test_device()),
                                      is_scalar ? fy_int(1) : fy_to(each, test_device()), &options),
               fy_greater(sums, is_scalar ? fy_int(1) : fy_view(each, ":, None, None")));
}

static void a_thresholded_convolution_is_the_dense_one(void **state) {
    needs_many_kernels();
    for (int trial = 0; trial < (test_on_cpu() ? 60 : 3); trial++)
        check_random_convolution(trial);
}

static void pooling_is_the_dense_one(void **state) {
    needs_many_kernels();
    for (int trial = 0; trial < (test_on_cpu() ? 100 : 2); trial++) {
        fy_dims shape = FY_DIMS(3, 2, trial % 9 == 8 ? 1 : 12, test_random_int(10, 30));
        fy_dims window = shape.values[2] == 1 ? FY_DIMS(2, 3) : two_below(2, 5);
        const double *ones = spikes(dims_product(shape), trial % 10 == 9 ? 0 : 0.05);
        fy_pool_options options = {sizeof options, .ceil_mode = trial % 2};
        options.stride = two_below(1, 5);
        options.padding = two_below(shape.values[2] == 1, 2);
        options.dilation = two_below(1, 3);
        test_context("trial %d", trial);
        fy_tensor *dense = tensor_on(test_cpu(), FY_F32, shape, ones);
        check_ones(fy_sparse_max_pool2d(sparse_of(shape, ones), window, &options),
                   fy_greater(fy_max_pool2d(dense, window, &options), fy_int(0)));
    }
}

static void layers_chain_along_one_axis_with_any_before_the_channels(void **state) {
    needs_many_kernels();
    fy_sparse *x = fy_sparse_from_positions(VECTOR(FY_I32, 0, 1, 5, 14, 15), FY_DIMS(2, 1, 1, 8));
    fy_sparse *pairs =
        fy_sparse_conv1d_above(x, TENSOR(FY_F32, FY_DIMS(1, 1, 2), 1, 1), fy_float(1.5), NULL);
    assert_values(fy_sparse_positions(pairs), 0, 13);
    fy_sparse *pooled = fy_sparse_max_pool1d(pairs, FY_DIMS(3), NULL);
    assert_dims(fy_sparse_shape(pooled), FY_DIMS(2, 1, 1, 2));
    assert_values(fy_sparse_positions(pooled), 0);
    fy_sparse *none =
        fy_sparse_from_dense(fy_zeros(test_device(), FY_U8, FY_DIMS(0, 1, 8)), fy_int(0));
    none = fy_sparse_conv1d_above(none, TENSOR(FY_F32, FY_DIMS(1, 1, 1), 1), fy_int(-1), NULL);
    assert_dims(fy_sparse_shape(fy_sparse_max_pool1d(none, FY_DIMS(2), NULL)), FY_DIMS(0, 1, 4));
}

/* The dense sums would take 320 GB. */
static void a_huge_image_costs_only_its_ones(void **state) {
    needs_many_kernels();
    const int64_t side = 100000;
    fy_sparse *x = fy_sparse_from_positions(VECTOR(FY_I32, 7, 8, 2e9), FY_DIMS(1, side, side));
    fy_tensor *w = fy_ones(test_device(), FY_F32, FY_DIMS(8, 1, 1, 2));
    fy_sparse *y =
        fy_sparse_max_pool2d(fy_sparse_conv2d_above(x, w, fy_int(1), NULL), FY_DIMS(2), NULL);
    assert_int_equal(fy_sparse_count(y), 8);
    assert_values(fy_view(fy_sparse_positions(y), "::7"), 3, 7 * 50000.0 * 49999 + 3);
}

static void bad_layers_are_refused(void **state) {
    fy_sparse *x =
        fy_sparse_from_dense(fy_ones(test_cpu(), FY_U8, FY_DIMS(2, 1, 1, 4, 4)), fy_int(0));
    fy_tensor *w = fy_ones(test_cpu(), FY_F32, FY_DIMS(2, 1, 3, 3));
    assert_fails(fy_sparse_conv2d_above(x, w, w, NULL), FY_ERR_SHAPE, "threshold", "2 output");
    assert_fails(fy_sparse_conv2d_above(x, w, NULL, NULL), FY_ERR_ARGUMENT, "conv2d_above");
    assert_fails(fy_sparse_conv2d_above(x, w, fy_complex(0, 1), NULL), FY_ERR_TYPE, "complex");
    assert_fails(fy_sparse_max_pool2d(x, FY_DIMS(5), NULL), FY_ERR_SHAPE, "one batch");
    assert_fails(fy_sparse_max_pool1d(NULL, FY_DIMS(2), NULL), FY_ERR_ARGUMENT, "max_pool1d");
}

static long spikes_of(const test_process *process, const char *layer) {
    assert_contains(process->output, layer);
    return strtol(strstr(process->output, layer) + strlen(layer), NULL, 10);
}

static void the_example_draws_the_same_picture_on_every_device(void **state) {
    needs_many_kernels();
    if (!test_has_program(SPIKING))
        SKIP("the examples, which were not built");
    const char *paths[] = {test_path("here.png"), test_path("cpu.png")};
    test_process process = test_run(WORDS(SPIKING, fy_device_name(test_device()), paths[0]), NULL);
    assert_int_equal(process.status, 0);
    assert_in_range(spikes_of(&process, "events"), 1500, 6 * 700);
    assert_in_range(spikes_of(&process, "edges"), 500, 2 * spikes_of(&process, "neighbours"));
    assert_in_range(spikes_of(&process, "pooled"), spikes_of(&process, "edges") / 16,
                    spikes_of(&process, "edges") - 1);
    assert_int_equal(test_run(WORDS(SPIKING, "cpu", paths[1]), NULL).status, 0);
    size_t sizes[2];
    const char *pictures[] = {test_read_file(paths[0], &sizes[0]),
                              test_read_file(paths[1], &sizes[1])};
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(pictures[0], pictures[1], sizes[0]);
    assert_memory_equal(pictures[0] + 12, "IHDR\0\0\x04\x8c\0\0\x03\x08", 12); /* 1164 by 776 */
    process = test_run(WORDS(SPIKING, "cpu:9", paths[0]), NULL);
    assert_int_equal(process.status, 1);
    assert_contains(process.errors, "cpu:9");
}

int run_layer_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_thresholded_convolution_is_the_dense_one),
        TEST(pooling_is_the_dense_one),
        TEST(layers_chain_along_one_axis_with_any_before_the_channels),
        TEST(a_huge_image_costs_only_its_ones),
        TEST(bad_layers_are_refused),
        TEST(the_example_draws_the_same_picture_on_every_device),
    };
    return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL);
}
