/* Elementwise work that a kernel does on its own result before that leaves the cache. The kernel's
 * side is kernels/ending.h, and codegen/ending.h makes one of a job. */
#ifndef FYI_KERNEL_ENDING_H
#define FYI_KERNEL_ENDING_H

#include "base/text.h"
#include "device/device.h"

#define FYI_MAX_ENDING_MEMORIES 16
#define FYI_MAX_ENDING_BYTES 12288

typedef struct fyi_ending {
    bool was_taken; /* set by a kernel that does it; the others leave it undone */

    /* For a driver. The source begins the program, and defines fy_ending and fy_end. */
    fyi_text key;
    void (*write_source)(fyi_text *source, const fy_device *device, const void *context,
                         size_t group_size);
    const void *context;
    int64_t work; /* as kernel/hot.h counts it */
    double steps;

    size_t memory_count;
    fyi_address memories[FYI_MAX_ENDING_MEMORIES];
    const void *arguments; /* a fy_arguments for a driver, and the job for the host */
    size_t argument_bytes;
} fyi_ending;

/* How an operation is to treat its kernels. Zeroed, it just runs them. */
typedef struct fyi_manner {
    bool only_compiles;
    fyi_ending *ending; /* optional; only for a kernel that stores all of the result */
} fyi_manner;

#endif
