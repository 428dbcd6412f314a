/* The device and "cpu" at work together. */
#include "cli/selftest.h"

enum {
    LENGTH = 10007
};

static fy_status square_part(size_t index, fy_tensor *const *inputs, fy_tensor **results,
                             void *context) {
    (void)index;
    (void)context;
    results[0] = fy_square(inputs[0]);
    return FY_OK;
}

static fy_tensor *counting(fy_device *cpu, fy_dtype dtype) {
    return fy_arange_int(cpu, dtype, 0, LENGTH, 1);
}

fy_tensor *fyi_check_parallel(fy_device *device, fy_dtype dtype) {
    fy_device *devices[] = {device, fy_device_get("cpu"), device};
    fy_tensor *x = counting(devices[1], dtype);
    fy_tensor *squares;
    fy_tensor *copies[3];
    fy_parallel_map(3, devices, square_part, NULL, 1, &x, 1, &squares, NULL);
    fy_parallel_broadcast(squares, 3, devices, copies);
    return fy_parallel_all_reduce(3, copies, FY_COMBINE_SUM, copies) == FY_OK ? copies[2] : NULL;
}

fy_tensor *fyi_check_parallel_answer(fy_device *cpu) {
    return fy_mul(fy_square(counting(cpu, FY_I32)), fy_int(3));
}
