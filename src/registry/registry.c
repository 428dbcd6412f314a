#include "registry/registry.h"

#include "backends.h"
#include "base/float_mode.h"
#include "platform/config.h"
#include "registry/parts.h"
#include "registry/select.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fyi_mutex host_mutex = FYI_MUTEX_INIT;
static _Atomic(fy_device *) host;

static atomic_bool listed;
static fyi_mutex drivers_mutex = FYI_MUTEX_INIT; /* guards the rest until `listed` is set */
static bool drivers_started; /* one is being loaded, or has given a device; no shutdown undoes it */
static bool drivers_inherited;
static bool is_starved;
static const fyi_driver_row *being_listed;
static fyi_listing *listings;
static size_t listing_count;

static void add_host(fy_device *device) {
    if (fyi_device_assemble(device) != FY_OK)
        return;
    snprintf(device->name, sizeof device->name, "cpu");
    snprintf(device->selectors, sizeof device->selectors, "cpu");
    snprintf(device->id, sizeof device->id, "id:cpu");
    host = device;
}

fy_device *fyi_host_device(void) {
    if (!host) {
        fyi_lock(&host_mutex);
        if (!host)
            fyi_host_backend.list(add_host);
        fyi_unlock(&host_mutex);
    }
    return host;
}

static void add_listing(fy_device *device) {
    if (fyi_device_assemble(device) != FY_OK) {
        is_starved = true;
        return;
    }
    fyi_listing *grown = fyi_reallocate(listings, (listing_count + 1) * sizeof *listings);
    if (!grown) {
        is_starved = true;
        fyi_device_dismantle(device);
        return;
    }
    listings = grown;
    listings[listing_count++] = (fyi_listing){.device = device, .driver = being_listed};
}

static void list_driver(fyi_driver_row *source) {
    size_t before = listing_count;
    being_listed = source;
    if (drivers_inherited)
        fyi_set_error(FY_ERR_DEVICE,
                      "the drivers were loaded before a fork and cannot serve the child");
    else if (source->backend->list(add_listing) == FY_ERR_MEMORY)
        is_starved = true;
    snprintf(source->absence, sizeof source->absence, "%.1000s",
             listing_count == before ? fy_error_message() : "");
}

static void drop_listings(void) {
    free(listings);
    listings = NULL;
    listing_count = 0;
}

/* A device's name depends on what the other drivers have, so all are listed together. */
static fy_status list_drivers(void) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    bool started_earlier = drivers_started;
    drivers_started = true;
    is_starved = false;
    for (fyi_driver_row *row = fyi_drivers; row->backend && !is_starved; row++)
        list_driver(row);
    if (is_starved) {
        for (size_t i = 0; i < listing_count; i++)
            fyi_device_dismantle(listings[i].device);
        drop_listings();
        return fyi_fail(FY_ERR_MEMORY, "out of host memory while listing the devices");
    }
    drivers_started = started_earlier || listing_count > 0;
    fyi_number_devices(listings, listing_count);
    fyi_error_restore(&earlier);
    listed = true;
    return FY_OK;
}

/* Another thread may have been halfway through the list. */
static void after_fork_in_child(void) {
    fyi_mutex_init(&drivers_mutex);
    drivers_inherited = drivers_started;
    if (!listed) {
        listings = NULL;
        listing_count = 0;
    }
}

static void watch_forks(void) {
    fyi_at_fork(NULL, NULL, after_fork_in_child);
}

fy_status fyi_list_drivers(void) {
    static fyi_once once = FYI_ONCE_INIT;
    if (listed)
        return FY_OK;
    fyi_call_once(&once, watch_forks);
    fyi_lock(&drivers_mutex);
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fy_status status = listed ? FY_OK : list_drivers();
    fyi_float_mode_leave(&mode);
    fyi_unlock(&drivers_mutex);
    return status;
}

void fyi_forget_listed_devices(void) {
    host = NULL;
    if (drivers_inherited)
        return;
    listed = false;
    drop_listings();
}

const fyi_listing *fyi_listings(size_t *count) {
    *count = fyi_driver_device_count();
    return *count > 0 ? listings : NULL;
}

size_t fyi_driver_device_count(void) {
    return fyi_list_drivers() == FY_OK ? listing_count : 0;
}

fy_device *fyi_driver_device_at(size_t index) {
    return index < fyi_driver_device_count() ? listings[index].device : NULL;
}

