/* Means and spreads of integers, which are subtracted and summed before they become floats. The
 * temporaries belong to the caller's scope. */
#ifndef FYI_INTEGER_STATISTICS_H
#define FYI_INTEGER_STATISTICS_H

#include "tensor/tensor.h"

/* The mean of bools or integers as f32 or f64. `count` elements, at least one, make each result. */
fy_tensor *fyi_integer_mean(const fy_tensor *x, fy_dims axes, bool keepdims, int64_t count,
                            fy_dtype dtype);

/* The sum of the squares of their deviations from that mean, each multiplied by `scale` first. */
fy_tensor *fyi_integer_squares(const fy_tensor *x, fy_dims axes, bool keepdims, int64_t count,
                               fy_dtype dtype, double scale);

/* |a - b| of two integers of one type, exactly, as the unsigned type of that width. */
fy_tensor *fyi_integer_distance(const fy_tensor *a, const fy_tensor *b);

#endif
