/* The OpenCL backend's table, its contexts and its queues. */
#include "opencl/opencl.h"

#include "platform/signals.h"

#include <stdlib.h>

fy_status fyi_cl_check(const fy_device *device, const char *action, cl_int code) {
    if (code == 0)
        return FY_OK;
    bool memory = code == FYI_CL_MEM_OBJECT_ALLOCATION_FAILURE || code == FYI_CL_OUT_OF_HOST_MEMORY;
    return fyi_fail(memory ? FY_ERR_MEMORY : FY_ERR_DRIVER, "%s %s %s: %s (%d)", device->name,
                    memory ? "has no memory to" : "failed to", action, fyi_cl_error_name(code),
                    (int)code);
}

static fy_status create_queue(fy_device *device) {
    fyi_cl_device *state = fyi_cl_state(device);
    const intptr_t properties[] = {FYI_CL_CONTEXT_PLATFORM, (intptr_t)state->platform, 0};
    cl_int code;
    state->context = fyi_cl.CreateContext(properties, 1, &state->id, NULL, NULL, &code);
    FYI_TRY(fyi_cl_check(device, "create a context", code));
    state->queue =
        fyi_cl.CreateCommandQueue(state->context, state->id, FYI_CL_QUEUE_PROFILING_ENABLE, &code);
    if (code != 0)
        fyi_cl.ReleaseContext(state->context);
    return fyi_cl_check(device, "create a queue", code);
}

static fy_status open_device(fy_device *device) {
    if (device->identity.unusable[0])
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s cannot be used: %s", device->name,
                        device->identity.unusable);
    if (fyi_cl_state(device)->is_adopted)
        return FY_OK;
    fyi_signals_save();
    fy_status status = create_queue(device);
    fyi_signals_restore();
    return status;
}

static fy_status synchronize(fy_device *device) {
    return fyi_cl_check(device, "finish its work", fyi_cl.Finish(fyi_cl_state(device)->queue));
}

static fy_status place_fence(fy_device *device, void **fence) {
    cl_command_queue queue = fyi_cl_state(device)->queue;
    cl_event event;
    FYI_TRY(fyi_cl_check(device, "queue a marker",
                         fyi_cl.EnqueueMarkerWithWaitList(queue, 0, NULL, &event)));
    cl_int code = fyi_cl.Flush(queue);
    if (code == 0)
        *fence = event;
    else
        fyi_cl.ReleaseEvent(event);
    return fyi_cl_check(device, "start its work", code);
}

static fy_status fence_reached(fy_device *device, void *fence, bool wait, bool *reached) {
    cl_event event = fence;
    cl_int code = wait ? fyi_cl.WaitForEvents(1, &event) : 0;
    cl_int progress = FYI_CL_COMPLETE;
    if (!wait || code != 0) {
        /* A command that failed has the reason as its status. */
        cl_int asked = fyi_cl.GetEventInfo(event, FYI_CL_EVENT_COMMAND_EXECUTION_STATUS,
                                           sizeof progress, &progress, NULL);
        if (progress < 0)
            code = progress;
        else if (code == 0)
            code = asked;
    }
    *reached = code == 0 && progress == FYI_CL_COMPLETE;
    return fyi_cl_check(device, "finish its work", code);
}

static cl_ulong end_time(cl_event event) {
    cl_ulong ticks;
    cl_int code = fyi_cl.GetEventProfilingInfo(event, FYI_CL_PROFILING_COMMAND_END, sizeof ticks,
                                               &ticks, NULL);
    return code == 0 ? ticks : 0;
}

static fy_status fence_seconds(fy_device *device, void *from, void *to, double *seconds) {
    cl_ulong start = end_time(from);
    cl_ulong end = end_time(to);
    if (start == 0 || end == 0)
        return fyi_fail(FY_ERR_UNAVAILABLE, "the driver of %s does not time its work",
                        device->name);
    *seconds = end > start ? (double)(end - start) * fyi_cl_state(device)->seconds_per_tick : 0;
    return FY_OK;
}

static void fence_release(fy_device *device, void *fence) {
    (void)device;
    fyi_cl.ReleaseEvent(fence);
}

static void release_caches(fy_device *device) {
    fyi_cl_release_blas(device);
    fyi_cl_release_staging(device);
}

static fyi_mutex drain_mutex = FYI_MUTEX_INIT;
static _Atomic(fy_device *) first_to_drain;

static void drain(void) {
    for (fy_device *device = first_to_drain; device; device = fyi_cl_state(device)->next_to_drain)
        if (!fyi_device_is_inherited(device))
            fyi_cl.Finish(fyi_cl_state(device)->queue);
}

void fyi_cl_drain_at_exit(fy_device *device) {
    if (device->identity.family != FYI_FAMILY_POCL)
        return;
    fyi_cl_device *state = fyi_cl_state(device);
    fyi_lock(&drain_mutex);
    if (!state->drains_at_exit && (first_to_drain || atexit(drain) == 0)) {
        state->drains_at_exit = true;
        state->next_to_drain = first_to_drain;
        first_to_drain = device;
    }
    fyi_unlock(&drain_mutex);
}

const fyi_backend fyi_opencl_backend = {
    .name = "opencl",
    .prelude = "dialect/opencl.h",
    .list = fyi_cl_list,
    .open = open_device,
    .allocate = fyi_cl_allocate,
    .free = fyi_cl_free,
    .free_memory = fyi_cl_free_memory,
    .write = fyi_cl_write,
    .read = fyi_cl_read,
    .compile = fyi_cl_compile,
    .export_kernel = fyi_cl_export_kernel,
    .release_kernel = fyi_cl_release_kernel,
    .launch = fyi_cl_launch,
    .synchronize = synchronize,
    .fence = place_fence,
    .fence_reached = fence_reached,
    .fence_seconds = fence_seconds,
    .fence_release = fence_release,
    .gemm = fyi_cl_gemm,
    .gemm_provider = fyi_cl_gemm_provider,
    .release_caches = release_caches,
    .sharing = &fyi_cl_sharing,
};
