/* Running an entry point of a file under kernels/ on any device. */
#ifndef FYI_KERNEL_H
#define FYI_KERNEL_H

#include "base/text.h"
#include "device/device.h"
#include "device/watchdog.h"
#include "kernel/ending.h"
#include "kernel/family.h"

#define FYI_MAX_KERNEL_ADDRESSES 8

typedef struct fyi_kernel_call {
    const char *file;    /* of the caller's own family, such as "random/draw.cl" */
    const char *entry;   /* the name in FY_ENTRY */
    fy_dtype dtype;      /* the file's T */
    const char *defines; /* optional lines before the file, which the host does not see */

    /* Set these four with FYI_ARGUMENTS. The struct is declared in a header under kernels/, and
     * has only fields of 4 and 8 bytes, the wider first. It must not end in padding, or rusticl
     * refuses the launch: after any of 8 bytes, those of 4 come in pairs. */
    const fyi_kernel_family *family;
    const char *argument_type;
    const void *arguments;
    size_t argument_bytes;

    /* One for each pointer parameter. The list ends at the first without memory. */
    fyi_address addresses[FYI_MAX_KERNEL_ADDRESSES];

    int64_t groups; /* 0 runs nothing */
    /* 0 for the CPU shape. Otherwise a power of two, halved until the device takes it. */
    size_t group_size;
    size_t local_bytes;
    /* It has too little arithmetic in a row for vectors of 64 bytes, so the host takes 32. */
    bool prefers_narrow_vectors;
    /* Of all the groups, as in device/watchdog.h; 0 if a work-item has only a few elements. */
    double steps;
    fyi_manner manner; /* an ending only for a file that follows kernels/ending.h */
} fyi_kernel_call;

#define FYI_ARGUMENTS(type, value)                                                        \
    .family = FYI_OWN_FAMILY, .argument_type = #type, .arguments = (const type *){value}, \
    .argument_bytes = sizeof(type)

fy_status fyi_kernel_run(fy_device *device, const fyi_kernel_call *call);

/* The group size for most calls, in either shape. */
static inline size_t fyi_usual_group(const fy_device *device) {
    return (size_t)device->tuning.group_size;
}

/* How much of `count` to give each CPU-shaped group: about `usual`, but so that the groups are
 * equal and the threads get as many each. */
static inline int64_t fyi_even_share(const fy_device *device, int64_t count, int64_t usual) {
    int64_t groups = fyi_max(1, fyi_divide_up(count, usual));
    int64_t threads = fyi_max(1, device->capabilities.compute_units);
    return fyi_max(1, fyi_divide_up(count, groups > threads ? groups - groups % threads : groups));
}

/* The group size that the call would run with, for kernels whose grid depends on it. */
fy_status fyi_kernel_group_size(fy_device *device, const fyi_kernel_call *call, size_t *size);

#endif
