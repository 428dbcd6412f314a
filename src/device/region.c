#include "device/region.h"

#include "device/interrupt.h"
#include "device/pool.h"
#include "device/queue.h"
#include "trace/log.h"

#include <ferry/memory.h>

#include <stdlib.h>

/* The largest of the pages in whole numbers of which drivers share memory: Apple's. */
#define PAGE_BYTES ((size_t)16384)

struct fyi_region {
    fy_device *device;
    fyi_region *older;
    int references; /* guarded, like the next, by the list's lock */
    bool is_owned;  /* fy_host_free has yet to be called */
    bool is_unified;
    fyi_lent extent; /* the bytes that callers may use, and whose they are */

    fyi_host_block block;
    bool is_drivers; /* the backend has allocated the block */
    bool is_borrowed;
    void *pages; /* Ferry's own, within which the block lies */
    size_t page_bytes;
    fyi_block *mirror;
    fyi_region *home; /* the allocation, of another kind or device, that lent bytes lie in */

    fyi_mutex turn; /* held while it changes hands */
    bool is_with_device;
    atomic_int users;
};

struct fyi_regions {
    fyi_mutex mutex; /* no other lock is taken, and no driver called, under it */
    _Atomic(fyi_region *) newest;
    atomic_size_t allocated;
};

fy_status fyi_regions_open(fy_device *device) {
    device->regions = fyi_allocate_zeroed(1, sizeof *device->regions);
    if (!device->regions)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->regions->mutex);
    return FY_OK;
}

void fyi_regions_close(fy_device *device) {
    free(device->regions);
}

fyi_mutex *fyi_regions_mutex(fy_device *device) {
    return &device->regions->mutex;
}

size_t fyi_regions_allocated(const fy_device *device) {
    return device->regions->allocated;
}

static bool holds(const fyi_region *region, const void *data, size_t bytes) {
    size_t offset = (uintptr_t)data - (uintptr_t)region->extent.data;
    return offset < region->extent.bytes && bytes <= region->extent.bytes - offset;
}

static bool overlaps(const fyi_region *region, const void *data, size_t bytes) {
    return holds(region, data, 1) || (uintptr_t)region->extent.data - (uintptr_t)data < bytes;
}

/* A reference to the newest region of a kind that passes the test. */
static fyi_region *find(fy_device *device, bool unified, const void *data, size_t bytes,
                        bool (*test)(const fyi_region *, const void *, size_t)) {
    if (!device->regions->newest)
        return NULL;
    fyi_lock(&device->regions->mutex);
    fyi_region *found = device->regions->newest;
    while (found && !(found->is_unified == unified && test(found, data, bytes)))
        found = found->older;
    if (found)
        found->references++;
    fyi_unlock(&device->regions->mutex);
    return found;
}

fyi_region *fyi_region_pinned(fy_device *device, const void *data, size_t bytes) {
    return find(device, false, data, bytes, holds);
}

bool fyi_is_in_pinned_region(fy_device *device, const void *data, size_t bytes) {
    if (!device->regions->newest)
        return false;
    fyi_lock(&device->regions->mutex);
    const fyi_region *found = device->regions->newest;
    while (found && (found->is_unified || !holds(found, data, bytes)))
        found = found->older;
    fyi_unlock(&device->regions->mutex);
    return found != NULL;
}

static fy_status copy_with_mirror(const fyi_region *region, bool to_host) {
    fy_device *device = region->device;
    fyi_address mirror = {region->mirror->memory};
    size_t bytes = region->extent.bytes;
    /* The block's last owner may have left work in the batch. */
    FYI_TRY(fyi_queue_launch_batch(device));
    FYI_TRY(to_host ? device->backend->read(device, mirror, region->extent.data, bytes)
                    : device->backend->write(device, mirror, region->extent.data, bytes));
    (to_host ? fyi_count_download : fyi_count_upload)(device, bytes);
    return FY_OK;
}

static fy_status hand_over(fyi_region *region, bool to_host) {
    fy_status status = FY_OK;
    fyi_lock(&region->turn);
    if (region->is_with_device == to_host && !(to_host && region->users > 0)) {
        fy_device *device = region->device;
        fyi_notice_delay();
        status = region->mirror
                     ? copy_with_mirror(region, to_host)
                     : device->backend->host_access->hand_over(device, &region->block, to_host);
        region->is_with_device = status == FY_OK ? !to_host : to_host;
    }
    fyi_unlock(&region->turn);
    return status;
}

static bool takes_turns(const fyi_region *region) {
    return region->mirror || region->is_borrowed;
}

fy_status fyi_region_begin_use(fyi_region *region) {
    region->users++;
    fy_status status = takes_turns(region) ? hand_over(region, false) : FY_OK;
    region->users -= status != FY_OK;
    return status;
}

