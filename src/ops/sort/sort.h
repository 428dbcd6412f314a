/* Sorting as other operations see it. Temporaries and results belong to the caller's scope. */
#ifndef FYI_SORT_H
#define FYI_SORT_H

#include "tensor/scope.h"
#include "tensor/tensor.h"

#include "sort/arguments.h"

/* Fails for a complex type. */
fy_status fyi_check_ordered(const char *operation, fy_dtype dtype);

sort_order fyi_order_of(fy_dtype dtype, bool descending);

/* Elements, and the i64 positions that they had, or NULL. Both are contiguous and of one shape. */
typedef struct fyi_sorted {
    fy_tensor *values;
    fy_tensor *positions;
} fyi_sorted;

typedef struct fyi_sort_request {
    const char *operation;
    int64_t kept; /* how many of each row are wanted, at least 1; more may be returned */
    bool descending;
    bool with_positions;
} fyi_sort_request;

/* Sorts along the last axis of `x`, which has elements of an ordered type. */
fy_status fyi_sort_rows(const fy_tensor *x, fyi_sort_request request, fyi_sorted *result);

/* What fy_sort and fy_argsort give in ascending order, from one sort. `x` may be NULL. */
fy_status fyi_sort_with_positions(const char *operation, const fy_tensor *x, int axis,
                                  fy_tensor **values, fy_tensor **positions);

#endif
