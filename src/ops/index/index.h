/* What lies under every indexed read and write. Temporaries belong to the caller's scope. */
#ifndef FYI_INDEX_H
#define FYI_INDEX_H

#include "kernel/kernel.h"
#include "tensor/tensor.h"

/* The elements of a tensor that a call picks. One of them lies at its place in `layout`, counted
 * from the tensor's first element, plus its index times `stride`. */
typedef struct fyi_selection {
    const char *operation;
    fyi_layout layout;
    fy_tensor
        *indices;   /* i32 or i64, on the device, with the layout's rank and broadcasting to it */
    int64_t length; /* an index is brought into 0 to length - 1 by the mode */
    int64_t stride;
    fy_index_mode mode;
    /* An element can be picked twice only along these neighbouring axes of the layout, which the
     * indices have in full. */
    int first_axis;
    int axis_count;
} fyi_selection;

fy_tensor *fyi_gather(const fy_tensor *x, const fyi_selection *selection);

/* `values` has the type and the device of `x`, and broadcasts to the selection. */
fy_status fyi_scatter(fy_tensor *x, const fyi_selection *selection, const fy_tensor *values,
                      bool adding);

/* Whether all of some contiguous i32 or i64 indices lie between the bounds. Waits. */
fy_status fyi_indices_within(const fy_tensor *indices, int64_t lowest, int64_t highest,
                             bool *within);

/* Pending indices from 0 to length - 1, by the mode. The type holds `length`. */
fy_tensor *fyi_indices_resolved(const fy_tensor *indices, int64_t length, fy_index_mode mode);

/* Refuses a tensor of indices, counts or a mask that is neither weak, nor with `x`, nor on "cpu".
 * Returns it on the device where it is examined, which is "cpu" for a weak scalar. */
fy_tensor *fyi_index_operand(const char *operation, const fy_tensor *x, const fy_tensor *operand);

/* Runs a kernel whose work-items take `*turns` of `count` tasks each, having chosen that number. */
fy_status fyi_run_in_turns(fy_device *device, fyi_kernel_call *call, int64_t count, int64_t *turns);

/* fy_take along axis 0, if it is a small matter of host memory. Tells whether it set `*result`. */
bool fyi_take_few(const fy_tensor *x, const fy_tensor *indices, fy_tensor **result);

#endif
