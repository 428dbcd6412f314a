/* The trace file. Any thread may call these, and only fyi_trace_open reports a failure. */
#ifndef FYI_TRACE_H
#define FYI_TRACE_H

#include "base/base.h"

#include <stdatomic.h>

/* Creates the file, if one is asked for and it is not open yet. */
fy_status fyi_trace_open(void);
void fyi_trace_close(void);

extern atomic_bool fyi_tracing;

static inline bool fyi_is_tracing(void) {
    return atomic_load_explicit(&fyi_tracing, memory_order_relaxed);
}

/* The number of a new row of events, which is above 0. */
int fyi_trace_add_track(const char *name);

/* No text here needs escaping in JSON. */
typedef struct fyi_event {
    int track; /* 0 for the calling thread's */
    const char *category;
    const char *label;
    const char *device;
    uint64_t start; /* by fyi_nanoseconds */
    uint64_t duration;
    size_t bytes; /* left out if 0 */
} fyi_event;

void fyi_trace_add(const fyi_event *event);

#endif
