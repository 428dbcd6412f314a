#include "device/pool.h"

#include "base/text.h"
#include "device/batch.h"
#include "device/flight.h"
#include "device/queue.h"
#include "device/watchdog.h"

#include <ferry/memory.h>

#include <inttypes.h>
#include <stdlib.h>

#define BIN_COUNT 256
#define PAGE_BYTES 4096
/* Below this, sizes are rounded up to four steps a doubling, so that similar requests match. */
#define LARGE_BYTES ((size_t)16 << 20)
/* From this on, only once sizes are seen to vary. A model's weights would waste a tenth. */
#define MEDIUM_BYTES ((size_t)2 << 20)
/* The cache may take reserved memory this far beyond 1.5 times the peak in use. */
#define SPARE_BYTES ((uint64_t)48 << 20)

enum {
    BY_SIZE,
    BY_AGE
};

typedef struct list {
    fyi_block *newest;
    fyi_block *oldest;
} list;

struct fyi_pool {
    fyi_latch latch;
    bool no_caching;
    atomic_uint_least64_t limit;
    uint64_t used;
    uint64_t reserved;
    uint64_t peak_used;
    uint64_t peak_reserved;
    list cached;
    list bins[BIN_COUNT];
    uint64_t live_blocks[BIN_COUNT];
    uint64_t live_bytes[BIN_COUNT];
};

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

fy_status fyi_pool_open(fy_device *device) {
    device->pool = fyi_allocate_zeroed(1, sizeof *device->pool);
    if (!device->pool)
        return FY_ERR_MEMORY;
    return FY_OK;
}

void fyi_pool_close(fy_device *device) {
    free(device->pool);
}

fyi_latch *fyi_pool_latch(fy_device *device) {
    return &device->pool->latch;
}

uint64_t fyi_pool_budget(const fy_device *device) {
    uint64_t limit = device->pool->limit;
    uint64_t total = device->capabilities.memory_bytes;
    return limit > 0 && limit < total ? limit : total;
}

static uint64_t bin_top(int bin) {
    return bin < 4 ? 64 * ((uint64_t)bin + 1) : (uint64_t)(bin % 4 + 5) << (bin / 4 + 5);
}

/* The first bin whose top is at least `bytes`. */
static int bin_of(size_t bytes) {
    size_t steps = (bytes - 1) / 64;
    int doublings = 0;
    for (; steps >= 8; steps /= 2)
        doublings++;
    return 4 * doublings + (int)steps;
}

static void push(list *blocks, int order, fyi_block *block) {
    block->previous[order] = NULL;
    block->next[order] = blocks->newest;
    *(blocks->newest ? &blocks->newest->previous[order] : &blocks->oldest) = block;
    blocks->newest = block;
}

static void unlink_block(list *blocks, int order, fyi_block *block) {
    fyi_block *previous = block->previous[order];
    fyi_block *next = block->next[order];
    *(previous ? &previous->next[order] : &blocks->newest) = next;
    *(next ? &next->previous[order] : &blocks->oldest) = previous;
}

static void uncache(struct fyi_pool *pool, fyi_block *block) {
    unlink_block(&pool->bins[bin_of(block->capacity)], BY_SIZE, block);
    unlink_block(&pool->cached, BY_AGE, block);
}

static void destroy(fy_device *device, fyi_block *block) {
    device->pool->reserved -= block->capacity;
    if (!fyi_device_is_inherited(device))
        fyi_batch_free(device, block->memory, block->capacity);
    free(block->record);
    free(block);
}

/* Frees the oldest cached blocks until no more than `target` is reserved, or none is left. */
static bool trim(fy_device *device, uint64_t target) {
    struct fyi_pool *pool = device->pool;
    bool freed = false;
    for (fyi_block *block = pool->cached.oldest; block && pool->reserved > target; freed = true) {
        fyi_block *newer = block->previous[BY_AGE];
        uncache(pool, block);
        destroy(device, block);
        block = newer;
    }
    return freed;
}

/* The best fit, so that a loop's second step finds each block where its first left it. */
static fyi_block *find_in_bin(const list *bin, size_t bytes, uint64_t most) {
    fyi_block *best = NULL;
    for (fyi_block *block = bin->newest; block; block = block->next[BY_SIZE]) {
        if (block->capacity < bytes || block->capacity > most)
            continue;
        if (bytes < MEDIUM_BYTES || block->capacity - bytes < PAGE_BYTES)
            return block;
        best = block;
        most = block->capacity - 1;
    }
    return best;
}

