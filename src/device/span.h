/* Reporting a piece of a device's work to the log and to the trace. Only opening sets an error. */
#ifndef FYI_SPAN_H
#define FYI_SPAN_H

#include "device/device.h"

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

/* A device's timeline holds its launches until their times are known. */
fy_status fyi_timeline_open(fy_device *device);
void fyi_timeline_close(fy_device *device);
/* Writes out the launches that the device has finished. */
void fyi_timeline_collect(fy_device *device);

#endif
