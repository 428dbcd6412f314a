/* Moving bytes between the host and an OpenCL device.
 *
 * A write that is copied into the staging ring need not wait for the queue. On a discrete GPU the
 * ring is pinned, and large transfers pass through it too, so that the host's copy of one segment
 * overlaps the bus's transfer of another. Large ones from memory that is pinned itself go directly.
 */
#include "device/region.h"
#include "opencl/opencl.h"

#include <string.h>

#define SMALL_BYTES ((size_t)64 << 10)
#define PLAIN_SEGMENT_BYTES ((size_t)256 << 10)
#define PINNED_SEGMENT_BYTES ((size_t)4 << 20)
#define ALIGNMENT 64

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Locks the ring if it can carry a transfer of this size. */
static bool take_staging(fyi_cl_device *state, size_t bytes) {
    if (bytes > SMALL_BYTES && !state->is_discrete)
        return false;
    fyi_cl_staging *staging = &state->staging;
    fyi_lock(&staging->mutex);
    if (!staging->memory && state->is_discrete) {
        staging->segment_bytes = PINNED_SEGMENT_BYTES;
        fyi_cl_pin(state, state->queue, FYI_CL_SEGMENTS * PINNED_SEGMENT_BYTES, &staging->pinned,
                   &staging->memory);
    }
    if (!staging->memory) {
        staging->segment_bytes = PLAIN_SEGMENT_BYTES;
        staging->memory = fyi_pages_allocate(FYI_CL_SEGMENTS * PLAIN_SEGMENT_BYTES);
    }
    if (staging->pinned || (staging->memory && bytes <= SMALL_BYTES))
        return true;
    fyi_unlock(&staging->mutex);
    return false;
}

static char *segment_memory(const fyi_cl_staging *staging, size_t segment) {
    return staging->memory + segment * staging->segment_bytes;
}

static cl_int wait_for_segment(fyi_cl_staging *staging, size_t segment) {
    cl_event event = staging->in_use[segment];
    if (!event)
        return 0;
    staging->in_use[segment] = NULL;
    cl_int code = fyi_cl.WaitForEvents(1, &event);
    fyi_cl.ReleaseEvent(event);
    return code;
}

/* Sends the present segment's transfers on their way, and moves to the next once it is free. */
static cl_int next_segment(fyi_cl_device *state) {
    fyi_cl_staging *staging = &state->staging;
    cl_event marker;
    cl_int code = fyi_cl.EnqueueMarkerWithWaitList(state->queue, 0, NULL, &marker);
    if (code != 0)
        return code;
    fyi_cl.Flush(state->queue);
    staging->in_use[staging->segment] = marker;
    staging->segment = (staging->segment + 1) % FYI_CL_SEGMENTS;
    staging->used = 0;
    return wait_for_segment(staging, staging->segment);
}

