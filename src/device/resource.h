/* What queued work uses, and a command that is kept must keep alive. */
#ifndef FYI_RESOURCE_H
#define FYI_RESOURCE_H

#include <ferry/device.h>

#include <stdatomic.h>

/* The first member of a buffer, a compiled kernel or a setup. */
typedef struct fyi_resource {
    fy_device *device;
    /* Takes a reference or drops one. No lock of the device's parts may be held. */
    void (*hold)(struct fyi_resource *resource, bool held);
    atomic_bool is_exposed; /* outside code may queue work on it at any time */
    bool is_placeholder;    /* a buffer of a recording's, whose memory is settled later */
    /* For a buffer; see device/flight.h. */
    atomic_uint_least64_t last_use; /* the epoch of the last work on it */
    atomic_uint_least64_t arrival;  /* the number of the last upload beside the queue, or 0 */
    atomic_uint_least64_t followed; /* the same, once the queue waits for that */
    struct fyi_region *region;      /* of unified memory that it lies in, or NULL */
} fyi_resource;

#endif
