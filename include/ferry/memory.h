/* Device memory: what is in use, and the cache of freed blocks. Host memory for a device. */
#ifndef FERRY_MEMORY_H
#define FERRY_MEMORY_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

#define FY_UNKNOWN_BYTES UINT64_MAX

/* All in bytes. */
typedef struct fy_memory_stats {
    size_t size;
    uint64_t total FY_OR_ZERO;
    uint64_t free FY_OR_ZERO;     /* as the driver sees it; FY_UNKNOWN_BYTES where it cannot say */
    uint64_t used FY_OR_ZERO;     /* by live tensors, and by the inputs that pending ones keep */
    uint64_t reserved FY_OR_ZERO; /* used, and the freed blocks kept for reuse */
    uint64_t peak_used FY_OR_ZERO;
    uint64_t peak_reserved FY_OR_ZERO;
    uint64_t limit FY_OR_ZERO; /* 0 for none */
} fy_memory_stats;

/* The present figures. Pending tensors stay pending, and take no memory of their own. */
FY_API fy_status fy_memory_info(fy_device *device, fy_memory_stats *stats);

/* Starts both peaks again from the present figures. */
FY_API fy_status fy_memory_reset_peaks(fy_device *device);

/* Drops the plans of Fourier transforms, waits for transfers, and gives the cached blocks back to
 * the driver. */
FY_API fy_status fy_memory_empty_cache(fy_device *device);

/* Caching is on at first. Turning it off empties the cache, and from then on each block is freed
 * with its tensor. */
FY_API fy_status fy_memory_set_caching(fy_device *device, bool enabled);

/* The most that may be reserved; 0 for no limit. A request beyond it fails with FY_ERR_MEMORY. */
FY_API fy_status fy_memory_set_limit(fy_device *device, uint64_t bytes);

/* A table of the blocks by size, as text. Like snprintf, it writes at most `capacity` bytes, ends
 * them with a zero, and returns the length of the whole text; -1 on failure. */
FY_API int64_t fy_memory_summary(fy_device *device, char *text, size_t capacity);

/* Releases all that Ferry caches for the device: blocks, compiled kernels and the workspaces of
 * libraries. Tensors stay valid. */
FY_API fy_status fy_release_caches(fy_device *device);

typedef struct fy_host_options {
    size_t size;
    bool unified FY_OR_ZERO; /* for fy_wrap_unified, and not for transfers */
} fy_host_options;

/* Host memory that is pinned for the device's transfers, so that fy_read_async and fy_write_async
 * need not wait and large copies are not staged. It is aligned to 64 bytes and not cleared.
 * Allocating and freeing it are slow and may wait for the device, so keep it for reuse. */
FY_API void *fy_host_allocate(fy_device *device, size_t bytes, const fy_host_options *options);

/* NULL is ignored. The memory lasts until no transfer, and no tensor from fy_wrap_unified, uses it.
 */
FY_API void fy_host_free(void *data);

FY_END_DECLARATIONS

#endif
