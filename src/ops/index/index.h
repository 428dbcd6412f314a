/* What lies under every indexed read and write. Temporaries belong to the caller's scope. */
#ifndef FYI_INDEX_H
#define FYI_INDEX_H

#include "kernel/kernel.h"
#include "tensor/tensor.h"

#include "index/arguments.h"

/* So few elements of host memory are taken in less time than a pending result needs. */
#define FYI_FEW_TAKEN 256

/* The elements of a tensor that a call picks. One of them lies at its place in `layout`, counted
 * from the tensor's first element, plus its index times `stride`. */
typedef struct fyi_selection {
    const char *operation;
    const fy_tensor *x; /* on a device, even if the call's was a weak scalar */
    fyi_layout layout;
    /* i32 or i64, on the device. They broadcast to the first `index_rank` axes of the layout. */
    fy_tensor *indices;
    int index_rank;
    int64_t length; /* an index is brought into 0 to length - 1 by the mode */
    int64_t stride;
    fy_index_mode mode;
    /* Nothing can put the indices out of range for the mode; or even outside 0 to length - 1. */
    bool is_safe;
    bool is_resolved;
    /* An element can be picked twice only along these neighbouring axes of the layout, which the
     * indices have in full. */
    int first_axis;
    int axis_count;
    int action; /* which fyi_scatter sets */
} fyi_selection;

/* These four check the arguments of each form of call, the range of its indices included. */
fy_status fyi_select_axis(const char *operation, const fy_tensor *x, const fy_tensor *indices,
                          int axis, fy_index_mode mode, fyi_selection *out);
fy_status fyi_select_axes(const char *operation, const fy_tensor *x, const fy_dims *axes,
                          size_t count, fy_tensor *const *indices, fy_index_mode mode,
                          fyi_selection *out);
fy_status fyi_select_masked(const char *operation, const fy_tensor *x, const fy_tensor *mask,
                            fyi_selection *out);
fy_status fyi_select_along(const char *operation, const fy_tensor *x, const fy_tensor *indices,
                           int axis, fy_index_mode mode, bool writing, fyi_selection *out);

/* With the kernel that copies rows. */
fy_tensor *fyi_gather(const fyi_selection *selection);

/* `values` has the type and the device of `x`, and broadcasts to the selection. The action is
 * one of kernels/index/arguments.h. */
fy_status fyi_scatter(fy_tensor *x, const fyi_selection *selection, const fy_tensor *values,
                      int action);

/* Whether all of some contiguous i32 or i64 indices lie between the bounds. Waits. */
fy_status fyi_indices_within(const fy_tensor *indices, int64_t lowest, int64_t highest,
                             bool *within);

/* Pending indices from 0 to length - 1, by the mode. The type holds `length`. */
fy_tensor *fyi_indices_resolved(const fy_tensor *indices, int64_t length, fy_index_mode mode);

/* Refuses a tensor of indices, counts or a mask that is neither weak, nor with `x`, nor on "cpu".
 * Returns it on the device where it is examined, which is "cpu" for a weak scalar. */
fy_tensor *fyi_index_operand(const char *operation, const fy_tensor *x, const fy_tensor *operand);

/* The same for a mask, which must be bool and match the shape of `x` from `axis` on. */
fy_tensor *fyi_checked_mask(const char *operation, const fy_tensor *x, const fy_tensor *given,
                            int axis);

/* Runs a kernel whose work-items take `*turns` of `count` tasks each, having chosen that number. */
fy_status fyi_run_in_turns(fy_device *device, fyi_kernel_call *call, int64_t count, int64_t *turns);

#endif
