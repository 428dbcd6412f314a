/* A device's compiled kernels, found by a key that stands for their source. */
#ifndef FYI_KERNEL_CACHE_H
#define FYI_KERNEL_CACHE_H

#include "base/text.h"
#include "device/command.h"

typedef struct fyi_kernel fyi_kernel;

typedef struct fyi_kernel_request {
    const char *label;
    const void *key; /* equal keys must give equal source; begin it with a tag for the generator */
    size_t key_bytes;
    void (*write_source)(fyi_text *source, const fy_device *device, const void *context);
    const void *context;
    size_t group_size; /* as in fyi_program */
} fyi_kernel_request;

fy_status fyi_kernel_cache_open(fy_device *device);
void fyi_kernel_cache_close(fy_device *device);

/* Finds or compiles a kernel, holding no lock while it compiles. Release it after the launch. */
fyi_kernel *fyi_kernel_acquire(fy_device *device, const fyi_kernel_request *request);

/* These give NULL, and leave the thread's error alone, where that would compile or wait for another
 * thread. The first only looks in memory. The second also writes the source and looks on disk, and
 * does so again each time that it finds nothing. */
fyi_kernel *fyi_kernel_find(fy_device *device, const fyi_kernel_request *request);
fyi_kernel *fyi_kernel_find_or_load(fy_device *device, const fyi_kernel_request *request);

void fyi_kernel_release(fyi_kernel *kernel);

const fyi_compiled *fyi_kernel_limits(const fyi_kernel *kernel);

/* The largest power of two up to `wanted`, itself one, that the kernel can run with. */
size_t fyi_kernel_fit_group(const fyi_kernel *kernel, size_t wanted);

/* Makes the kernel that of a command, which has all else, and submits it. */
fy_status fyi_kernel_launch(fyi_kernel *kernel, fyi_command *command);

void fyi_kernel_cache_clear(fy_device *device);

#endif
