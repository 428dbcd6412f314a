/* The ways to run a convolution or a pooling whose result and whose windows are not empty. */
#ifndef FYI_CONV_ALGORITHMS_H
#define FYI_CONV_ALGORITHMS_H

#include "tensor/task.h"

#include "conv/arguments.h"

/* The tensors are stored and of one type, and a scope is open. `x` stands in for the weights and
 * the bias where there are none. */
typedef struct fyi_conv {
    const char *operation;
    conv_problem problem;
    fy_tensor *out; /* only for fyi_conv_by_product */
    const fy_tensor *x;
    const fy_tensor *weights;
    const fy_tensor *bias;
} fyi_conv;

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
fy_status fyi_conv_directly(fy_device *device, const fyi_windows *conv,
                            const fyi_address *addresses, fyi_manner manner);

/* For GPU-shaped devices and row-major weights: a matrix product with the unfolded windows, of
 * which it holds up to `workspace` bytes at a time, but at least one. */
fy_status fyi_conv_by_product(const fyi_conv *conv, int64_t workspace);

/* The workspace to give that, or 0 if the direct kernel should run instead. */
int64_t fyi_conv_product_workspace(const fy_device *device, const conv_geometry *shape,
                                   fy_dtype dtype);

/* Describes a call. `axes` is 1 or 2, and the weights and the bias may be NULL. */
fyi_conv fyi_conv_describe(const char *operation, int kind, const conv_geometry *shape, int axes,
                           const fy_tensor *x, const fy_tensor *weights, const fy_tensor *bias);

/* Whether the windows along an axis are its elements, one each. */
static inline bool fyi_conv_axis_is_plain(const conv_axis *axis) {
    return axis->taps == 1 && axis->padding == 0 && axis->output == axis->input &&
           (axis->stride == 1 || axis->input == 1);
}

#endif
