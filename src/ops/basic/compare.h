/* Comparing numbers that no one type holds: integers with floats, and u64 with signed integers. */
#ifndef FYI_COMPARE_H
#define FYI_COMPARE_H

#include "ops/basic/elementwise.h"

/* Whether the operands have a common type that holds both. A weak float counts as a number of any
 * float type that it meets. */
bool fyi_meet_exactly(const fy_tensor *a, const fy_tensor *b);

/* One of the six comparisons, of operands that are present and do not meet exactly. */
fy_tensor *fyi_compare(fyi_operation operation, const fy_tensor *a, const fy_tensor *b);

/* A bool, an integer or a real number as a weak scalar. */
fy_tensor *fyi_weak_of(fyi_number number);

/* The rest give their temporaries to the caller's scope, and take any type but bool as `dtype`. */

/* For each of `x`, a value of the type with no other between the two; anything for NaN. An
 * imaginary part that the type lacks is dropped. */
fy_tensor *fyi_neighbour(const fy_tensor *x, fy_device *device, fy_dtype dtype);

/* The least value of the type that is not below `x`, or the greatest that is not above it. Where
 * there is none, it is the end of the type's range. */
fy_tensor *fyi_bound_in_type(const fy_tensor *x, fy_device *device, fy_dtype dtype, bool up);

#endif
