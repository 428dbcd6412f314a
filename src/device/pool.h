/* A device's memory, with freed blocks kept for reuse. The queue runs in order, so a block may be
 * handed out again while work on its old contents is still queued. A copy beside the queue holds
 * its buffer, and waits for that work (device/flight.h). */
#ifndef FYI_POOL_H
#define FYI_POOL_H

#include "device/device.h"
#include "platform/latch.h"

typedef struct fyi_block {
    void *memory;
    size_t capacity;
    void *record; /* host memory for whoever takes the block, which stays with it; or NULL */
    /* While cached: the neighbours among blocks of about this size, and among all by age. */
    struct fyi_block *next[2];
    struct fyi_block *previous[2];
} fyi_block;

fy_status fyi_pool_open(fy_device *device);
void fyi_pool_close(fy_device *device);

/* `bytes` is above zero. */
fyi_block *fyi_pool_take(fy_device *device, size_t bytes);
void fyi_pool_give_back(fy_device *device, fyi_block *block);

/* Frees the cached blocks, and tells whether there were any. */
bool fyi_pool_empty(fy_device *device);

/* The most that may be reserved: the limit, or the device's memory. */
uint64_t fyi_pool_budget(const fy_device *device);

/* Adds the device's figures to an out-of-memory error, and returns FY_ERR_MEMORY. */
fy_status fyi_pool_explain_failure(fy_device *device);

/* For holding the pool still across a fork. */
fyi_latch *fyi_pool_latch(fy_device *device);

#endif
