/* The self-test's attention and rotary embedding. */
#include "cli/selftest.h"

/* The sizes are the queries and the keys. Four heads share two key heads, which are f16. */
fy_tensor *fyi_check_attention(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    const fy_attention_options causal = {sizeof causal, .causal = true};
    fy_tensor *cache = fyi_check_sample(device, FY_F16, FY_DIMS(2, sizes[1], 20), -1, 1, 2);
    return fy_attention(fyi_check_sample(device, dtype, FY_DIMS(4, sizes[0], 20), -1, 1, 1), cache,
                        cache, &causal);
}

fy_tensor *fyi_check_rotary(fy_device *device, fy_dtype dtype) {
    const fy_rotary_options far = {sizeof far, .start = 100000, .width = 16};
    return fy_rotary(fyi_check_sample(device, dtype, FY_DIMS(3, 5, 20), -1, 1, 1), &far);
}
