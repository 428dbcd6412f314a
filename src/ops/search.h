#ifndef FYI_SEARCH_H
#define FYI_SEARCH_H

#include "ops/sort.h"

#include "search/arguments.h"

/* An operand in that type and on that device, copied only if it must be converted. */
fy_tensor *fyi_operand(const char *operation, const fy_tensor *x, fy_device *device,
                       fy_dtype dtype);

/* The place of each of `values` in the 1-d `sorted`, which has their device and type. `side` is one
 * of the SEARCH_ constants. The temporaries belong to the caller's scope. */
fy_tensor *fyi_search(const char *operation, const fy_tensor *sorted, const fy_tensor *values,
                      int side);

#endif
