/* Sorting along an axis. */
#ifndef FERRY_SORT_H
#define FERRY_SORT_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* These take every type but the complex ones. They are stable in both directions: elements that
 * compare equal, such as -0 and 0, keep their order. NaN comes last in both directions. */

/* The elements in order along the axis, as a new tensor. */
FY_API fy_tensor *fy_sort(const fy_tensor *x, int axis, bool descending);

/* The i64 positions along the axis from which fy_sort takes its elements. */
FY_API fy_tensor *fy_argsort(const fy_tensor *x, int axis, bool descending);

/* The `k` largest or smallest elements along the axis, best first, and their i64 positions: the
 * first `k` of a sort. `k` is from 0 to the length of the axis. Either output pointer may be NULL.
 * After a failure the outputs are NULL. */
FY_API fy_status fy_top_k(const fy_tensor *x, int64_t k, int axis, bool largest, fy_tensor **values,
                          fy_tensor **indices);

FY_END_DECLARATIONS

#endif
