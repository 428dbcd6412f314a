/* Fences: places in the queue, and the time at which the device passed them. */
#include "opencl/opencl.h"

#include <stdlib.h>

#define WORD_BYTES ((size_t)4)

typedef fyi_cl_fence fence;

static void drop(fence *marker) {
    if (--marker->references == 0)
        free(marker);
}

/* A wait can return before the callback has run, so whichever asks first sets the time. */
static uint64_t host_time(fence *marker) {
    uint_least64_t unknown = 0;
    atomic_compare_exchange_strong(&marker->host_time, &unknown, fyi_nanoseconds());
    return marker->host_time;
}

static void FYI_CL_CALL on_completion(cl_event event, cl_int status, void *marker) {
    (void)event;
    (void)status;
    host_time(marker);
    drop(marker);
    fyi_cl_awaited_callbacks--;
}

/* GPU drivers time only real commands well. Intel's stamps a marker before earlier work has ended,
 * and others may give it no time at all. */
fy_status fyi_cl_prepare_fences(fy_device *device) {
    fyi_cl_device *state = fyi_cl_state(device);
    if (!device->identity.is_gpu || state->needs_host_clock)
        return FY_OK;
    void *words;
    FYI_TRY(fyi_cl_allocate(device, 2 * WORD_BYTES, &words));
    state->fence_words = words;
    return FY_OK;
}

static cl_int enqueue_fence(const fyi_cl_device *state, cl_event *event) {
    if (!state->fence_words || !state->queues.is_timed)
        return fyi_cl.EnqueueMarkerWithWaitList(state->queue, 0, NULL, event);
    return fyi_cl.EnqueueCopyBuffer(state->queue, state->fence_words, state->fence_words, 0,
                                    WORD_BYTES, WORD_BYTES, 0, NULL, event);
}

fy_status fyi_cl_place_fence(fy_device *device, void **handle) {
    const fyi_cl_device *state = fyi_cl_state(device);
    fence *marker = fyi_allocate_zeroed(1, sizeof *marker);
    if (!marker)
        return FY_ERR_MEMORY;
    cl_int code = enqueue_fence(state, &marker->event);
    if (code != 0) {
        free(marker);
        return fyi_cl_check(device, "queue a marker", code);
    }
    bool reads_clock = state->needs_host_clock && state->queues.is_timed;
    marker->references = reads_clock ? 2 : 1;
    if (reads_clock &&
        fyi_cl.SetEventCallback(marker->event, FYI_CL_COMPLETE, on_completion, marker) != 0)
        marker->references = 1;
    else if (reads_clock)
        fyi_cl_awaited_callbacks++;
    code = fyi_cl.Flush(state->queue);
    if (code == 0)
        *handle = marker;
    else
        fyi_cl_fence_release(device, marker);
    return fyi_cl_check(device, "start its work", code);
}

fy_status fyi_cl_fence_reached(fy_device *device, void *handle, bool wait, bool *reached) {
    const fence *marker = handle;
    cl_int code = wait ? fyi_cl.WaitForEvents(1, &marker->event) : 0;
    cl_int progress = FYI_CL_COMPLETE;
    if (!wait || code != 0) {
        /* A command that failed has the reason as its status. */
        cl_int asked = fyi_cl.GetEventInfo(marker->event, FYI_CL_EVENT_COMMAND_EXECUTION_STATUS,
                                           sizeof progress, &progress, NULL);
        if (progress < 0)
            code = progress;
        else if (code == 0)
            code = asked;
    }
    *reached = code == 0 && progress == FYI_CL_COMPLETE;
    return fyi_cl_check(device, "finish its work", code);
}

/* In ticks; 0 if the driver does not say. */
static uint64_t end_time(const fyi_cl_device *state, fence *marker) {
    if (state->needs_host_clock)
        return host_time(marker);
    cl_ulong ticks;
    cl_int code = fyi_cl.GetEventProfilingInfo(marker->event, FYI_CL_PROFILING_COMMAND_END,
                                               sizeof ticks, &ticks, NULL);
    return code == 0 ? ticks : 0;
}

fy_status fyi_cl_fence_seconds(fy_device *device, void *from, void *to, double *seconds) {
    const fyi_cl_device *state = fyi_cl_state(device);
    uint64_t start = end_time(state, from);
    uint64_t end = end_time(state, to);
    if (start == 0 || end == 0)
        return fyi_fail(FY_ERR_UNAVAILABLE, "the queue of %s does not time its work", device->name);
    *seconds = end > start ? (double)(end - start) * state->seconds_per_tick : 0;
    return FY_OK;
}

void fyi_cl_fence_release(fy_device *device, void *handle) {
    (void)device;
    fence *marker = handle;
    fyi_cl.ReleaseEvent(marker->event);
    drop(marker);
}
