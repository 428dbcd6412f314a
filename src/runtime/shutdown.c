#include "device/region.h"
#include "fusion/graph.h"
#include "interop/devices.h"
#include "registry/current.h"
#include "registry/parts.h"
#include "registry/registry.h"
#include "tensor/record.h"
#include "trace/trace.h"

#include <ferry/memory.h>
#include <ferry/shutdown.h>

/* A child's inherited devices are left as they are: closing them would call their driver. */
static fy_device *next_own_device(const fy_device *previous) {
    fy_device *device = previous ? previous->older : fyi_newest_device;
    while (device && fyi_device_is_inherited(device))
        device = device->older;
    return device;
}

/* A cache may hold tensors, so these go before the tensors are counted. */
static void release_caches(void) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    for (fy_device *device = NULL; (device = next_own_device(device));)
        fy_release_caches(device);
    fyi_error_restore(&earlier);
}

static fy_status check_unused(fy_device *device) {
    fyi_graph_lock(device);
    size_t tensors = device->graph->handle_count;
    fyi_graph_unlock(device);
    size_t timers = device->timer_count;
    size_t recordings = device->recording_count;
    size_t blocks = fyi_regions_allocated(device);
    if (tensors + timers + recordings + blocks == 0)
        return FY_OK;
    return fyi_fail(FY_ERR_ARGUMENT,
                    "shutdown: %s still has %zu tensors, pins included, %zu timers, %zu "
                    "recordings and %zu blocks of host memory; free them first",
                    device->name, tensors, timers, recordings, blocks);
}

fy_status fy_shutdown(void) {
    release_caches();
    for (fy_device *device = NULL; (device = next_own_device(device));)
        FYI_TRY(check_unused(device));
    fyi_trace_close();
    fyi_forget_current_devices();
    fyi_forget_adopted_devices();
    fyi_forget_listed_devices();
    fy_status status = FY_OK;
    for (fy_device *device; (device = next_own_device(NULL));) {
        fy_status closed = fyi_device_dismantle(device);
        status = closed == FY_OK ? status : closed;
    }
    fyi_records_shut_down();
    return status;
}
