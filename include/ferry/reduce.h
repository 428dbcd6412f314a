/* Reductions over any axes. */
#ifndef FERRY_REDUCE_H
#define FERRY_REDUCE_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* Each takes FY_DIMS(...) or FY_ALL_AXES; `keepdims` leaves the reduced axes in place with length
 * 1. The order of the arithmetic depends only on the shape and the axes.
 *
 * A pending input is computed inside the reduction, so fy_astype on the input chooses the
 * accumulator at no cost in memory. The input is stored first where neighbouring axes are
 * reduced, the last of them is shorter than 64, and an operand is broadcast or strided across them;
 * reducing those axes one at a time avoids that. A product, and what fy_concat, fy_stack, fy_roll
 * or fy_pad has joined, are stored first too.
 *
 * A reduction along the last axis alone, of up to 16,384 elements, may itself stay pending. Those
 * of the same rows then share one kernel with the elementwise calls before, between and after them.
 */

/* Bools and integers are accumulated in 64 bits and give i64 or u64. f16 and bf16 are accumulated
 * in f32. No elements give 0 and 1. */
FY_API fy_tensor *fy_sum(const fy_tensor *x, fy_dims axes, bool keepdims);
FY_API fy_tensor *fy_prod(const fy_tensor *x, fy_dims axes, bool keepdims);

/* A NaN wins. Reducing no elements is an error. */
FY_API fy_tensor *fy_min(const fy_tensor *x, fy_dims axes, bool keepdims);
FY_API fy_tensor *fy_max(const fy_tensor *x, fy_dims axes, bool keepdims);

/* The i64 position of the first extreme value or NaN, counted in row-major order over the axes. A
 * CPU stores a pending input if each position is one of fewer than 64, and may copy up to 16 MiB of
 * a stored one. */
FY_API fy_tensor *fy_argmin(const fy_tensor *x, fy_dims axes, bool keepdims);
FY_API fy_tensor *fy_argmax(const fy_tensor *x, fy_dims axes, bool keepdims);

/* Bools and integers give the default float; they are summed and subtracted exactly before they are
 * rounded. The variance divides by the count less `correction`: 0 for
 * a population, 1 for a sample. No elements, or a divisor of 0 or less, give NaN. Only the
 * result must fit its type, not the sums on the way. To see to that, a large input makes the call
 * wait on a driver for the CPU, and fy_std on a GPU too, unless the reduction stays pending. */
FY_API fy_tensor *fy_mean(const fy_tensor *x, fy_dims axes, bool keepdims);
FY_API fy_tensor *fy_var(const fy_tensor *x, fy_dims axes, double correction, bool keepdims);
FY_API fy_tensor *fy_std(const fy_tensor *x, fy_dims axes, double correction, bool keepdims);

/* Whether any or every element is non-zero, and how many are, as i64. */
FY_API fy_tensor *fy_any(const fy_tensor *x, fy_dims axes, bool keepdims);
FY_API fy_tensor *fy_all(const fy_tensor *x, fy_dims axes, bool keepdims);
FY_API fy_tensor *fy_count_nonzero(const fy_tensor *x, fy_dims axes, bool keepdims);

FY_END_DECLARATIONS

#endif
