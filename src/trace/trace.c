/* The trace is a JSON array of events in Chrome's format. Each event is written together with the
 * closing bracket, over the previous one, so the file is whole however the process ends.
 *
 * A span is drawn on the thread that made the call. A launch on a device with a queue is drawn
 * again on the device's own track, once the fences around it tell how long it ran. */
#include "trace/trace.h"

#include "base/text.h"
#include "platform/config.h"
#include "platform/file.h"
#include "trace/log.h"

#include <ferry/io.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLOSING "\n]\n"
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

typedef struct track {
    fy_device *device;
    int id;
    uint64_t busy_until;
    running *oldest;
    running *newest;
    struct track *next;
} track;

static atomic_bool tracing;
static fyi_mutex mutex = FYI_MUTEX_INIT; /* guards all below */
static bool opened;
static bool inherited;
static fyi_output file;
static uint64_t origin;
static int track_count; /* threads and devices */
static track *tracks;
static _Thread_local int thread_track;

static void append(const char *event) {
    char text[640];
    int length = snprintf(text, sizeof text, "%s\n%s" CLOSING, file.size ? "," : "[", event);
    if (!tracing)
        return;
    if (fyi_output_patch(&file, file.size, text, (size_t)length) == FY_OK) {
        file.size += (size_t)length - strlen(CLOSING);
        return;
    }
    tracing = false;
    fyi_log(FY_LOG_WARNING, "the trace ends early: %s", fy_error_message());
    fyi_output_patch(&file, file.size, CLOSING, strlen(CLOSING));
}

static void append_name(const char *kind, int id, const char *name) {
    char event[256];
    snprintf(event, sizeof event,
             "{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":1,\"tid\":%d,\"args\":{\"name\":\"%s\"}}",
             kind, id, name);
    append(event);
}

/* Times are printed as integers, which no locale changes. */
static void append_span(int id, const char *category, const char *label, const fy_device *device,
                        uint64_t start, uint64_t duration, size_t bytes) {
    char size[40] = "";
    if (bytes > 0)
        snprintf(size, sizeof size, ",\"bytes\":%zu", bytes);
    char event[512];
    snprintf(event, sizeof event,
             "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%.63s\",\"pid\":1,\"tid\":%d,\"ts\":%" PRIu64
             ".%03d,\"dur\":%" PRIu64 ".%03d,\"args\":{\"device\":\"%s\"%s}}",
             category, label, id, (start - origin) / 1000, (int)((start - origin) % 1000),
             duration / 1000, (int)(duration % 1000), device->name, size);
    append(event);
}

/* The file stays the parent's, and is free again when that ends. */
static void stop_in_child(void) {
    if (opened && !inherited)
        fyi_output_close_in_place(&file);
    tracing = false;
    inherited = opened;
    fyi_mutex_init(&mutex);
}

static void watch_forks(void) {
    fyi_at_fork(NULL, NULL, stop_in_child);
}

/* After fy_shutdown, the events go on from where they stopped. */
static fy_status open_at(const char *path) {
    fyi_output fresh;
    FYI_TRY(fyi_output_open_in_place(path, file.size ? file.size + strlen(CLOSING) : 0, &fresh));
    fresh.size -= fresh.size ? strlen(CLOSING) : 0;
    file = fresh;
    return FY_OK;
}

/* Processes inherit the path, so all but the first put their id before its ending. */
static fy_status open_own_file(const char *path) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    fy_status status = open_at(path);
    if (status == FY_OK || fy_error_errno() != EBUSY)
        return status;
    fyi_error_restore(&earlier);
    const char *ending = strrchr(path, '.');
    if (!ending || strpbrk(ending, "/\\"))
        ending = path + strlen(path);
    fyi_text own = {0};
    fyi_text_add(&own, "%.*s.%" PRIu64 "%s", (int)(ending - path), path, fyi_process_id(), ending);
    status = own.failed ? FY_ERR_MEMORY : open_at(own.data);
    fyi_text_free(&own);
    return status;
}

fy_status fyi_trace_open(void) {
    static fyi_once once = FYI_ONCE_INIT;
    const char *path = fyi_config()->trace_file;
    if (!path || !*path)
        return FY_OK;
    fyi_lock(&mutex);
    fy_status status = opened ? FY_OK : open_own_file(path);
    if (status == FY_OK && !opened) {
        opened = true;
        origin = file.size ? origin : fyi_nanoseconds();
        fyi_call_once(&once, watch_forks);
        tracing = true;
        append_name("process", 0, "Ferry");
    }
    fyi_unlock(&mutex);
    if (status == FY_OK)
        return FY_OK;
    return fyi_fail(status, "the trace file (FERRY_TRACE) %s: %s", path, fy_error_message());
}

