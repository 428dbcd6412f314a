/* Driving a backend directly, with kernels in its own language. */
#ifndef TEST_SUPPORT_BACKEND_H
#define TEST_SUPPORT_BACKEND_H

#include "device/device.h"
#include "support/support.h"

static inline fy_status backend_compile(fy_device *device, const char *source,
                                        fyi_compiled *kernel) {
    return device->backend->compile(device, &(fyi_program){"test", source}, kernel);
}

static inline fyi_address backend_allocate(fy_device *device, size_t bytes) {
    fyi_address address = {0};
    assert_ok(device->backend->allocate(device, bytes, &address.memory));
    return address;
}

/* For a kernel that takes one pointer and one int. */
static inline fy_status backend_launch(fy_device *device, fyi_compiled kernel, fyi_address address,
                                       int32_t argument, size_t groups, size_t group_size) {
    const fyi_launch launch = {&address.memory,   1, &argument, sizeof argument, {groups, 1, 1},
                               {group_size, 1, 1}};
    return device->backend->launch(device, kernel.handle, &launch);
}

/* Adds the argument to one int a work-item. */
#define OPENCL_ADD_KERNEL \
    "__kernel void fy_main(__global int *x, int step) { x[get_global_id(0)] += step; }"

#endif
