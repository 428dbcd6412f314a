/* The queue that a device's work goes to. One that records times costs some drivers several
 * microseconds a command, and OpenCL cannot change that of a queue. So a device has two, which it
 * keeps until it closes, and the one that takes over first waits for the other. */
#include "opencl/opencl.h"

#include "device/interrupt.h"
#include "trace/trace.h"

#define NAP_NANOSECONDS 20000

/* A thread may enter again, and is never in the queues of two devices. */
static _Thread_local int depth;

void fyi_cl_enter(const fy_device *device) {
    fyi_cl_queues *queues = &fyi_cl_state(device)->queues;
    if (depth++ > 0)
        return;
    for (queues->users++; queues->is_changing; queues->users++) {
        queues->users--;
        fyi_lock(&queues->mutex);
        fyi_unlock(&queues->mutex);
    }
}

fy_status fyi_cl_leave(const fy_device *device, fy_status status) {
    if (--depth == 0)
        fyi_cl_state(device)->queues.users--;
    return status;
}

cl_command_queue fyi_cl_present_queue(const fy_device *device) {
    if (fyi_device_is_inherited(device)) /* the fork may have come in the middle of a change */
        return fyi_cl_state(device)->queue;
    fyi_cl_enter(device);
    cl_command_queue queue = fyi_cl_state(device)->queue;
    fyi_cl_leave(device, FY_OK);
    return queue;
}

/* With the lock, or while the device opens. */
static fy_status create(const fy_device *device, fyi_cl_queue_kind kind) {
    fyi_cl_device *state = fyi_cl_state(device);
    if (state->queues.all[kind])
        return FY_OK;
    cl_int code;
    cl_ulong properties = kind == FYI_CL_TIMED ? FYI_CL_QUEUE_PROFILING_ENABLE : 0;
    state->queues.all[kind] =
        fyi_cl.CreateCommandQueue(state->context, state->id, properties, &code);
    return fyi_cl_check(device, "create a queue", code);
}

fy_status fyi_cl_open_queues(fy_device *device) {
    fyi_cl_device *state = fyi_cl_state(device);
    state->queues.is_timed = state->is_adopted || fyi_is_tracing();
    state->queues.time_keepers = state->queues.is_timed;
    if (state->is_adopted)
        return FY_OK;
    fyi_cl_queue_kind kind = state->queues.is_timed ? FYI_CL_TIMED : FYI_CL_PLAIN;
    FYI_TRY(create(device, kind));
    state->queue = state->queues.all[kind];
    return FY_OK;
}

void fyi_cl_close_queues(fy_device *device) {
    fyi_cl_queues *queues = &fyi_cl_state(device)->queues;
    for (int kind = 0; kind < FYI_CL_QUEUE_KINDS; kind++) {
        if (queues->all[kind])
            fyi_cl.ReleaseCommandQueue(queues->all[kind]);
        queues->all[kind] = NULL;
    }
}

fy_status fyi_cl_copy_queue(fy_device *device, bool uploads, cl_command_queue *queue) {
    fyi_cl_queues *queues = &fyi_cl_state(device)->queues;
    fyi_cl_queue_kind kind = uploads ? FYI_CL_UPLOADS : FYI_CL_DOWNLOADS;
    fyi_lock(&queues->mutex);
    fy_status status = create(device, kind);
    *queue = queues->all[kind];
    fyi_unlock(&queues->mutex);
    return status;
}

static cl_int chain(cl_command_queue first, cl_command_queue second) {
    cl_event end;
    cl_int code = fyi_cl.EnqueueMarkerWithWaitList(first, 0, NULL, &end);
    if (code != 0)
        return code;
    code = fyi_cl.Flush(first);
    if (code == 0)
        code = fyi_cl.EnqueueMarkerWithWaitList(second, 1, &end, NULL);
    fyi_cl.ReleaseEvent(end);
    return code;
}

/* With the lock. */
static fy_status change(fy_device *device, bool timed) {
    fyi_cl_device *state = fyi_cl_state(device);
    fyi_cl_queues *queues = &state->queues;
    fyi_cl_queue_kind kind = timed ? FYI_CL_TIMED : FYI_CL_PLAIN;
    FYI_TRY(create(device, kind));
    queues->is_changing = true;
    if (queues->users > 0)
        fyi_notice_delay(); /* one of them may be waiting for the device */
    while (queues->users > 0)
        fyi_thread_sleep(NAP_NANOSECONDS);
    cl_int code = chain(state->queue, queues->all[kind]);
    if (code == 0) {
        state->queue = queues->all[kind];
        queues->is_timed = timed;
    }
    queues->is_changing = false;
    return fyi_cl_check(device, "change its queue", code);
}

/* If the way back fails, the device is only slower until the next attempt. */
fy_status fyi_cl_keep_time(fy_device *device, bool wanted) {
    fyi_cl_queues *queues = &fyi_cl_state(device)->queues;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_lock(&queues->mutex);
    int keepers = queues->time_keepers + (wanted ? 1 : -1);
    fy_status status = (keepers > 0) == queues->is_timed ? FY_OK : change(device, keepers > 0);
    if (status == FY_OK || !wanted)
        queues->time_keepers = keepers;
    fyi_unlock(&queues->mutex);
    if (wanted)
        return status;
    fyi_error_restore(&earlier);
    return FY_OK;
}
