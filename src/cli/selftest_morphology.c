/* The self-test's order filters. */
#include "cli/selftest.h"

/* The sizes are the side of the window, and the rank. */
fy_tensor *fyi_check_rank_filter(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_footprint box = {.shape = FY_DIMS(sizes[0], sizes[0])};
    return fy_rank_filter(fyi_check_sample(device, dtype, FY_DIMS(2, 45, 131), 0, 255, 1), box,
                          sizes[1], NULL);
}
