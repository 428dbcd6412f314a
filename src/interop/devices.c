#include "interop/devices.h"

#include "interop/dlpack.h"
#include "registry/drivers.h"
#include "registry/parts.h"
#include "registry/registry.h"
#include "registry/select.h"

#include <stdio.h>

#define MAX_ADOPTED 256

/* Readers need no lock: a device is stored before it is counted, and leaves only at shutdown. */
static fyi_mutex adoption_mutex = FYI_MUTEX_INIT;
static fy_device *adopted[MAX_ADOPTED];
static atomic_int adopted_count;

void fyi_forget_adopted_devices(void) {
    if (adopted_count > 0 && !fyi_device_is_inherited(adopted[0]))
        adopted_count = 0;
}

/* The listed OpenCL devices in their flat order, then the adopted ones; NULL after the last. */
static fy_device *opencl_device_at(int index) {
    int listed = 0;
    for (fy_device *device; (device = fyi_numbered_device(FYI_DEVICE_OPENCL, listed)); listed++)
        if (listed == index)
            return device;
    return index >= listed && index - listed < adopted_count ? adopted[index - listed] : NULL;
}

static fy_native_device handles_of(const fy_device *device) {
    const fyi_sharing *sharing = device->backend->sharing;
    fy_native_device native = {sizeof native, sharing ? sharing->api : FY_NATIVE_HOST};
    if (sharing && device->opened)
        sharing->describe(device, &native);
    return native;
}

fy_native_device fyi_native_device(const fy_device *device) {
    fy_native_device native = handles_of(device);
    if (native.api == FY_NATIVE_CUDA)
        native.index = device->identity.index;
    for (fy_device *other; native.api == FY_NATIVE_OPENCL; native.index++)
        if ((other = opencl_device_at(native.index)) == device || !other)
            break;
    return native;
}

fy_status fy_device_native(fy_device *device, fy_native_device *native) {
    if (!fyi_present("device_native", device))
        return fyi_last_failure();
    FYI_TRY(fyi_device_ready(device));
    /* The queue that is handed out never changes, and the application may time its work. */
    if (!device->shares_queue && device->backend->keep_time)
        FYI_TRY(device->backend->keep_time(device, true));
    fy_native_device found = fyi_native_device(device);
    if (found.api != FY_NATIVE_HOST) {
        device->shares_queue = true;
        FYI_TRY(device->catch_up(device));
    }
    return fyi_info_write("device_native", native, &found, sizeof found);
}

/* Any queue of the context will do if `queue` is NULL. */
static fy_device *opencl_device_using(const void *context, const void *queue) {
    fy_device *device;
    for (int i = 0; (device = opencl_device_at(i)); i++) {
        fy_native_device native = handles_of(device);
        if (context && native.context == context && (!queue || native.queue == queue))
            break;
    }
    return device;
}

static fy_device *adopt(const char *operation, void *context, void *queue) {
    int index = adopted_count;
    if (index == MAX_ADOPTED)
        return fyi_fail_null(FY_ERR_DEVICE, "%s: the limit of %d adopted queues has been reached",
                             operation, MAX_ADOPTED);
    fy_device *device =
        fyi_driver_of(FYI_DEVICE_OPENCL)->backend->sharing->adopt(operation, context, queue);
    if (!device || fyi_device_assemble(device) != FY_OK)
        return NULL;
    snprintf(device->name, sizeof device->name, "adopted:%d", index);
    device->shares_queue = true;
    if (fyi_device_admit(device) != FY_OK)
        return NULL;
    adopted[index] = device;
    adopted_count++;
    return device;
}

/* Loads the driver, and fails if it cannot be called. */
static fy_status check_opencl(const char *operation) {
    if (fy_backend_check("opencl") != FY_OK)
        return fyi_fail(fyi_last_failure(), "%s: %s", operation, fy_error_message());
    fy_device *first = opencl_device_at(0);
    return first && fyi_device_is_inherited(first) ? fyi_device_ready(first) : FY_OK;
}

fy_device *fy_device_from_opencl(void *context, void *queue) {
    const char *operation = "device_from_opencl";
    if (!context || !queue)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the %s is NULL", operation,
                             context ? "queue" : "context");
    if (check_opencl(operation) != FY_OK)
        return NULL;
    fyi_lock(&adoption_mutex);
    fy_device *device = opencl_device_using(context, queue);
    if (!device)
        device = adopt(operation, context, queue);
    fyi_unlock(&adoption_mutex);
    return device;
}

static fy_device *opencl_device_for(const char *operation, int id, void *memory) {
    if (check_opencl(operation) != FY_OK)
        return NULL;
    fy_device *device = opencl_device_at(id);
    void *context =
        memory ? fyi_driver_of(FYI_DEVICE_OPENCL)->backend->sharing->context_of(memory) : NULL;
    if (memory && !(context && device && handles_of(device).context == context))
        device = opencl_device_using(context, NULL);
    if (device)
        return fyi_device_admit(device) == FY_OK ? device : NULL;
    if (!memory)
        return fyi_fail_null(FY_ERR_DEVICE, "%s: there is no OpenCL device %d", operation, id);
    return fyi_fail_null(FY_ERR_DEVICE,
                         "%s: the cl_mem belongs to a context that Ferry does not know; adopt it "
                         "with fy_device_from_opencl",
                         operation);
}

fy_device *fyi_device_for_dlpack(const char *operation, int type, int id, void *memory) {
    char name[32];
    switch (type) {
    case FYI_DL_CPU:
    case FYI_DL_CUDA_HOST:
    case FYI_DL_ROCM_HOST:
        return fy_device_get("cpu");
    case FYI_DL_CUDA:
    case FYI_DL_CUDA_MANAGED:
        snprintf(name, sizeof name, "nvcuda:%d", id);
        return fy_device_get(name);
    case FYI_DL_OPENCL:
        return opencl_device_for(operation, id, memory);
    default:
        return fyi_fail_null(FY_ERR_DEVICE,
                             "%s: DLPack device type %d is not host, CUDA or OpenCL memory; copy "
                             "the tensor to the host first",
                             operation, type);
    }
}

fy_device *fy_device_from_dlpack(int device_type, int device_id) {
    return fyi_device_for_dlpack("device_from_dlpack", device_type, device_id, NULL);
}
