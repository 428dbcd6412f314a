#ifndef FYI_VECTOR_NORM_H
#define FYI_VECTOR_NORM_H

#include "tensor/tensor.h"

/* fy_vector_norm inside a scope, in the type that it is computed in. NULL gives NULL. */
fy_tensor *fyi_vector_norm(const fy_tensor *x, fy_dims axes, double order, bool keepdims);

/* sqrt(sum(|x - centre|^2) / divisor) likewise, for operands that are there and resolved axes. */
fy_tensor *fyi_root_mean_square(const fy_tensor *x, const fy_tensor *centre, fy_dims axes,
                                double divisor, bool keepdims);

/* Whether sums over these resolved axes are best guarded by further folds in the same job. The
 * device would otherwise wait for them from `waits_from` elements on. */
bool fyi_guard_joins_rows(const fy_tensor *x, const fy_dims *axes, int64_t waits_from);

/* |x * scale|^2 in the caller's scope. With no scale it is |x|^2. */
fy_tensor *fyi_squares(const fy_tensor *x, const fy_tensor *scale);

#endif