void fyi_region_end_use(fyi_region *region) {
    region->users--;
}

static void return_borrowed(fyi_region *region) {
    fy_device *device = region->device;
    fyi_error earlier;
    fyi_error_save(&earlier);
    size_t unseen = region->is_with_device ? region->block.bytes : 0;
    fy_status status = hand_over(region, false);
    if (device->backend->give_back(device, region->block.memory, unseen) != FY_OK ||
        status != FY_OK)
        fyi_log(FY_LOG_WARNING, "releasing shared memory: %s", fy_error_message());
    fyi_error_restore(&earlier);
}

/* The child of a fork leaves what is the driver's as it is. */
static void destroy(fyi_region *region) {
    fy_device *device = region->device;
    bool has_driver = !fyi_device_is_inherited(device);
    if (region->is_borrowed && has_driver)
        return_borrowed(region);
    if (region->is_drivers && has_driver)
        device->backend->host_access->free(device, region->is_unified, &region->block);
    if (region->mirror) {
        /* Without its record, the block counts as in use by all that is queued. */
        free(region->mirror->record);
        region->mirror->record = NULL;
        fyi_pool_give_back(device, region->mirror);
    }
    if (region->pages)
        fyi_pages_free(region->pages, region->page_bytes);
    if (region->extent.release)
        region->extent.release(region->extent.context);
    fyi_region_release(region->home);
    free(region);
}

static bool is_allocated(const fyi_region *region) {
    return region->is_drivers || region->pages;
}

void fyi_region_release(fyi_region *region) {
    if (!region)
        return;
    struct fyi_regions *regions = region->device->regions;
    fyi_lock(&regions->mutex);
    bool is_last = --region->references == 0;
    if (is_last && regions->newest == region)
        regions->newest = region->older;
    for (fyi_region *each = regions->newest; is_last && each; each = each->older)
        if (each->older == region)
            each->older = region->older;
    regions->allocated -= is_last && is_allocated(region);
    fyi_unlock(&regions->mutex);
    if (is_last)
        destroy(region);
}

void fyi_region_end_loan(fyi_region *region, const fyi_lent *lent) {
    bool is_left = false;
    if (region && !is_allocated(region)) {
        fyi_lock(&region->device->regions->mutex);
        is_left = !region->extent.release && lent->bytes == region->extent.bytes;
        if (is_left) {
            region->extent.release = lent->release;
            region->extent.context = lent->context;
        }
        fyi_unlock(&region->device->regions->mutex);
    }
    fyi_region_release(region);
    if (!is_left && lent->release)
        lent->release(lent->context);
}

fy_status fyi_regions_hand_back(fy_device *device) {
    struct fyi_regions *regions = device->regions;
    fy_status status = FY_OK;
    for (fyi_region *region = NULL; region || regions->newest;) {
        fyi_lock(&regions->mutex);
        fyi_region *next = region ? region->older : regions->newest;
        while (next && !takes_turns(next))
            next = next->older;
        if (next)
            next->references++;
        fyi_unlock(&regions->mutex);
        fyi_region_release(region);
        if (!(region = next))
            break;
        status = status == FY_OK ? hand_over(region, true) : status;
    }
    return status;
}

static fyi_region *new_region(fy_device *device, bool unified) {
    fyi_region *region = fyi_allocate(sizeof *region);
    if (!region)
        return NULL;
    *region = (fyi_region){device, .references = 1, .is_unified = unified};
    fyi_mutex_init(&region->turn);
    return region;
}

/* Lists a region that has been made with success, and otherwise destroys it. */
static fy_status enlist(fyi_region *region, fy_status status) {
    if (status != FY_OK) {
        destroy(region);
        return status;
    }
    struct fyi_regions *regions = region->device->regions;
    fyi_lock(&regions->mutex);
    region->older = regions->newest;
    regions->newest = region;
    regions->allocated += is_allocated(region);
    fyi_unlock(&regions->mutex);
    return FY_OK;
}

static bool can_borrow(const fy_device *device, fyi_host_block *block, bool read_only) {
    const fyi_host_access *access = device->backend->host_access;
    return access->can_borrow && access->can_borrow(device, block, read_only);
}

static fy_status borrow(fyi_region *region) {
    fy_device *device = region->device;
    fyi_host_block *block = &region->block;
    FYI_TRY(device->backend->borrow(device, block->pointer, block->bytes, &block->memory));
    region->is_borrowed = region->is_with_device = true;
    return hand_over(region, true);
}

