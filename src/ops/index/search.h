#ifndef FYI_SEARCH_H
#define FYI_SEARCH_H

#include "ops/sort/sort.h"

#include "index/search_arguments.h"

#define FYI_SEARCH_CPU_CHUNK 8192

/* The device of a list and of the values sought in it, and the type to search in: their common one
 * if they meet exactly, and else the list's. */
fy_status fyi_check_lookup(const char *operation, const fy_tensor *list, const fy_tensor *values,
                           fy_device **device, fy_dtype *dtype);

/* The same for a list that must be an ordered vector. */
fy_status fyi_check_search(const char *operation, const char *list_name, const fy_tensor *list,
                           const fy_tensor *values, fy_device **device, fy_dtype *dtype);

/* Runs an entry of bisect.cl. `s` says how the values are shared out. */
fy_status fyi_bisect(const char *entry, search_arguments s, size_t local_bytes,
                     const fy_tensor *sorted, const fy_tensor *values, fy_tensor *out);

/* An operand in that type and on that device, copied only if it must be converted. */
fy_tensor *fyi_operand(const char *operation, const fy_tensor *x, fy_device *device,
                       fy_dtype dtype);

/* The place of each of `values` in the 1-d `sorted`, which has their device and type. `side` is one
 * of the SEARCH_ constants. The temporaries belong to the caller's scope. */
fy_tensor *fyi_search(const char *operation, const fy_tensor *sorted, const fy_tensor *values,
                      int side);

#endif
