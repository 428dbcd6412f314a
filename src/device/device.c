#include "device/device.h"

#include "base/dtype.h"
#include "base/float_mode.h"
#include "device/choices.h"
#include "device/tuning_file.h"
#include "platform/config.h"
#include "trace/log.h"
#include "trace/trace.h"

/* A child's count is one above its parent's. A driver serves only the process that loaded it. */
static atomic_uint generation;

_Atomic(fy_device *) fyi_newest_device;

static void count_fork(void) {
    generation++;
}

static void watch_forks(void) {
    fyi_at_fork(NULL, NULL, count_fork);
}

static unsigned process_generation(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, watch_forks);
    return generation;
}

fy_device *fyi_device_new(const fyi_backend *backend) {
    fy_device *device = fyi_allocate_zeroed(1, sizeof *device);
    if (!device)
        return NULL;
    device->backend = backend;
    device->generation = process_generation();
    fyi_mutex_init(&device->open_mutex);
    return device;
}

bool fyi_device_is_inherited(const fy_device *device) {
    return !device->capabilities.host_memory &&
           device->generation != atomic_load_explicit(&generation, memory_order_relaxed);
}

fy_status fyi_device_open(fy_device *device) {
    if (fyi_device_is_inherited(device))
        return fyi_fail(FY_ERR_DEVICE,
                        "%s: its driver was loaded before a fork and cannot serve the child; use "
                        "\"cpu\" here, or fork before using any other device",
                        device->name);
    if (atomic_load_explicit(&device->opened, memory_order_acquire))
        return FY_OK;
    if (device->identity.unusable[0])
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s: %s", device->name, device->identity.unusable);
    FYI_TRY(fyi_trace_open());
    fyi_lock(&device->open_mutex);
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fy_status status = device->opened ? FY_OK : device->backend->open(device);
    fyi_float_mode_leave(&mode);
    if (status == FY_OK && !device->opened) {
        device->choices.answers = device->tuning;
        device->choices.saved = fyi_tuning_file_read(device);
        fyi_choices_apply(device);
        device->compile_mode = fyi_config()->compile;
        fyi_log(FY_LOG_INFO, "%s: opened %s", device->name, device->identity.name);
    }
    device->opened = status == FY_OK;
    fyi_unlock(&device->open_mutex);
    return status;
}

fy_status fyi_device_check_type(const char *operation, const fy_device *device, fy_dtype dtype) {
    if (device->capabilities.fp64 || !fyi_needs_fp64(dtype))
        return FY_OK;
    return fyi_fail(FY_ERR_TYPE,
                    "%s: %s has no fp64 and cannot hold %s; cast to %s, as in "
                    "fy_to_as(x, device, %s)",
                    operation, device->name, fy_dtype_name(dtype), dtype == FY_F64 ? "f32" : "c64",
                    dtype == FY_F64 ? "FY_F32" : "FY_C64");
}

fy_status fy_set_compile_mode(fy_device *device, fy_compile_mode mode) {
    if (!fyi_present("set_compile_mode", device))
        return fyi_last_failure();
    if ((unsigned)mode > FY_COMPILE_NEVER)
        return fyi_fail(FY_ERR_ARGUMENT, "set_compile_mode: %d is not a mode of compiling",
                        (int)mode);
    FYI_TRY(fyi_device_ready(device));
    device->compile_mode = mode;
    return FY_OK;
}

fy_status fy_device_counters(const fy_device *device, fy_counters *counters) {
    if (!fyi_present("device_counters", device))
        return fyi_last_failure();
    FYI_TRY(device->catch_up((fy_device *)device));
    const fyi_counters *live = &device->counters;
    fy_counters now = {
        .launches = live->launches,
        .compilations = live->compilations,
        .uploads = live->uploads,
        .uploaded_bytes = live->uploaded_bytes,
        .downloads = live->downloads,
        .downloaded_bytes = live->downloaded_bytes,
        .computed_bytes = live->computed_bytes,
        .allocations = live->allocations,
        .cache_loads = live->cache_loads,
    };
    return fyi_info_write("device_counters", counters, &now, sizeof now);
}
