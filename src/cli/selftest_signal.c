/* The self-test's convolution of any rank, and its recursive filters. */
#include "cli/selftest.h"

/* The sizes are the rows and columns of the signal, and then of the taps. */
fy_tensor *fyi_check_convolve(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    const fy_convolve_options options = {sizeof options, .method = FY_CONVOLVE_DIRECT};
    return fy_convolve(fyi_check_sample(device, dtype, FY_DIMS(sizes[0], sizes[1]), -1, 1, 1),
                       fyi_check_sample(device, dtype, FY_DIMS(sizes[2], sizes[3]), -1, 1, 2),
                       &options);
}

/* The sizes are the samples, the lines and the coefficients. */
fy_tensor *fyi_check_lfilter(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *b = fyi_check_sample(device, dtype, FY_DIMS(sizes[2]), -1, 1, 1);
    fy_tensor *x = fyi_check_sample(device, dtype, FY_DIMS(sizes[0], sizes[1]), -1, 1, 2);
    fy_tensor *a = fy_to_as(
        fy_from_host(fy_device_get("cpu"), FY_F32, FY_DIMS(2), (float[]){1, 0.5f}), device, dtype);
    fy_tensor *y;
    fy_lfilter(b, a, x, 0, &y, NULL, NULL);
    return y;
}
