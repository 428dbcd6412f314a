/* The self-test's resizing and warping. */
#include "cli/selftest.h"

static fy_tensor *picture(fy_device *device, fy_dtype dtype) {
    return fyi_check_sample(device, dtype, FY_DIMS(2, 45, 131), 0, 8, 1);
}

/* The sizes are the method, and the result's height and width. */
fy_tensor *fyi_check_resize(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    const fy_resize_options options = {sizeof options, (fy_resize_method)sizes[0]};
    return fy_resize(picture(device, dtype), FY_DIMS(sizes[1], sizes[2]), &options);
}

/* The size is the order. */
fy_tensor *fyi_check_warp(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    const double matrix[] = {0.9, 0.1, -2.3, -0.1, 0.9, 7.1};
    return fy_warp_affine(picture(device, dtype), matrix, FY_DIMS(40, 150), (int)sizes[0], NULL);
}
