/* Compiled kernels: making them ahead of time, and the cache that keeps them on disk. */
#ifndef FERRY_CACHE_H
#define FERRY_CACHE_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* Compiles the kernels that fy_eval of the same tensors needs, so that a later expression of the
 * same form and shapes finds them ready. The tensors stay pending, but a reduction, product or join
 * within them that needs a kernel to itself may be computed on the way. Other threads keep
 * launching meanwhile, as far as the driver lets them. On "cpu" there is nothing to compile.
 *
 * To prepare a whole step, with its reductions, products and user kernels, record it and free the
 * recording (ferry/record.h): that compiles Ferry's kernels for a replay, and runs none. */
FY_API fy_status fy_prepare(size_t count, fy_tensor *const *tensors);

typedef struct fy_cache_stats {
    size_t size;
    /* lives as long as the process; "" if the user has no cache folder */
    const char *directory FY_OR_ZERO;
    uint64_t kernels FY_OR_ZERO;
    uint64_t bytes FY_OR_ZERO;
    uint64_t limit FY_OR_ZERO; /* in bytes; beyond it, the kernels unused for longest are removed */
    bool enabled FY_OR_ZERO;
} fy_cache_stats;

/* Counts what the cache holds. Like fy_cache_clear, it loads no driver, and fixes the settings of
 * fy_configure. */
FY_API fy_status fy_cache_info(fy_cache_stats *stats);

/* Removes the cache's files, and nothing else in its folder. Safe while other processes use it. */
FY_API fy_status fy_cache_clear(void);

FY_END_DECLARATIONS

#endif