static bool is_tracing(void) {
    return atomic_load_explicit(&tracing, memory_order_relaxed);
}

static void *place_fence(fy_device *device) {
    void *fence;
    return device->backend->fence(device, &fence) == FY_OK ? fence : NULL;
}

static void release_fence(fy_device *device, void *fence) {
    if (fence)
        device->backend->fence_release(device, fence);
}

static track *track_of(fy_device *device) {
    track *found = tracks;
    while (found && found->device != device)
        found = found->next;
    if (!found && (found = fyi_allocate(sizeof *found))) {
        *found = (track){.device = device, .id = ++track_count, .next = tracks};
        tracks = found;
        append_name("thread", found->id, device->name);
    }
    return found;
}

static void drop_oldest(track *queue) {
    running *launch = queue->oldest;
    queue->oldest = launch->next;
    release_fence(queue->device, launch->before);
    release_fence(queue->device, launch->after);
    free(launch);
}

void fyi_trace_close(void) {
    fyi_lock(&mutex);
    if (opened && !inherited) {
        while (tracks) {
            track *queue = tracks;
            while (queue->oldest)
                drop_oldest(queue);
            tracks = queue->next;
            free(queue);
        }
        tracing = false;
        opened = false;
        fyi_output_close_in_place(&file);
    }
    fyi_unlock(&mutex);
}

/* The clocks of host and device are not aligned, so a kernel is drawn from the earliest time that
 * it can have begun. */
static void collect(track *queue) {
    fy_device *device = queue->device;
    const fyi_backend *backend = device->backend;
    for (running *launch; (launch = queue->oldest);) {
        bool reached = false;
        double seconds;
        if (backend->fence_reached(device, launch->after, false, &reached) == FY_OK && !reached)
            return;
        if (reached &&
            backend->fence_seconds(device, launch->before, launch->after, &seconds) == FY_OK) {
            uint64_t start =
                launch->submitted > queue->busy_until ? launch->submitted : queue->busy_until;
            uint64_t duration = (uint64_t)(seconds * 1e9);
            append_span(queue->id, "kernel", launch->label, device, start, duration, 0);
            queue->busy_until = start + duration;
        }
        drop_oldest(queue);
    }
}

/* Takes over the span's fence. */
static void follow(fyi_span *span, const char *label) {
    track *queue = track_of(span->device);
    running *launch = queue ? fyi_allocate(sizeof *launch) : NULL;
    void *after = launch ? place_fence(span->device) : NULL;
    if (!after) {
        free(launch);
        return;
    }
    *launch = (running){span->start, span->fence, after};
    snprintf(launch->label, sizeof launch->label, "%s", label);
    span->fence = NULL;
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = launch;
    queue->newest = launch;
    collect(queue);
}

void fyi_trace_collect(fy_device *device) {
    if (!is_tracing() || !device->backend->fence)
        return;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_lock(&mutex);
    track *queue = track_of(device);
    if (queue)
        collect(queue);
    fyi_unlock(&mutex);
    fyi_error_restore(&earlier);
}

fyi_span fyi_span_begin(fy_device *device, fyi_activity activity) {
    if (!is_tracing() && !fyi_log_wants(activities[activity].level))
        return (fyi_span){0};
    fyi_span span = {device, activity, fyi_nanoseconds()};
    if (is_tracing() && activity == FYI_LAUNCHING && device->backend->fence) {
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
    fyi_lock(&mutex);
    if (thread_track == 0) {
        char name[32];
        thread_track = ++track_count;
        snprintf(name, sizeof name, "thread %d", thread_track);
        append_name("thread", thread_track, name);
    }
    append_span(thread_track, activities[span->activity].category, label, span->device, span->start,
                duration, bytes);
    if (span->fence)
        follow(span, label);
    fyi_unlock(&mutex);
    fyi_error_restore(&earlier);
}

void fyi_span_end(fyi_span *span, const char *label, size_t bytes) {
    if (!span->device)
        return;
    uint64_t duration = fyi_nanoseconds() - span->start;
    if (label && is_tracing())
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
