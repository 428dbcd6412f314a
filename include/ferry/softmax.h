/* Softmax and its relatives, for real numbers. The greatest element is subtracted first, so nothing
 * overflows. Bools and integers give the default float; f16 and bf16 are computed in f32 and
 * rounded once. */
#ifndef FERRY_SOFTMAX_H
#define FERRY_SOFTMAX_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* exp(x) / sum(exp(x)) along an axis, and its logarithm. An element of -inf gives 0 and -inf. A row
 * that has a NaN or +inf, or nothing but -inf, gives NaN throughout. */
FY_API fy_tensor *fy_softmax(const fy_tensor *x, int axis);
FY_API fy_tensor *fy_log_softmax(const fy_tensor *x, int axis);

/* log(sum(exp(x))), with the axes and `keepdims` of fy_sum. No elements give -inf. */
FY_API fy_tensor *fy_logsumexp(const fy_tensor *x, fy_dims axes, bool keepdims);

FY_END_DECLARATIONS

#endif
