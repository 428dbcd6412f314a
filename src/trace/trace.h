/* Reporting a piece of work to the log and to the trace file. Only fyi_trace_open sets an error. */
#ifndef FYI_TRACE_H
#define FYI_TRACE_H

#include "device/device.h"

/* Creates the trace file, if one is asked for and it is not open yet. */
fy_status fyi_trace_open(void);
/* For fy_shutdown, while the devices are still open. */
void fyi_trace_close(void);

typedef enum fyi_activity {
    FYI_LAUNCHING,
    FYI_TRANSFERRING,
    FYI_COMPILING,
    FYI_LOADING,
    FYI_SAVING
} fyi_activity;

typedef struct fyi_span {
    fy_device *device; /* NULL if nobody is watching */
    fyi_activity activity;
    uint64_t start;
    void *fence;
} fyi_span;

fyi_span fyi_span_begin(fy_device *device, fyi_activity activity);

/* `label` needs no escaping in JSON, and is NULL for work that did not happen after all. `bytes`
 * is for transfers. */
void fyi_span_end(fyi_span *span, const char *label, size_t bytes);

/* Writes out the launches that the device has finished. */
void fyi_trace_collect(fy_device *device);

#endif