static cl_int write_staged(fyi_cl_device *state, fyi_address to, const char *data, size_t bytes) {
    fyi_cl_staging *staging = &state->staging;
    cl_int code = 0;
    for (size_t done = 0; done < bytes && code == 0; done += staging->segment_bytes) {
        size_t part = smaller(bytes - done, staging->segment_bytes);
        if (part > staging->segment_bytes - staging->used)
            code = next_segment(state);
        if (code != 0)
            break;
        char *place = segment_memory(staging, staging->segment) + staging->used;
        staging->used += (part + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        memcpy(place, data + done, part);
        code = fyi_cl.EnqueueWriteBuffer(state->queue, to.memory, false, to.offset + done, part,
                                         place, 0, NULL, NULL);
    }
    return code;
}

/* Part N goes through segment N modulo their count. The queue is in order, so the device fills a
 * segment only after it has taken the writes that were staged there. */
static cl_int read_staged(fyi_cl_device *state, fyi_address from, char *data, size_t bytes) {
    const fyi_cl_staging *staging = &state->staging;
    size_t step = staging->segment_bytes;
    size_t parts = (bytes + step - 1) / step;
    cl_event arrived[FYI_CL_SEGMENTS];
    size_t asked = 0;
    cl_int code = 0;
    for (size_t taken = 0; taken < parts; taken++) {
        while (code == 0 && asked < parts && asked < taken + FYI_CL_SEGMENTS) {
            size_t segment = asked % FYI_CL_SEGMENTS;
            code = fyi_cl.EnqueueReadBuffer(
                state->queue, from.memory, false, from.offset + asked * step,
                smaller(step, bytes - asked * step), segment_memory(staging, segment), 0, NULL,
                &arrived[segment]);
            asked += code == 0;
        }
        if (taken == asked)
            break;
        fyi_cl.Flush(state->queue);
        size_t segment = taken % FYI_CL_SEGMENTS;
        cl_int waited = fyi_cl.WaitForEvents(1, &arrived[segment]);
        fyi_cl.ReleaseEvent(arrived[segment]);
        code = code != 0 ? code : waited;
        if (code == 0)
            memcpy(data + taken * step, segment_memory(staging, segment),
                   smaller(step, bytes - taken * step));
    }
    return code;
}

/* An application's buffer may have been made with CL_MEM_HOST_NO_ACCESS or one of its kind, and can
 * then be reached only through another buffer. One of `source` and `destination` is NULL. */
static cl_int relay(const fyi_cl_device *state, fyi_address place, const void *source,
                    void *destination, size_t bytes) {
    cl_int code;
    cl_command_queue queue = state->queue;
    cl_mem between = fyi_cl.CreateBuffer(state->context, FYI_CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code != 0)
        return code;
    if (source) {
        code = fyi_cl.EnqueueWriteBuffer(queue, between, true, 0, bytes, source, 0, NULL, NULL);
        if (code == 0)
            code = fyi_cl.EnqueueCopyBuffer(queue, between, place.memory, 0, place.offset, bytes, 0,
                                            NULL, NULL);
    } else {
        code = fyi_cl.EnqueueCopyBuffer(queue, place.memory, between, place.offset, 0, bytes, 0,
                                        NULL, NULL);
        if (code == 0)
            code = fyi_cl.EnqueueReadBuffer(queue, between, true, 0, bytes, destination, 0, NULL,
                                            NULL);
    }
    fyi_cl.ReleaseMemObject(between);
    return code;
}

fy_status fyi_cl_write(fy_device *device, fyi_address to, const void *data, size_t bytes) {
    fyi_cl_device *state = fyi_cl_state(device);
    cl_int code;
    bool is_direct = bytes > PINNED_SEGMENT_BYTES && fyi_is_in_pinned_region(device, data, bytes);
    if (!is_direct && take_staging(state, bytes)) {
        code = write_staged(state, to, data, bytes);
        fyi_unlock(&state->staging.mutex);
    } else {
        code = fyi_cl.EnqueueWriteBuffer(state->queue, to.memory, true, to.offset, bytes, data, 0,
                                         NULL, NULL);
    }
    if (code == FYI_CL_INVALID_OPERATION)
        code = relay(state, to, data, NULL, bytes);
    return fyi_cl_check(device, "take data from the host", code);
}

fy_status fyi_cl_read(fy_device *device, fyi_address from, void *data, size_t bytes) {
    fyi_cl_device *state = fyi_cl_state(device);
    cl_int code;
    if (bytes > SMALL_BYTES && !fyi_is_in_pinned_region(device, data, bytes) &&
        take_staging(state, bytes)) {
        code = read_staged(state, from, data, bytes);
        fyi_unlock(&state->staging.mutex);
    } else {
        code = fyi_cl.EnqueueReadBuffer(state->queue, from.memory, true, from.offset, bytes, data,
                                        0, NULL, NULL);
    }
    if (code == FYI_CL_INVALID_OPERATION)
        code = relay(state, from, NULL, data, bytes);
    return fyi_cl_check(device, "give data to the host", code);
}

void fyi_cl_release_staging(fy_device *device, bool closing) {
    fyi_cl_device *state = fyi_cl_state(device);
    fyi_cl_staging *staging = &state->staging;
    fyi_lock(&staging->mutex);
    if (staging->memory && (fyi_cl.Finish(state->queue) == 0 || closing)) {
        for (size_t segment = 0; segment < FYI_CL_SEGMENTS; segment++)
            wait_for_segment(staging, segment);
        if (staging->pinned) {
            fyi_cl.EnqueueUnmapMemObject(state->queue, staging->pinned, staging->memory, 0, NULL,
                                         NULL);
            fyi_cl.Finish(state->queue);
            fyi_cl.ReleaseMemObject(staging->pinned);
        } else {
            fyi_pages_free(staging->memory, FYI_CL_SEGMENTS * staging->segment_bytes);
        }
        staging->memory = NULL;
        staging->pinned = NULL;
        staging->used = 0;
    }
    fyi_unlock(&staging->mutex);
}
