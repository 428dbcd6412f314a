#include "registry/parts.h"

#include "codegen/part_choice.h"
#include "codegen/recent.h"
#include "device/batch.h"
#include "device/flight.h"
#include "device/pool.h"
#include "device/queue.h"
#include "device/span.h"
#include "fusion/deferred.h"
#include "kernel/cache.h"
#include "kernel/hot.h"
#include "kernel/setups.h"

#include <ferry/memory.h>

#include <stdlib.h>

typedef struct part {
    fy_status (*open)(fy_device *device);
    void (*close)(fy_device *device);
    /* The rest are optional. The first two drop what the part keeps for reuse: in device memory,
     * telling whether there was any, and otherwise. */
    bool (*trim_memory)(fy_device *device);
    void (*trim)(fy_device *device);
    /* The lock, of either kind, of a part that the child of a fork goes on using. */
    fyi_mutex *(*mutex)(fy_device *device);
    fyi_latch *(*latch)(fy_device *device);
    void (*reset_in_child)(fy_device *device);
} part;

/* A part uses only those after it, so they are locked, trimmed and closed in this order. */
static const part parts[] = {
    {fyi_setups_open, fyi_setups_close, .trim_memory = fyi_setups_clear, .mutex = fyi_setups_mutex},
    {fyi_graph_open, fyi_graph_close, .trim_memory = fyi_deferred_abandon,
     .trim = fyi_graph_free_spares, .latch = fyi_graph_latch,
     .reset_in_child = fyi_graph_forget_waiters},
    {fyi_part_choice_open, fyi_part_choice_close},
    {fyi_recent_open, fyi_recent_close},
    {fyi_hot_open, fyi_hot_close, .trim = fyi_hot_clear},
    {fyi_kernel_cache_open, fyi_kernel_cache_close, .trim = fyi_kernel_cache_clear},
    {fyi_flights_open, fyi_flights_close, .trim_memory = fyi_flights_trim,
     .mutex = fyi_flights_mutex},
    {fyi_pool_open, fyi_pool_close, .trim_memory = fyi_pool_empty, .latch = fyi_pool_latch},
    {fyi_queue_open, fyi_queue_close},
    {fyi_batch_open, fyi_batch_close, .trim_memory = fyi_batch_trim},
    {fyi_timeline_open, fyi_timeline_close},
    {fyi_regions_open, fyi_regions_close, .mutex = fyi_regions_mutex},
};

#define PARTS_END (parts + FYI_COUNT(parts))

static fyi_mutex list_mutex = FYI_MUTEX_INIT;

/* No other thread may be halfway through a device's records when the process forks: the child goes
 * on using those of "cpu", and frees the tensors of the others. */
static void before_fork(void) {
    fyi_lock(&list_mutex);
    for (fy_device *device = fyi_newest_device; device; device = device->older)
        fyi_hot_pause(device);
    for (const part *each = parts; each < PARTS_END; each++)
        for (fy_device *device = fyi_newest_device; device; device = device->older) {
            if (each->mutex)
                fyi_lock(each->mutex(device));
            if (each->latch)
                fyi_latch_take(each->latch(device));
        }
}

static void after_fork(void) {
    for (const part *each = parts; each < PARTS_END; each++)
        for (fy_device *device = fyi_newest_device; device; device = device->older) {
            if (each->mutex)
                fyi_unlock(each->mutex(device));
            if (each->latch)
                fyi_latch_leave(each->latch(device));
        }
    for (fy_device *device = fyi_newest_device; device; device = device->older)
        fyi_hot_resume(device);
    fyi_unlock(&list_mutex);
}

static void after_fork_in_child(void) {
    for (fy_device *device = fyi_newest_device; device; device = device->older) {
        fyi_mutex_init(&device->open_mutex);
        for (const part *each = parts; each < PARTS_END; each++)
            if (each->reset_in_child)
                each->reset_in_child(device);
    }
    after_fork();
}

static void watch_forks(void) {
    fyi_at_fork(before_fork, after_fork, after_fork_in_child);
}

static bool give_back_memory(fy_device *device) {
    bool freed = false;
    for (const part *each = parts; each < PARTS_END; each++)
        freed |= each->trim_memory && each->trim_memory(device);
    return freed;
}

static fy_status close_from(const part *first, fy_device *device) {
    for (const part *each = first; each < PARTS_END; each++)
        each->close(device);
    fy_status status = device->backend->close(device);
    free(device);
    return status;
}

fy_status fyi_device_assemble(fy_device *device) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, watch_forks);
    for (const part *opened = PARTS_END; opened > parts; opened--) {
        fy_status status = opened[-1].open(device);
        if (status != FY_OK) {
            close_from(opened, device);
            return status;
        }
    }
    device->give_back_memory = give_back_memory;
    device->catch_up = fyi_deferred_catch_up;
    device->drop_unwanted = fyi_deferred_abandon;
    fyi_lock(&list_mutex);
    device->older = fyi_newest_device;
    fyi_newest_device = device;
    fyi_unlock(&list_mutex);
    return FY_OK;
}

fy_status fyi_device_dismantle(fy_device *device) {
    fyi_lock(&list_mutex);
    if (fyi_newest_device == device)
        fyi_newest_device = device->older;
    for (fy_device *other = fyi_newest_device; other; other = other->older)
        if (other->older == device)
            other->older = device->older;
    fyi_unlock(&list_mutex);
    return close_from(parts, device);
}

fy_status fy_memory_empty_cache(fy_device *device) {
    if (!fyi_present("memory_empty_cache", device))
        return fyi_last_failure();
    give_back_memory(device);
    return FY_OK;
}

fy_status fy_release_caches(fy_device *device) {
    if (!fyi_present("release_caches", device))
        return fyi_last_failure();
    if (!device->opened)
        return FY_OK;
    if (fyi_device_is_inherited(device))
        return fyi_device_ready(device);
    /* A lost device fails the wait, and its caches go all the same. */
    fy_status status = fyi_queue_finish(device);
    give_back_memory(device);
    for (const part *each = parts; each < PARTS_END; each++)
        if (each->trim)
            each->trim(device);
    if (device->backend->release_caches)
        device->backend->release_caches(device);
    return status;
}
