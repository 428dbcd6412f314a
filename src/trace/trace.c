/* The trace is a JSON array of events in Chrome's format. Each event is written together with the
 * closing bracket, over the previous one, so the file is whole however the process ends. */
#include "trace/trace.h"

#include "base/text.h"
#include "platform/config.h"
#include "platform/file.h"
#include "platform/platform.h"
#include "trace/log.h"

#include <ferry/io.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define CLOSING "\n]\n"

atomic_bool fyi_tracing;
static fyi_mutex mutex = FYI_MUTEX_INIT; /* guards all below */
static bool opened;
static bool inherited;
static fyi_output file;
static uint64_t origin;
static int track_count;
static _Thread_local int thread_track;

static void append(const char *event) {
    char text[640];
    int length = snprintf(text, sizeof text, "%s\n%s" CLOSING, file.size ? "," : "[", event);
    if (!fyi_tracing)
        return;
    if (fyi_output_patch(&file, file.size, text, (size_t)length) == FY_OK) {
        file.size += (size_t)length - strlen(CLOSING);
        return;
    }
    fyi_tracing = false;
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

/* The file stays the parent's, and is free again when that ends. */
static void stop_in_child(void) {
    if (opened && !inherited)
        fyi_output_close_in_place(&file);
    fyi_tracing = false;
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
        fyi_tracing = true;
        append_name("process", 0, "Ferry");
    }
    fyi_unlock(&mutex);
    if (status == FY_OK)
        return FY_OK;
    return fyi_fail(status, "the trace file (FERRY_TRACE) %s: %s", path, fy_error_message());
}

void fyi_trace_close(void) {
    fyi_lock(&mutex);
    if (opened && !inherited) {
        fyi_tracing = false;
        opened = false;
        fyi_output_close_in_place(&file);
    }
    fyi_unlock(&mutex);
}

int fyi_trace_add_track(const char *name) {
    fyi_lock(&mutex);
    int track = ++track_count;
    append_name("thread", track, name);
    fyi_unlock(&mutex);
    return track;
}

static int own_track(void) {
    if (thread_track == 0) {
        char name[32];
        thread_track = ++track_count;
        snprintf(name, sizeof name, "thread %d", thread_track);
        append_name("thread", thread_track, name);
    }
    return thread_track;
}

/* Times are printed as integers, which no locale changes. */
void fyi_trace_add(const fyi_event *event) {
    char size[40] = "";
    if (event->bytes > 0)
        snprintf(size, sizeof size, ",\"bytes\":%zu", event->bytes);
    fyi_lock(&mutex);
    uint64_t start = event->start - origin;
    char text[512];
    snprintf(text, sizeof text,
             "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%.63s\",\"pid\":1,\"tid\":%d,\"ts\":%" PRIu64
             ".%03d,\"dur\":%" PRIu64 ".%03d,\"args\":{\"device\":\"%s\"%s}}",
             event->category, event->label, event->track ? event->track : own_track(), start / 1000,
             (int)(start % 1000), event->duration / 1000, (int)(event->duration % 1000),
             event->device, size);
    append(text);
    fyi_unlock(&mutex);
}
