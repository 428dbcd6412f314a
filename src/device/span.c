/* A span is drawn on the thread that made the call. A launch on a device with a queue is drawn
 * again on the device's own track, once the fences around it tell how long it ran. */
#include "device/span.h"

#include "trace/log.h"
#include "trace/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LABEL_BYTES 64

static const struct {
    const char *category;
    const char *verb;
    fy_log_level level;
} activities[] = {
    [FYI_LAUNCHING] = {"launch", "launched", FY_LOG_DEBUG},
    [FYI_TRANSFERRING] = {"transfer", NULL, FY_LOG_DEBUG},
    [FYI_COMPILING] = {"compile", "compiled", FY_LOG_INFO},
    [FYI_LOADING] = {"cache_load", "loaded", FY_LOG_INFO},
    [FYI_SAVING] = {"cache_save", "exported", FY_LOG_INFO},
};

typedef struct running {
    uint64_t submitted;
    void *before;
    void *after;
    char label[LABEL_BYTES];
    struct running *next;
} running;

struct fyi_timeline {
    fyi_mutex mutex;
    int track; /* 0 until the first launch */
    uint64_t busy_until;
    running *oldest;
    running *newest;
};

fy_status fyi_timeline_open(fy_device *device) {
    device->timeline = fyi_allocate_zeroed(1, sizeof *device->timeline);
    if (!device->timeline)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->timeline->mutex);
    return FY_OK;
}

static void *place_fence(fy_device *device) {
    void *fence;
    return device->backend->fence(device, &fence) == FY_OK ? fence : NULL;
}

static void release_fence(fy_device *device, void *fence) {
    if (fence)
        device->backend->fence_release(device, fence);
}

static void drop_oldest(fy_device *device) {
    running *launch = device->timeline->oldest;
    device->timeline->oldest = launch->next;
    release_fence(device, launch->before);
    release_fence(device, launch->after);
    free(launch);
}

void fyi_timeline_close(fy_device *device) {
    while (device->timeline->oldest)
        drop_oldest(device);
    free(device->timeline);
}

/* The clocks of host and device are not aligned, so a kernel is drawn from the earliest time that
 * it can have begun. */
static void collect(fy_device *device) {
    struct fyi_timeline *line = device->timeline;
    const fyi_backend *backend = device->backend;
    for (running *launch; (launch = line->oldest);) {
        bool reached = false;
        double seconds;
        if (backend->fence_reached(device, launch->after, false, &reached) == FY_OK && !reached)
            return;
        if (reached &&
            backend->fence_seconds(device, launch->before, launch->after, &seconds) == FY_OK) {
            uint64_t start =
                launch->submitted > line->busy_until ? launch->submitted : line->busy_until;
            uint64_t duration = (uint64_t)(seconds * 1e9);
            if (line->track == 0)
                line->track = fyi_trace_add_track(device->name);
            fyi_trace_add(
                &(fyi_event){line->track, "kernel", launch->label, device->name, start, duration});
            line->busy_until = start + duration;
        }
        drop_oldest(device);
    }
}

/* Takes over the span's fence. */
static void follow(fyi_span *span, const char *label) {
    struct fyi_timeline *line = span->device->timeline;
    running *launch = fyi_allocate(sizeof *launch);
    fyi_lock(&line->mutex);
    void *after = launch ? place_fence(span->device) : NULL;
    if (after) {
        *launch = (running){span->start, span->fence, after};
        snprintf(launch->label, sizeof launch->label, "%s", label);
        span->fence = NULL;
        *(line->oldest ? &line->newest->next : &line->oldest) = launch;
        line->newest = launch;
        collect(span->device);
    } else {
        free(launch);
    }
    fyi_unlock(&line->mutex);
}

void fyi_timeline_collect(fy_device *device) {
    if (!fyi_is_tracing() || !device->backend->fence)
        return;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_lock(&device->timeline->mutex);
    collect(device);
    fyi_unlock(&device->timeline->mutex);
    fyi_error_restore(&earlier);
}

fyi_span fyi_span_begin(fy_device *device, fyi_activity activity) {
    if (!fyi_is_tracing() && !fyi_log_wants(activities[activity].level))
        return (fyi_span){0};
    fyi_span span = {device, activity, fyi_nanoseconds()};
    if (fyi_is_tracing() && activity == FYI_LAUNCHING && device->backend->fence) {
        fyi_error earlier;
        fyi_error_save(&earlier);
        span.fence = place_fence(device);
        fyi_error_restore(&earlier);
    }
    return span;
}

static void record(fyi_span *span, const char *label, uint64_t duration, size_t bytes) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_trace_add(&(fyi_event){0, activities[span->activity].category, label, span->device->name,
                               span->start, duration, bytes});
    if (span->fence)
        follow(span, label);
    fyi_error_restore(&earlier);
}

void fyi_span_end(fyi_span *span, const char *label, size_t bytes) {
    if (!span->device)
        return;
    uint64_t duration = fyi_nanoseconds() - span->start;
    if (label && fyi_is_tracing())
        record(span, label, duration, bytes);
    release_fence(span->device, span->fence);
    if (!label)
        return;
    fy_log_level level = activities[span->activity].level;
    const char *name = span->device->name;
    if (span->activity == FYI_TRANSFERRING)
        fyi_log(level, "%s: %s of %zu bytes, %" PRIu64 " us", name, label, bytes, duration / 1000);
    else
        fyi_log(level, "%s: %s %s, %" PRIu64 " us", name, activities[span->activity].verb, label,
                duration / 1000);
}
