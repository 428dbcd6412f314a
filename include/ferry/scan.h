/* Running totals and differences along an axis. */
#ifndef FERRY_SCAN_H
#define FERRY_SCAN_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* Element i of the result is the sum or product of elements 0 to i along the axis. With
 * `include_initial` the axis is one longer and begins with 0 or 1. The types are those of fy_sum:
 * bools and integers give i64 or u64, and f16 and bf16 are accumulated in f32. The order of the
 * arithmetic depends only on the device, the shape and the axis. */
FY_API fy_tensor *fy_cumulative_sum(const fy_tensor *x, int axis, bool include_initial);
FY_API fy_tensor *fy_cumulative_prod(const fy_tensor *x, int axis, bool include_initial);

/* The greatest or the least of those elements, in the type of `x`, which is not complex. From a NaN
 * on it is NaN. */
FY_API fy_tensor *fy_cumulative_max(const fy_tensor *x, int axis);
FY_API fy_tensor *fy_cumulative_min(const fy_tensor *x, int axis);

/* Tensors to join to `x` along the axis first. Each is absent, a scalar, or has the shape of `x` on
 * the other axes. */
typedef struct fy_diff_options {
    size_t size;
    fy_optional prepend FY_OR_ZERO;
    fy_optional append FY_OR_ZERO;
} fy_diff_options;

/* x[i + 1] - x[i] along the axis, taken `n` times over, which shortens the axis by `n` or empties
 * it. For bools the difference is "not equal". */
FY_API fy_tensor *fy_diff(const fy_tensor *x, int64_t n, int axis, const fy_diff_options *options);

FY_END_DECLARATIONS

#endif
