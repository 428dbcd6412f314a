#ifndef FYI_REDUCE_H
#define FYI_REDUCE_H

#include "codegen/operation.h"
#include "tensor/tensor.h"

/* argmin or argmax into a tensor of `shape`, if the one-pass kernel suits the device and the input.
 * Tells whether it set `*result`. The temporaries belong to the caller's scope. */
bool fyi_locate_extreme(const fy_tensor *x, uint32_t mask, bool least, const fy_dims *shape,
                        fy_tensor **result);

/* Whether a reduction of `x` over these resolved axes would stay pending, to share a job with the
 * work around it. Waiting for its result would then cost a pass. */
bool fyi_reduction_can_wait(const fy_tensor *x, const fy_dims *axes);

/* The type of a sum or a product of elements of this type. */
fy_dtype fyi_total_type(fy_dtype dtype);

/* One job reduces axis `last` and those before it that are needed to make it worthwhile. Returns
 * the first of them, and turns `shape` into that of the job's result. */
int fyi_reduce_plan_pass(fy_dims *shape, uint32_t mask, int last);

#endif
