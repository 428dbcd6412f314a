/* The ways to run a convolution or a pooling whose result and whose windows are not empty. */
#ifndef FYI_CONV_ALGORITHMS_H
#define FYI_CONV_ALGORITHMS_H

#include "tensor/task.h"

#include "conv/arguments.h"

/* The description of a task (tensor/task.h) whose inputs are x, the weights and the bias. */
typedef struct fyi_windows {
    const char *operation;
    conv_problem problem;
    fy_dtype dtype;
    int64_t results;
    bool low_memory;
} fyi_windows;

/* For CPU-shaped devices. It needs under a megabyte for each thread, from the open scope. */
fy_status fyi_conv_by_patches(fy_device *device, const fyi_windows *conv,
                              const fyi_address *addresses, fyi_manner manner);

/* For GPU-shaped devices. It needs a workspace, of a few megabytes, only for a large window. */
fy_status fyi_conv_on_gpu(fy_device *device, const fyi_windows *conv, const fyi_address *addresses,
                          fyi_manner manner);

#endif