static fy_status take_pages(fyi_region *region) {
    size_t bytes = region->block.bytes;
    size_t whole = region->is_unified ? (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES : bytes;
    region->page_bytes = region->is_unified ? whole + PAGE_BYTES : whole;
    region->pages = fyi_pages_allocate(region->page_bytes);
    if (!region->pages)
        return fyi_fail(FY_ERR_MEMORY, "host_allocate: the system refused %zu bytes", bytes);
    size_t lead = region->is_unified ? (0 - (uintptr_t)region->pages) % PAGE_BYTES : 0;
    region->block = (fyi_host_block){(char *)region->pages + lead, whole};
    return FY_OK;
}

static fy_status allocate(fyi_region *region, size_t bytes) {
    fy_device *device = region->device;
    const fyi_host_access *access = device->backend->host_access;
    region->block.bytes = bytes;
    if (access)
        FYI_TRY(access->allocate(device, region->is_unified, &region->block));
    region->is_drivers = region->block.pointer != NULL;
    if (!region->is_drivers)
        FYI_TRY(take_pages(region));
    region->extent = (fyi_lent){region->block.pointer, bytes};
    if (!access || !region->is_unified || region->is_drivers)
        return FY_OK;
    if (can_borrow(device, &region->block, false))
        return borrow(region);
    region->mirror = fyi_pool_take(device, bytes);
    return region->mirror ? FY_OK : fyi_last_failure();
}

void *fy_host_allocate(fy_device *device, size_t bytes, const fy_host_options *given) {
    fy_host_options options;
    if (!fyi_present("host_allocate", device) ||
        fyi_options_read("host_allocate", given, &options, sizeof options) != FY_OK ||
        fyi_device_ready(device) != FY_OK)
        return NULL;
    if (bytes > SIZE_MAX / 2 || bytes > fyi_physical_memory())
        return fyi_fail_null(FY_ERR_MEMORY, "host_allocate: %zu bytes exceed the host's memory",
                             bytes);
    fyi_region *region = new_region(device, options.unified);
    if (!region)
        return NULL;
    region->is_owned = true;
    if (enlist(region, allocate(region, bytes > 0 ? bytes : 1)) != FY_OK)
        return NULL;
    return region->extent.data;
}

void fy_host_free(void *data) {
    for (fy_device *device = fyi_newest_device; data && device; device = device->older) {
        fyi_lock(&device->regions->mutex);
        fyi_region *found = device->regions->newest;
        while (found && !(found->is_owned && found->extent.data == data))
            found = found->older;
        if (found)
            found->is_owned = false;
        fyi_unlock(&device->regions->mutex);
        if (found) {
            fyi_region_release(found);
            return;
        }
    }
    if (data)
        fyi_set_error(FY_ERR_ARGUMENT,
                      "host_free: %p is not from fy_host_allocate, or has been freed", data);
}

static bool is_home(const fyi_region *region, const void *data, size_t bytes) {
    return is_allocated(region) && holds(region, data, bytes);
}

/* A reference to what fy_host_allocate has made for any device, if the bytes lie in that. */
static fyi_region *find_home(const fyi_lent *lent) {
    fyi_region *found = NULL;
    for (fy_device *device = fyi_newest_device; device && !found; device = device->older)
        for (int unified = 0; unified < 2 && !found; unified++)
            found = find(device, unified, lent->data, lent->bytes, is_home);
    return found;
}

static fy_status borrow_lent(const char *operation, fy_device *device, const fyi_lent *lent,
                             fyi_region **made) {
    fyi_region *other = find(device, true, lent->data, lent->bytes, overlaps);
    fyi_region_release(other);
    if (other)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the memory lies partly in some that %s shares already; wrap the "
                        "whole first",
                        operation, device->name);
    fyi_host_block block = {lent->data, lent->bytes};
    if (!can_borrow(device, &block, lent->read_only))
        return fyi_fail(FY_ERR_DEVICE,
                        "%s: %s cannot use this memory without a copy; allocate unified memory "
                        "for it",
                        operation, device->name);
    fyi_region *region = new_region(device, true);
    if (!region)
        return FY_ERR_MEMORY;
    region->block = block;
    region->home = find_home(lent);
    region->extent = (fyi_lent){lent->data, lent->bytes};
    FYI_TRY(enlist(region, borrow(region)));
    *made = region;
    return FY_OK;
}

fy_status fyi_region_unified(const char *operation, fy_device *device, const fyi_lent *lent,
                             fyi_region **region, fyi_address *address) {
    if (device->capabilities.host_memory) {
        *region = find_home(lent);
        *address = (fyi_address){lent->data};
        return FY_OK;
    }
    *region = find(device, true, lent->data, lent->bytes, holds);
    if (!*region)
        FYI_TRY(borrow_lent(operation, device, lent, region));
    const fyi_region *found = *region;
    *address = (fyi_address){found->mirror ? found->mirror->memory : found->block.memory,
                             (size_t)(lent->data - found->block.pointer)};
    return FY_OK;
}
