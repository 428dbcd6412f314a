/* The self-test's convolution, pooling and linear filters, some beside the same result from other
 * operations. */
#include "cli/selftest.h"

enum {
    BATCH = 2,
    CHANNELS = 5,
    FILTERS = 19,
    HEIGHT = 15,
    WIDTH = 39,
    TAPS = 3
};

static fy_tensor *waves(fy_dtype dtype, int64_t outer, int64_t height, int64_t width) {
    int64_t count = outer * CHANNELS * height * width;
    fy_tensor *angles = fy_arange_int(fy_device_get("cpu"), FY_F64, 0, count, 1);
    fy_tensor *values = fy_astype(fy_sin(fy_square(angles)), dtype);
    return fy_reshape(values, FY_DIMS(outer, CHANNELS, height, width));
}

static fy_tensor *convolved(fy_device *device, fy_dtype dtype, bool low_memory) {
    fy_conv_options options = {sizeof options, .same_padding = true, .low_memory = low_memory};
    return fy_conv2d(fy_to(waves(dtype, BATCH, HEIGHT, WIDTH), device),
                     fy_to(waves(dtype, FILTERS, TAPS, TAPS), device), &options);
}

fy_tensor *fyi_check_conv(fy_device *device, fy_dtype dtype) {
    return convolved(device, dtype, false);
}

fy_tensor *fyi_check_conv_low_memory(fy_device *device, fy_dtype dtype) {
    return convolved(device, dtype, true);
}

/* Each tap adds a matrix product with the shifted images. */
fy_tensor *fyi_check_conv_answer(fy_device *cpu) {
    fy_dims border = FY_DIMS(0, 0, TAPS / 2, TAPS / 2);
    fy_tensor *x =
        fy_pad_constant(waves(FY_F32, BATCH, HEIGHT, WIDTH), border, border, fy_float(0));
    fy_tensor *weights = waves(FY_F32, FILTERS, TAPS, TAPS);
    fy_tensor *sum = fy_zeros(cpu, FY_F32, FY_DIMS(FILTERS, BATCH, HEIGHT, WIDTH));
    for (int i = 0; i < TAPS; i++) {
        for (int j = 0; j < TAPS; j++) {
            fy_tensor *shifted = fy_slice(fy_slice(x, 2, i, i + HEIGHT, 1), 3, j, j + WIDTH, 1);
            fy_tensor *tap = fy_select(fy_select(weights, 3, j), 2, i);
            sum = fy_add(sum, fy_tensordot(tap, shifted, FY_DIMS(1), FY_DIMS(1)));
        }
    }
    return fy_permute_dims(sum, FY_DIMS(1, 0, 2, 3));
}

fy_tensor *fyi_check_max_pool(fy_device *device, fy_dtype dtype) {
    return fy_max_pool2d(fy_to(waves(dtype, BATCH, HEIGHT, WIDTH), device), FY_DIMS(TAPS), NULL);
}

fy_tensor *fyi_check_max_pool_answer(fy_device *cpu) {
    fy_dims windows = FY_DIMS(BATCH, CHANNELS, HEIGHT / TAPS, TAPS, WIDTH / TAPS, TAPS);
    fy_tensor *x = fy_to(waves(FY_F32, BATCH, HEIGHT, WIDTH), cpu);
    return fy_max(fy_reshape(x, windows), FY_DIMS(3, 5), false);
}

/* The sizes are the channels, the filters, the side of the image and the groups. */
fy_tensor *fyi_check_sized_conv(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    const fy_conv_options options = {sizeof options, .groups = sizes[3], .same_padding = true};
    fy_dims filters = FY_DIMS(sizes[1], sizes[0] / sizes[3], TAPS, TAPS);
    return fy_conv2d(
        fyi_check_sample(device, dtype, FY_DIMS(1, sizes[0], sizes[2], sizes[2]), -1, 1, 1),
        fyi_check_sample(device, dtype, filters, -1, 1, 2), &options);
}

fy_tensor *fyi_check_mean_pool(fy_device *device, fy_dtype dtype) {
    return fy_avg_pool2d(fy_to(waves(dtype, BATCH, HEIGHT, WIDTH), device), FY_DIMS(TAPS), NULL);
}

/* The size is the number of spatial axes. On a GPU two take tiles, and three a pass each. */
fy_tensor *fyi_check_gaussian(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    const fy_gaussian_options options = {sizeof options, .channels_last = true, .dtype = FY_F32};
    fy_tensor *x = fyi_check_sample(device, dtype, FY_DIMS(3, 19, 45, 3), 0, 255, 1);
    return fy_gaussian_filter(x, (size_t)sizes[0], (const double[]){1, 0.5, 1.5}, &options);
}
