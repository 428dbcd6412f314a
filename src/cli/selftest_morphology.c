/* The self-test's order filters, components and distances. */
#include "cli/selftest.h"

/* The sizes are the side of the window, and the rank. */
fy_tensor *fyi_check_rank_filter(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_footprint box = {.shape = FY_DIMS(sizes[0], sizes[0])};
    return fy_rank_filter(fyi_check_sample(device, dtype, FY_DIMS(2, 45, 131), 0, 255, 1), box,
                          sizes[1], NULL);
}

static fy_tensor *speckles(fy_device *device, fy_dtype dtype) {
    return fyi_check_sample(device, dtype, FY_DIMS(301, 270), 0, 2.4, 1);
}

fy_tensor *fyi_check_components(fy_device *device, fy_dtype dtype) {
    fy_tensor *labels;
    return fy_label(speckles(device, dtype), 2, &labels, NULL, NULL) == FY_OK ? labels : NULL;
}

fy_tensor *fyi_check_distances(fy_device *device, fy_dtype dtype) {
    const fy_distance_options options = {sizeof options, .dtype = FY_F32};
    fy_tensor *result;
    fy_status status = fy_distance_transform(speckles(device, dtype), 2, &result, NULL, &options);
    return status == FY_OK ? result : NULL;
}
