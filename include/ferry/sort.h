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

/* The i64 positions that sort by the last of `count` keys, its ties by the key before, and so on.
 * The keys have one shape, and each has its own type. */
FY_API fy_tensor *fy_lexsort(size_t count, fy_tensor *const *keys, int axis);

/* The elements rearranged along the axis, or their i64 positions, so that each of `count` ranks
 * holds a value that fy_sort would put there, with none greater before it and none less after it.
 * A negative rank counts from the end. These two are not stable: the rest of the order is the same
 * in every run, but differs between devices. */
FY_API fy_tensor *fy_partition(const fy_tensor *x, size_t count, const int64_t *ranks, int axis);
FY_API fy_tensor *fy_argpartition(const fy_tensor *x, size_t count, const int64_t *ranks, int axis);

FY_END_DECLARATIONS

#endif