static fyi_block *find_cached(struct fyi_pool *pool, size_t bytes) {
    int bin = bin_of(bytes);
    fyi_block *block = find_in_bin(&pool->bins[bin], bytes, UINT64_MAX);
    if (!block && bytes >= LARGE_BYTES)
        block = find_in_bin(&pool->bins[bin + 1], bytes, (uint64_t)bytes + bytes / 8 - 1);
    if (block)
        uncache(pool, block);
    return block;
}

static fy_status ask_driver(fy_device *device, fyi_block *block) {
    fyi_error before;
    fyi_error_save(&before);
    device->counters.allocations++;
    fy_status status = device->backend->allocate(device, block->capacity, &block->memory);
    if (status != FY_ERR_MEMORY)
        return status;
    /* Memory that was freed may be held by queued work until that has run. */
    trim(device, 0);
    FYI_TRY(fyi_queue_finish(device));
    fyi_error_restore(&before);
    device->counters.allocations++;
    return device->backend->allocate(device, block->capacity, &block->memory);
}

/* For a request that no cached block suits, so that any in its bin is a little too small. */
static uint64_t capacity_for(const struct fyi_pool *pool, size_t bytes) {
    int bin = bin_of(bytes);
    bool rounds = bytes < MEDIUM_BYTES || (bytes < LARGE_BYTES && pool->bins[bin].newest);
    return rounds ? bin_top(bin) : ((uint64_t)bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

static fyi_block *allocate(fy_device *device, size_t bytes) {
    struct fyi_pool *pool = device->pool;
    uint64_t budget = fyi_pool_budget(device);
    uint64_t largest = device->capabilities.max_allocation;
    uint64_t room = budget > pool->used ? budget - pool->used : 0;
    /* An atomic update of a narrow element takes in the whole word around it. */
    uint64_t least = ((uint64_t)bytes + 3) / 4 * 4;
    if (least > room)
        return fyi_fail_null(FY_ERR_MEMORY, "%zu bytes do not fit", bytes);
    if (least > largest)
        return fyi_fail_null(FY_ERR_MEMORY,
                             "%zu bytes exceed the largest allocation, %" PRIu64 " bytes", bytes,
                             largest);
    uint64_t capacity = capacity_for(pool, bytes);
    if (capacity > room || capacity > largest)
        capacity = least;
    uint64_t peak = larger(pool->peak_used, pool->used + capacity);
    uint64_t allowed = peak + peak / 2 + SPARE_BYTES;
    trim(device, (allowed < budget ? allowed : budget) - capacity);

    fyi_block *block = fyi_allocate(sizeof *block);
    if (!block)
        return NULL;
    block->capacity = (size_t)capacity;
    block->record = NULL;
    if (ask_driver(device, block) != FY_OK) {
        free(block);
        return NULL;
    }
    pool->reserved += capacity;
    pool->peak_reserved = larger(pool->peak_reserved, pool->reserved);
    return block;
}

/* Drops the lock while the parts above give back what they keep for reuse. */
static fyi_block *allocate_or_reclaim(fy_device *device, size_t bytes) {
    fyi_error before;
    fyi_error_save(&before);
    fyi_block *block = allocate(device, bytes);
    if (block || fy_error_code() != FY_ERR_MEMORY)
        return block;
    fyi_latch_leave(&device->pool->latch);
    bool freed = device->give_back_memory(device);
    fyi_latch_take(&device->pool->latch);
    if (!freed)
        return NULL;
    fyi_error_restore(&before);
    return allocate(device, bytes);
}

fyi_block *fyi_pool_take(fy_device *device, size_t bytes) {
    struct fyi_pool *pool = device->pool;
    if (fyi_device_ready(device) != FY_OK)
        return NULL;
    fyi_queue_expect(device, (double)bytes * FYI_STEPS_PER_BYTE); /* something will fill it */
    fyi_latch_take(&pool->latch);
    fyi_block *block = find_cached(pool, bytes);
    if (!block)
        block = allocate_or_reclaim(device, bytes);
    if (block) {
        int bin = bin_of(block->capacity);
        pool->live_blocks[bin]++;
        pool->live_bytes[bin] += block->capacity;
        pool->used += block->capacity;
        pool->peak_used = larger(pool->peak_used, pool->used);
    }
    fyi_latch_leave(&pool->latch);
    if (!block && fy_error_code() == FY_ERR_MEMORY)
        fyi_pool_explain_failure(device);
    return block;
}

void fyi_pool_give_back(fy_device *device, fyi_block *block) {
    struct fyi_pool *pool = device->pool;
    int bin = bin_of(block->capacity);
    fyi_latch_take(&pool->latch);
    pool->live_blocks[bin]--;
    pool->live_bytes[bin] -= block->capacity;
    pool->used -= block->capacity;
    if (pool->no_caching || pool->reserved > fyi_pool_budget(device)) {
        destroy(device, block);
    } else {
        push(&pool->bins[bin], BY_SIZE, block);
        push(&pool->cached, BY_AGE, block);
    }
    fyi_latch_leave(&pool->latch);
}

bool fyi_pool_empty(fy_device *device) {
    fyi_latch_take(&device->pool->latch);
    bool freed = trim(device, 0);
    fyi_latch_leave(&device->pool->latch);
    return freed;
}

fy_status fyi_pool_explain_failure(fy_device *device) {
    struct fyi_pool *pool = device->pool;
    fyi_latch_take(&pool->latch);
    uint64_t budget = fyi_pool_budget(device);
    fyi_set_error(FY_ERR_MEMORY,
                  "out of memory on %s: %s (%" PRIu64 " bytes used, %" PRIu64
                  " reserved, of a %s of %" PRIu64 ")",
                  device->name, fy_error_message(), pool->used, pool->reserved,
                  budget == pool->limit ? "limit" : "total", budget);
    fyi_latch_leave(&pool->latch);
    return FY_ERR_MEMORY;
}

fy_status fy_memory_info(fy_device *device, fy_memory_stats *stats) {
    if (!fyi_present("memory_info", device))
        return fyi_last_failure();
    FYI_TRY(fyi_device_ready(device));
    device->drop_unwanted(device);
    fyi_flights_poll(device);
    struct fyi_pool *pool = device->pool;
    fy_memory_stats now = {.total = device->capabilities.memory_bytes,
                           .free = device->backend->free_memory(device)};
    fyi_latch_take(&pool->latch);
    now.used = pool->used;
    now.reserved = pool->reserved;
    now.peak_used = pool->peak_used;
    now.peak_reserved = pool->peak_reserved;
    now.limit = pool->limit;
    fyi_latch_leave(&pool->latch);
    return fyi_info_write("memory_info", stats, &now, sizeof now);
}

fy_status fy_memory_reset_peaks(fy_device *device) {
    if (!fyi_present("memory_reset_peaks", device))
        return fyi_last_failure();
    struct fyi_pool *pool = device->pool;
    fyi_latch_take(&pool->latch);
    pool->peak_used = pool->used;
    pool->peak_reserved = pool->reserved;
    fyi_latch_leave(&pool->latch);
    return FY_OK;
}

fy_status fy_memory_set_caching(fy_device *device, bool enabled) {
    if (!fyi_present("memory_set_caching", device))
        return fyi_last_failure();
    fyi_latch_take(&device->pool->latch);
    device->pool->no_caching = !enabled;
    trim(device, enabled ? UINT64_MAX : 0);
    fyi_latch_leave(&device->pool->latch);
    return FY_OK;
}

fy_status fy_memory_set_limit(fy_device *device, uint64_t bytes) {
    if (!fyi_present("memory_set_limit", device))
        return fyi_last_failure();
    fyi_latch_take(&device->pool->latch);
    device->pool->limit = bytes;
    trim(device, fyi_pool_budget(device));
    fyi_latch_leave(&device->pool->latch);
    return FY_OK;
}

int64_t fy_memory_summary(fy_device *device, char *text, size_t capacity) {
    if (!fyi_present("memory_summary", device))
        return -1;
    struct fyi_pool *pool = device->pool;
    fyi_text out = {0};
    fyi_latch_take(&pool->latch);
    fyi_text_add(&out, "%s: %" PRIu64 " bytes used, %" PRIu64 " reserved\n", device->name,
                 pool->used, pool->reserved);
    fyi_text_add(&out, "%14s %8s %14s %8s %14s\n", "size up to", "live", "bytes", "cached",
                 "bytes");
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        uint64_t count = 0;
        uint64_t bytes = 0;
        for (fyi_block *block = pool->bins[bin].newest; block; block = block->next[BY_SIZE]) {
            count++;
            bytes += block->capacity;
        }
        if (count + pool->live_blocks[bin] > 0)
            fyi_text_add(&out,
                         "%14" PRIu64 " %8" PRIu64 " %14" PRIu64 " %8" PRIu64 " %14" PRIu64 "\n",
                         bin_top(bin), pool->live_blocks[bin], pool->live_bytes[bin], count, bytes);
    }
    fyi_latch_leave(&pool->latch);
    return fyi_text_deliver(&out, "memory_summary", text, capacity);
}
