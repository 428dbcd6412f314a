#ifndef FYI_SELECT_H
#define FYI_SELECT_H

#include "ops/sort/sort.h"

/* What fy_take_along_axis would give from the sorted rows of a matrix of an ordered type. `ranks`
 * is a matrix of i64 on its device, with as many rows or one, and all in range. Both have elements,
 * or are NULL. The temporaries belong to the caller's scope. */
fy_tensor *fyi_order_statistics(const char *operation, const fy_tensor *x, const fy_tensor *ranks);

#endif