fy_device *fyi_numbered_device(fyi_device_kind kind, int index) {
    for (size_t i = 0; i < fyi_driver_device_count(); i++)
        if (listings[i].index[kind] == index)
            return listings[i].device;
    return NULL;
}

size_t fy_device_count(void) {
    if (fy_is_cpu_forced())
        return 1;
    return fyi_list_drivers() == FY_OK ? 1 + listing_count : 0;
}

fy_device *fy_device_at(size_t index) {
    if (fyi_config_check() != FY_OK)
        return NULL;
    if (index == 0)
        return fyi_host_device();
    size_t count = fy_device_count();
    if (count == 0)
        return NULL;
    if (index >= count)
        return fyi_fail_null(FY_ERR_DEVICE, "device_at: index %zu is not below the count, %zu%s",
                             index, count, fy_is_cpu_forced() ? "; " FYI_FORCED_CPU : "");
    return fyi_driver_device_at(index - 1);
}

const char *fy_device_name(const fy_device *device) {
    return fyi_present("device_name", device) ? device->name : NULL;
}

static const char *note_of(const fy_device *device) {
    for (size_t i = 0; device != host && i < listing_count; i++)
        if (listings[i].device == device)
            return listings[i].note;
    return "";
}

static const char *matmul_provider(fy_device *device) {
    const char *library = NULL;
    if (device->backend->gemm_provider && !device->identity.unusable[0] &&
        !fyi_device_is_inherited(device))
        library = device->backend->gemm_provider(device);
    return library ? library : "built-in";
}

fy_status fy_device_info(fy_device *device, fy_device_properties *properties) {
    if (!fyi_present("device_info", device))
        return fyi_last_failure();
    const fyi_identity *identity = &device->identity;
    const fy_device_properties found = {
        .name = identity->name,
        .vendor = identity->vendor,
        .backend = device->backend->name,
        .platform = identity->platform,
        .driver_version = identity->driver_version,
        .architecture = identity->architecture,
        .id = device->id,
        .selectors = device->selectors,
        .matmul_provider = matmul_provider(device),
        .memory_bytes = device->capabilities.memory_bytes,
        .max_allocation_bytes = device->capabilities.max_allocation,
        .compute_units = device->capabilities.compute_units,
        .is_gpu = identity->is_gpu,
        .has_fp64 = device->capabilities.fp64,
        .problem = identity->unusable,
        .note = note_of(device),
        .platform_version = identity->platform_version,
        .is_gpu_shaped = device->capabilities.gpu_shaped,
    };
    return fyi_info_write("device_info", properties, &found, sizeof found);
}

static fy_status check_driver(const fyi_driver_row *source) {
    if (fy_is_cpu_forced())
        return fyi_fail(FY_ERR_UNAVAILABLE, FYI_FORCED_CPU);
    FYI_TRY(fyi_list_drivers());
    if (source->absence[0])
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s", source->absence);
    const char *problem = "";
    for (size_t i = listing_count; i-- > 0;) {
        const fy_device *device = listings[i].device;
        if (device->backend != source->backend)
            continue;
        problem = device->identity.unusable;
        if (!problem[0])
            return FY_OK;
    }
    return fyi_fail(FY_ERR_UNAVAILABLE, "no device can be used: %s", problem);
}

const char *fy_backend_name(size_t index) {
    size_t count = 0;
    while (fyi_drivers[count].backend)
        count++;
    if (index == 0)
        return fyi_host_backend.name;
    return index <= count ? fyi_drivers[count - index].backend->name : NULL;
}

fy_status fy_backend_check(const char *backend) {
    if (!backend)
        return fyi_fail(FY_ERR_ARGUMENT, "backend_check: the name is NULL");
    FYI_TRY(fyi_config_check());
    if (strcmp(backend, fyi_host_backend.name) == 0)
        return FY_OK;
    for (const fyi_driver_row *row = fyi_drivers; row->backend; row++)
        if (strcmp(backend, row->backend->name) == 0)
            return check_driver(row);
    fyi_set_error(FY_ERR_ARGUMENT, "backend_check: \"%.64s\" is not %s", backend,
                  fy_backend_name(0));
    for (size_t i = 1; fy_backend_name(i); i++)
        fyi_set_error(FY_ERR_ARGUMENT, "%s%s %s", fy_error_message(),
                      fy_backend_name(i + 1) ? "," : " or", fy_backend_name(i));
    return FY_ERR_ARGUMENT;
}
